#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "cli/common_options.h"
#include "cli/listing.h"
#include "cli/live/connection_options.h"
#include "cli/live/ctl_verbs.h"
#include "cli/live/replay_listing.h"
#include "cli/live/room_lookup.h"
#include "cli/logs/log_clock.h"
#include "client/replay_requests.h"

namespace camrig {
namespace {

constexpr auto kCtlReplayExamples = R"(Examples:
  camrig ctl replay tv --back 5 --speed 0.25 --duration 3
  camrig ctl replay tv --event goal --back 4
  camrig ctl replay tv --speed 0
  camrig ctl replay tv --speed -1
  camrig ctl replay tv --live

Only what is named changes, so the third example freezes the action where it is. The camera is live
again when it catches up, when the duration is over, or at --live. Other cameras carry on.
`camrig ctl timeline` shows what there is to replay, and `camrig ctl list` where each camera is.)";

constexpr auto kCtlTimelineExamples = R"(Examples:
  camrig ctl timeline
  camrig ctl timeline programme --from 12m3s
  camrig ctl timeline programme --json

TIME is room time, as `ctl replay --time` and `ctl playback --time` take it.)";

// Enough to show what led up to an event.
constexpr Seconds kReplayLead = 3;

struct ReplayWords {
  std::string camera;
  std::string event;
  std::optional<Seconds> back;
  std::optional<std::string> time;
  std::optional<Seconds> source_time;
  std::optional<double> speed;
  std::optional<Seconds> duration;
  bool live = false;
};

struct TimelineWords {
  std::string camera;
  std::optional<std::string> from;
  bool json = false;
};

Result<Seconds> time_on_timeline(client::Connection& connection, std::string_view option,
                                 std::string_view text) {
  const auto timeline = client::ask_whole_timeline(connection, "", std::nullopt);
  CAMRIG_TRY(timeline);
  return LogClock::of(*timeline, connection.welcome().tick_rate()).time_at(option, text);
}

// `lead` before the latest event of a kind, or as near to that as the history goes.
Result<Seconds> time_before_event(client::Connection& connection, const std::string& kind,
                                  Seconds lead) {
  const auto timeline = client::ask_whole_timeline(connection, "", std::nullopt);
  CAMRIG_TRY(timeline);
  // A log's timeline also holds what has not been played yet.
  const auto room = describe_room(connection);
  CAMRIG_TRY(room);
  const Seconds now = room->has_playback() ? room->playback().time() : timeline->end();
  std::optional<Seconds> latest;
  std::set<std::string_view> kinds;
  for (const v1::Event& event : timeline->events()) {
    if (event.time() <= now) {
      kinds.insert(event.kind());
      latest = event.kind() == kind ? event.time() : latest;
    }
  }
  if (!latest) {
    return fail(ErrorCode::NotFound, "there is no event {} in the last {:.0f} s{}", quote(kind),
                now - timeline->start(),
                did_you_mean(kind, std::vector(kinds.begin(), kinds.end())));
  }
  return std::max(*latest - lead, timeline->start());
}

Result<v1::SetPlayhead> replay_request(client::Connection& connection, const ReplayWords& words) {
  v1::SetPlayhead request;
  request.set_camera(words.camera);
  if (!words.event.empty()) {
    const auto time = time_before_event(connection, words.event, words.back.value_or(kReplayLead));
    CAMRIG_TRY(time);
    request.set_time(*time);
  } else if (words.back) {
    request.set_back(*words.back);
  } else if (words.time) {
    const auto time = time_on_timeline(connection, "--time", *words.time);
    CAMRIG_TRY(time);
    request.set_time(*time);
  } else if (words.source_time) {
    request.set_source_time(*words.source_time);
  } else if (words.live) {
    request.set_live(true);
  }
  if (words.speed) {
    request.set_speed(*words.speed);
  }
  if (words.duration) {
    request.set_duration(*words.duration);
  }
  return request;
}

Result<> replay_camera(const ReplayWords& words, const client::Options& options) {
  auto connection = client::Connection::open(options);
  CAMRIG_TRY(connection);
  const auto request = replay_request(*connection, words);
  v1::ClientMessage message;
  const auto reply = request.and_then([&](const v1::SetPlayhead& playhead) {
    *message.mutable_set_playhead() = playhead;
    return connection->request(message);
  });
  return reply ? Result<>() : placed_refusal(*connection, reply.error());
}

Result<> show_timeline(const TimelineWords& words, const client::Options& options) {
  auto connection = client::Connection::open(options);
  CAMRIG_TRY(connection);
  std::optional<Seconds> from;
  if (words.from) {
    const auto time = time_on_timeline(*connection, "--from", *words.from);
    CAMRIG_TRY(time);
    from = *time;
  }
  const auto timeline = client::ask_whole_timeline(*connection, words.camera, from);
  if (!timeline) {
    return placed_refusal(*connection, timeline.error());
  }
  const auto room = describe_room(*connection);
  CAMRIG_TRY(room);
  const auto text =
      words.json ? json_listing(*timeline)
                 : to_listing(*timeline, connection->welcome().tick_rate(), room->has_playback());
  CAMRIG_TRY(text);
  fmt::print("{}", *text);
  return {};
}

// Where to go, of which only --event and --back go together. Returns --live.
CLI::Option* add_replay_places(CLI::App& verb, ReplayWords& words) {
  CLI::Option* const back = add_seconds_option(
      verb, "--back", words.back, "Go this far behind live, or before the event (default: 3)");
  CLI::Option* const event =
      verb.add_option("--event", words.event, "Go to the latest event of this kind")
          ->type_name("KIND")
          ->check(name_problem);
  CLI::Option* const time =
      verb.add_option("--time", words.time, fmt::format("Go to {}", kTimeSpellings))
          ->type_name("TIME")
          ->excludes(back, event);
  CLI::Option* const source_time =
      add_seconds_option(verb, "--source-time", words.source_time, "Go to this time of a feeder's")
          ->excludes(back, event, time);
  return verb.add_flag("--live", words.live, "End the replay")
      ->excludes(back, event, time, source_time);
}

void add_ctl_replay_verb(CLI::App& ctl, Job& job, client::Options& connection) {
  const auto words = std::make_shared<ReplayWords>();
  CLI::App* verb = add_ctl_verb(ctl, "replay", "Send a camera back in time, or return it to live",
                                kCtlReplayExamples);
  verb->add_option("CAMERA", words->camera, "The camera")->required()->check(name_problem);
  CLI::Option* const live = add_replay_places(*verb, *words);
  add_clock_option(*verb, connection, "The source clock, if a feeder has named one")
      ->needs("--source-time");
  verb->add_option("--speed", words->speed, "1 is real time, 0 freezes, and below 0 is backwards")
      ->type_name("X")
      ->excludes(live);
  add_seconds_option(*verb, "--duration", words->duration, "Go live after this much action")
      ->excludes(live);
  verb->callback([&job, &connection, words] {
    if (words->event.empty() && !words->live && !words->back && !words->time &&
        !words->source_time && !words->speed && !words->duration) {
      throw CLI::ValidationError("say what the camera is to do, as with --back 5 or --live");
    }
    job = [&connection, words] { return replay_camera(*words, connection); };
  });
}

void add_ctl_timeline(CLI::App& ctl, Job& job, const client::Options& connection) {
  const auto words = std::make_shared<TimelineWords>();
  CLI::App* verb = add_ctl_verb(ctl, "timeline", "Show the events and cuts that can be replayed",
                                kCtlTimelineExamples);
  verb->add_option("CAMERA", words->camera, "Show this camera's cuts too")->check(name_problem);
  verb->add_option("--from", words->from, fmt::format("Only from here on: {}", kTimeSpellings))
      ->type_name("TIME");
  verb->add_flag("--json", words->json, "Print it as JSON");
  verb->callback([&job, &connection, words] {
    job = [&connection, words] { return show_timeline(*words, connection); };
  });
}

}  // namespace

void add_ctl_replay(CLI::App& ctl, Job& job, client::Options& connection) {
  add_ctl_replay_verb(ctl, job, connection);
  add_ctl_timeline(ctl, job, connection);
}

}  // namespace camrig
