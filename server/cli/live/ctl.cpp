#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "cli/common_options.h"
#include "cli/listing.h"
#include "cli/live/connection_options.h"
#include "cli/live/ctl_verbs.h"
#include "cli/live/room_listing.h"
#include "cli/live/room_lookup.h"
#include "cli/subcommand.h"
#include "client/connection.h"
#include "files/scenes/assignments.h"
#include "room/checks.h"
#include "wire/commands.h"

namespace camrig {
namespace {

constexpr auto kCtlExamples = R"(Examples:
  camrig ctl list
  camrig ctl set tv --rig chase target=hero distance=6 lens.fov=50
  camrig ctl set tv distance=null --cut
  camrig ctl set hero --mover path 'points=[[0,0,0],[10,0,0],[10,0,-10]]'
  camrig ctl set hero --target speed=3
  camrig ctl remove hero --target
  camrig ctl remove tv --server 192.0.2.7:7760 --room final
  camrig ctl take programme goal_cam --blend 1.5
  camrig ctl event kill t9 ct2 --priority 2
  camrig ctl replay tv --back 5 --speed 0.25
  camrig ctl record save
  camrig ctl ping

NAME is a camera unless --target or --mover is given.
--server, --room and --frame may stand before or after the verb. A value is TOML, a bare word is a
string, and null restores the default. `camrig rigs` lists the parameters.)";

struct CtlOptions {
  client::Options connection;
  std::string name;
  std::string rig;
  std::string mover;
  std::vector<std::string> assignments;
  std::vector<std::string> flagged_assignments;
  bool target = false;
  bool cut = false;
  bool json = false;
};

using SharedCtlOptions = std::shared_ptr<CtlOptions>;

bool sets_fed_interest(const Action& action, const v1::Description& room) {
  const auto* const set = std::get_if<SetCamera>(&action);
  return set != nullptr && set->params.contains("interest") &&
         std::ranges::any_of(room.targets(), [&](const v1::TargetInfo& target) {
           return target.name() == set->name && target.mover().empty();
         });
}

// Cameras, targets and obstacles have separate names, so the server looked among only one sort.
Failure explain_refusal(const Error& refusal, const CtlOptions& options, const Action& action,
                        const v1::Description& room) {
  const bool is_camera =
      std::ranges::count(room.cameras(), options.name, &v1::CameraInfo::name) > 0;
  const bool is_target =
      std::ranges::count(room.targets(), options.name, &v1::TargetInfo::name) > 0;
  if (!is_camera && !is_target &&
      std::ranges::count(room.obstacles(), options.name, &v1::Obstacle::name) > 0) {
    const bool removes = std::holds_alternative<RemoveCamera>(action) ||
                         std::holds_alternative<RemoveTarget>(action);
    return fail(refusal.code, "{} is an obstacle; use `camrig ctl obstacle {} {}`",
                quote(options.name), printable(options.name),
                removes ? "--remove" : "KEY=VALUE...");
  }
  if (!is_camera && sets_fed_interest(action, room)) {
    return refuse_fed_interest();
  }
  if (is_target && !is_camera && !options.target) {
    return fail(refusal.code, "{} is a target, not a camera; add --target", quote(options.name));
  }
  if (is_camera && !is_target && options.target) {
    return fail(refusal.code, "{} is a camera, not a target; leave out --target",
                quote(options.name));
  }
  return refusal.code == ErrorCode::NotFound ? not_found_in(room, refusal) : Failure(refusal);
}

// Naming a rig or a mover says what NAME is, and may make it.
bool names_a_kind(const Action& action) {
  const auto* const camera = std::get_if<SetCamera>(&action);
  const auto* const target = std::get_if<SetTarget>(&action);
  return (camera != nullptr && !camera->rig.empty()) ||
         (target != nullptr && !target->mover.empty());
}

Job change_room(const SharedCtlOptions& options, const Action& action) {
  return [options, action]() -> Result<> {
    auto connection = client::Connection::open(options->connection);
    CAMRIG_TRY(connection);
    // It might make a camera of its own, but that would end with this connection.
    CAMRIG_TRY(refuse_spectator(*connection, "change the room", "an operator's"));
    const auto reply = connection->request(to_message(action));
    if (!reply && !names_a_kind(action) && reply.error().code != ErrorCode::Unavailable) {
      if (const auto room = describe_room(*connection)) {
        return explain_refusal(reply.error(), *options, action, *room);
      }
    }
    CAMRIG_TRY(reply);
    return {};
  };
}

Result<> list_room(const CtlOptions& options) {
  auto connection = client::Connection::open(options.connection);
  CAMRIG_TRY(connection);
  v1::ClientMessage message;
  message.mutable_describe()->set_skip_catalogue(!options.json);
  const auto reply = connection->request(std::move(message));
  CAMRIG_TRY(reply);
  const auto text =
      options.json ? json_listing(reply->description()) : to_listing(reply->description());
  CAMRIG_TRY(text);
  if (const std::string held_back = what_is_held_back(*connection); !held_back.empty()) {
    fmt::print(stderr, "note: {}\n", held_back);
  }
  fmt::print("{}", *text);
  return {};
}

Result<> ping_server(const client::Options& options) {
  auto connection = client::Connection::open(options);
  CAMRIG_TRY(connection);
  const auto times = connection->ping();
  CAMRIG_TRY(times);
  fmt::print("round trip {:.3f} ms, room time {:.3f} s\n", times->round_trip.count() * 1000,
             times->room_time);
  return {};
}

// A scene writes the rig or mover among the parameters. This takes it out, or else gives `flag`.
Result<std::string> take_kind(Params& params, const std::string& key, const std::string& flag) {
  const auto entry = params.extract(key);
  if (entry.empty()) {
    return flag;
  }
  const auto* const kind = entry.mapped().as<std::string>();
  if (kind == nullptr) {
    return invalid_field(key, "must be a name, not {}", to_text(entry.mapped()));
  }
  if (!flag.empty() && flag != *kind) {
    return invalid_field(key, "is given as both {} and {}", quote(flag), quote(*kind));
  }
  return *kind;
}

Result<Action> action_to_set(const CtlOptions& options) {
  std::vector<std::string> assignments = options.assignments;
  assignments.insert(assignments.end(), options.flagged_assignments.begin(),
                     options.flagged_assignments.end());
  auto params = parse_assignments(assignments);
  CAMRIG_TRY(params);
  const auto rig = take_kind(*params, "rig", options.rig);
  CAMRIG_TRY(rig);
  const auto mover = take_kind(*params, "mover", options.mover);
  CAMRIG_TRY(mover);
  if (!options.target && mover->empty()) {
    return SetCamera{.name = options.name, .rig = *rig, .params = *params, .cut = options.cut};
  }
  if (!rig->empty() || options.cut) {
    return invalid("a rig and --cut are for a camera, but a mover and --target are for a target");
  }
  return SetTarget{.name = options.name, .mover = *mover, .params = *params};
}

void add_ctl_list(CLI::App& ctl, Job& job, const SharedCtlOptions& options) {
  CLI::App* list =
      add_ctl_verb(ctl, "list", "Show the room's cameras, targets and obstacles", kCtlExamples);
  list->add_flag("--json", options->json, "Print the server's whole description as JSON");
  list->callback([&job, options] { job = [options] { return list_room(*options); }; });
}

void add_ctl_set(CLI::App& ctl, Job& job, const SharedCtlOptions& options) {
  CLI::App* set =
      add_ctl_verb(ctl, "set", "Make or change a camera, or a target with a mover", kCtlExamples);
  set->add_option("NAME", options->name, "The camera or target")->required()->check(name_problem);
  set->add_option("PARAMETER", options->assignments, "Only what is named changes")
      ->type_name("KEY=VALUE");
  set->add_option("--set", options->flagged_assignments, "A parameter, as `bake` takes it")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  set->add_option("--rig", options->rig, "The camera's rig; a new camera needs one")
      ->type_name("RIG")
      ->check(name_problem);
  set->add_flag("--cut", options->cut, "Show the change at once, with no transition");
  set->add_option("--mover", options->mover, "NAME is a target, which this mover drives")
      ->type_name("MOVER")
      ->check(name_problem);
  set->add_flag("--target", options->target, "NAME is a target that has a mover already");
  set->callback([&job, options] {
    const auto action = action_to_set(*options);
    if (!action) {
      throw CLI::ValidationError(action.error().message);
    }
    job = change_room(options, *action);
  });
}

void add_ctl_remove(CLI::App& ctl, Job& job, const SharedCtlOptions& options) {
  CLI::App* remove = add_ctl_verb(ctl, "remove", "Remove a camera or a target", kCtlExamples);
  remove->add_option("NAME", options->name, "The camera or target")
      ->required()
      ->check(name_problem);
  remove->add_flag("--target", options->target, "NAME is a target");
  remove->callback([&job, options] {
    job = change_room(options, options->target ? Action(RemoveTarget{options->name})
                                               : Action(RemoveCamera{options->name}));
  });
}

void add_ctl_ping(CLI::App& ctl, Job& job, const SharedCtlOptions& options) {
  CLI::App* ping =
      add_ctl_verb(ctl, "ping", "Show the round trip and the room's time", kCtlExamples);
  ping->add_flag("--udp", options->connection.udp, "Ping by UDP");
  ping->callback([&job, options] { job = [options] { return ping_server(options->connection); }; });
}

}  // namespace

CLI::App* add_ctl_verb(CLI::App& ctl, const std::string& name, const std::string& summary,
                       const std::string& examples) {
  return ctl.add_subcommand(name, summary)->fallthrough()->footer(examples);
}

void add_ctl(CLI::App& app, Job& job) {
  CLI::App* ctl = app.add_subcommand("ctl", "Inspect, change, direct, replay and record a room");
  const auto options = std::make_shared<CtlOptions>();
  add_connection_options(*ctl, options->connection);
  add_connection_frame(*ctl, options->connection);
  ctl->require_subcommand(1)->footer(kCtlExamples);
  add_ctl_list(*ctl, job, options);
  add_ctl_set(*ctl, job, options);
  add_ctl_remove(*ctl, job, options);
  add_ctl_directing(*ctl, job, options->connection);
  add_ctl_scenery(*ctl, job, options->connection);
  add_ctl_replay(*ctl, job, options->connection);
  add_ctl_logs(*ctl, job, options->connection);
  add_ctl_ping(*ctl, job, options);
}

}  // namespace camrig
