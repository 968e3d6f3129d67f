#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "cli/common_options.h"
#include "cli/live/connection_options.h"
#include "cli/live/ctl_verbs.h"
#include "cli/live/room_lookup.h"
#include "wire/commands.h"

namespace camrig {
namespace {

constexpr auto kCtlTakeExamples = R"(Examples:
  camrig ctl take programme goal_cam
  camrig ctl take programme blimp --blend 1.5
  camrig ctl take programme

The camera stays on air until the next take. The last example hands back to the director.
`camrig ctl list` shows what is on air.)";

constexpr auto kCtlEventExamples = R"(Examples:
  camrig ctl event kill t9 ct2 --priority 2
  camrig ctl event explosion --position 10,0,-4 --impulse 2
  camrig ctl event rumble --impulse 3 --priority 0

Directors ignore an event of priority 0, so the last example only shakes cameras.)";

struct TakeWords {
  std::string director;
  std::string on_air;
  std::optional<Seconds> blend;
};

struct EventWords {
  AddEvent add;
  std::vector<double> position;
};

// The server sees a take as a change of parameters, and words some refusals so.
Failure explain_refused_take(const Error& refusal, const std::string& director,
                             const v1::Description& room) {
  std::vector<std::string_view> directors;
  for (const v1::CameraInfo& camera : room.cameras()) {
    if (camera.rig() == "director") {
      directors.push_back(camera.name());
    } else if (camera.name() == director) {
      return fail(ErrorCode::FailedPrecondition, "camera {} is not a director: its rig is {}",
                  quote(director), camera.rig());
    }
  }
  if (std::ranges::count(directors, director) == 0) {
    return not_found_in(room, no_such("director", director, directors).value());
  }
  return Failure(refusal);
}

Result<> take_camera(const TakeWords& words, const client::Options& options) {
  auto connection = client::Connection::open(options);
  CAMRIG_TRY(connection);
  CAMRIG_TRY(refuse_spectator(*connection, "take a camera", "an operator's"));
  const auto reply = connection->request(to_message(
      SetCamera{.name = words.director,
                .params = {{"take", words.on_air}, {"take_blend", words.blend.value_or(0)}}}));
  if (!reply && reply.error().code != ErrorCode::Unavailable) {
    if (const auto room = describe_room(*connection)) {
      return explain_refused_take(reply.error(), words.director, *room);
    }
  }
  CAMRIG_TRY(reply);
  return {};
}

// The server takes any name for a party, since its target may be still to come.
void warn_of_misplaced_names(const Event& event, const v1::Description& room) {
  std::vector<std::string_view> targets;
  for (const v1::TargetInfo& target : room.targets()) {
    targets.push_back(target.name());
  }
  if (std::ranges::count(targets, event.kind) > 0) {
    fmt::print(stderr, "warning: the kind {} is a target's name; the order is KIND SUBJECT OTHER\n",
               quote(event.kind));
  }
  for (const std::string& party : {event.subject, event.other}) {
    if (!party.empty() && std::ranges::count(targets, party) == 0) {
      fmt::print(stderr, "warning: {}\n",
                 not_found_in(room, no_such("target", party, targets).value()).value().message);
    }
  }
}

// The server takes an event that is older than its history, and forgets it at once. Only poses
// tell what time it is on a source clock.
void warn_if_beyond_history(Seconds source_time, const v1::Description& room) {
  const Seconds now = static_cast<double>(room.tick()) / room.tick_rate();
  std::optional<Seconds> least_age;
  for (const v1::CameraInfo& camera : room.cameras()) {
    if (const v1::Pose& pose = camera.pose(); pose.has_source_time()) {
      const Seconds age = (now - pose.time()) + (pose.source_time() - source_time);
      if (age <= std::max(room.history(), now - pose.time())) {
        return;
      }
      least_age = std::min(age, least_age.value_or(age));
    }
  }
  if (least_age) {
    fmt::print(stderr,
               "warning: by the cameras' source time the event is {:.0f} s old, and the room's "
               "history is only {:g} s\n",
               *least_age, room.history());
  }
}

Result<> send_event(const AddEvent& add, const client::Options& options) {
  auto connection = client::Connection::open(options);
  CAMRIG_TRY(connection);
  CAMRIG_TRY(connection->request(to_message(add)));
  if (const auto room = describe_room(*connection)) {
    warn_of_misplaced_names(add.event, *room);
    if (add.time) {
      warn_if_beyond_history(*add.time, *room);
    }
  }
  return {};
}

std::string problem_unless_empty(const std::string& name) {
  return name.empty() ? "" : name_problem(name);
}

void add_ctl_take(CLI::App& ctl, Job& job, const client::Options& connection) {
  const auto words = std::make_shared<TakeWords>();
  CLI::App* take = add_ctl_verb(ctl, "take", "Put a camera on air, or hand back to the director",
                                kCtlTakeExamples);
  take->add_option("DIRECTOR", words->director, "A camera whose rig is director")
      ->required()
      ->check(name_problem);
  take->add_option("CAMERA", words->on_air, "What it is to show; leave it out to hand back")
      ->check(problem_unless_empty);
  add_seconds_option(*take, "--blend", words->blend, "Blend for this long, in place of a cut");
  take->callback([&job, &connection, words] {
    job = [&connection, words] { return take_camera(*words, connection); };
  });
}

void add_ctl_event(CLI::App& ctl, Job& job, client::Options& connection) {
  const auto words = std::make_shared<EventWords>();
  CLI::App* verb =
      add_ctl_verb(ctl, "event", "Tell directors of an event, or shake cameras", kCtlEventExamples);
  Event& event = words->add.event;
  verb->add_option("KIND", event.kind, "Any name, such as kill")->required()->check(name_problem);
  verb->add_option("SUBJECT", event.subject, "The target that does it")
      ->check(problem_unless_empty);
  verb->add_option("OTHER", event.other, "The target that it is done to")
      ->check(problem_unless_empty);
  verb->add_option("--priority", event.priority, "Against other events (default: 1)")
      ->type_name("N");
  verb->add_option("--impulse", event.impulse, "How hard it shakes cameras: 1 is a firm jolt")
      ->type_name("N");
  verb->add_option(
          "--position", words->position,
          "Where it is: the shock comes from there, and it directs the shot if no party does")
      ->type_name("X,Y,Z")
      ->delimiter(',')
      ->expected(3)
      ->allow_extra_args(false);
  add_seconds_option(*verb, "--source-time", words->add.time, "On the source clock (default: now)");
  add_clock_option(*verb, connection, "That clock, if a feeder has named one");
  verb->callback([&job, &connection, words] {
    if (const std::vector<double>& at = words->position; !at.empty()) {
      words->add.event.position = Vec3{at[0], at[1], at[2]};
    }
    job = [&connection, words] { return send_event(words->add, connection); };
  });
}

}  // namespace

void add_ctl_directing(CLI::App& ctl, Job& job, client::Options& connection) {
  add_ctl_take(ctl, job, connection);
  add_ctl_event(ctl, job, connection);
}

}  // namespace camrig
