#include <cstdio>
#include <filesystem>
#include <memory>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "base/limits.h"
#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "cli/logs/log_input.h"
#include "cli/logs/log_options.h"
#include "cli/logs/recovered_copy.h"
#include "cli/logs/replay_subcommands.h"
#include "cli/serving/hosting.h"
#include "playback/log_show.h"

namespace camrig {
namespace {

constexpr auto kPlayExamples = R"(Examples:
  camrig replay play logs/main-20260314T120300Z.mcap
  camrig replay play match.mcap --from 12:02:55 --to 12:03:05 --speed 0.25 --loop

The log is served as room main, to the viewer and to any client. They can pause, seek and step it,
and add cameras of their own. It stops on SIGINT or SIGTERM.)";

struct PlayOptions {
  std::string log;
  LogStretch stretch;
  double speed = 1;
  bool loop = false;
  bool paused = false;
  ListenOptions listen;
  AccessChoice access;
  SpectatorChoice spectators;
  Limits limits;
  NatsChoice publish;
  FleetChoice fleet;
};

struct SurveyedLog {
  std::unique_ptr<LogPlayer> player;
  Survey survey;
};

// A log that cannot be read is `InvalidArgument`. A stretch that it does not have is `NotFound`.
Result<SurveyedLog> survey_file(const std::string& path, const LogStretch& stretch,
                                RerunScope scope) {
  auto file = open_log_file(path);
  CAMRIG_TRY(file);
  auto player = LogPlayer::open(std::move(*file), scope);
  CAMRIG_TRY(player);
  CAMRIG_TRY((*player)->span());
  const Result<LogSpan> ticks = ticks_of(stretch, **player);
  if (!ticks) {
    return fail(ErrorCode::NotFound, "{}", ticks.error().message);
  }
  Result<Survey> survey = survey_log(**player, scope, *ticks);
  CAMRIG_TRY(survey);
  if (survey->lacks_poses && scope == RerunScope::World) {
    return survey_file(path, stretch, RerunScope::Cameras);
  }
  return SurveyedLog{std::move(*player), std::move(*survey)};
}

Result<SurveyedLog> survey_despite_damage(const PlayOptions& options) {
  Result<SurveyedLog> log = survey_file(options.log, options.stretch, RerunScope::World);
  if (log || log.error().code != ErrorCode::InvalidArgument) {
    return log;
  }
  const Result<RecoveredCopy> copy = RecoveredCopy::of(options.log);
  if (!copy && copy.error().code == ErrorCode::Unavailable) {
    return invalid("{}; and {}", log.error().message, copy.error().message);
  }
  if (!copy) {
    return log;
  }
  spdlog::warn("{}: {}; playing what could be recovered, which `camrig replay recover` can save",
               printable(options.log), log.error().message);
  return survey_file(copy->path(), options.stretch, RerunScope::World);
}

void warn_of_flaws(const SurveyedLog& log) {
  const Survey& survey = log.survey;
  const Room& room = log.player->room();
  if (survey.cut_short) {
    spdlog::warn("the log is cut short, or is still being written; it plays up to {:.2f} s",
                 room.time_of(survey.span.last));
  }
  if (!survey.gaps.empty()) {
    const LogSpan& gap = survey.gaps.front();
    spdlog::warn(
        "the log has {} from {:.2f} to {:.2f} s; playback cuts across",
        survey.gaps.size() == 1 ? "a gap" : fmt::format("{} gaps, the first", survey.gaps.size()),
        room.time_of(gap.first), room.time_of(gap.last));
  }
  if (survey.lacks_poses && log.player->origin().is_this_build()) {
    spdlog::info("poses were left out of the log, so its cameras are run again");
  } else if (survey.lacks_poses) {
    spdlog::warn(
        "poses were left out of the log, which is from another build, so its cameras are "
        "run again with this build's rigs and may not move as they did");
  }
  if (survey.cuts.has_overflowed() || survey.has_more_events) {
    spdlog::warn("the timeline has only the first {} cuts and events; --from shows later ones",
                 limits::kTimelineKept);
  }
}

void introduce(const SurveyedLog& log) {
  const LogSpan& span = log.survey.span;
  const Room& room = log.player->room();
  const LogOrigin& origin = log.player->origin();
  const std::string began =
      has_wall_clock(origin) ? fmt::format(" ({})", wall_clock_text(origin, span.first)) : "";
  spdlog::info("playing room {} from {:.2f} s{} to {:.2f} s; cameras: {}, events: {}",
               quote(origin.room), room.time_of(span.first), began, room.time_of(span.last),
               log.survey.cameras.size(), log.survey.events.size());
  if (!log.survey.cameras.empty()) {
    spdlog::info("its cameras, at one time or another: {}",
                 printable(fmt::to_string(fmt::join(log.survey.cameras, ", ")), limits::kKiB));
  }
  warn_of_flaws(log);
}

Result<StartingRoom> room_of_log(const PlayOptions& options) {
  Result<SurveyedLog> log = survey_despite_damage(options);
  CAMRIG_TRY(log);
  introduce(*log);
  const std::string recorded_as = log->player->origin().room;
  auto show = LogShow::open(std::move(log->player), std::move(log->survey));
  CAMRIG_TRY(show);

  v1::SetPlayback start;
  start.set_speed(options.speed);
  start.set_loop(options.loop);
  start.set_paused(options.paused);
  v1::Playback started;
  CAMRIG_TRY((*show)->set_playback(start, started));
  return StartingRoom{
      .name = std::string(kMainRoom), .show = std::move(*show), .alias = recorded_as};
}

Result<> play_log(const PlayOptions& options) {
  if (std::error_code absent; std::filesystem::is_other(options.log, absent)) {
    return invalid("{} is not a regular file, and playing needs to seek", quote(options.log));
  }
  CAMRIG_TRY(open_log_file(options.log));
  spdlog::info("reading {} for its cuts and events", quote(options.log));
  Result<StartingRoom> room = room_of_log(options);
  if (!room) {
    return of_log_input(options.log, room.error());
  }
  return host({.listen = options.listen,
               .access = options.access,
               .spectators = options.spectators,
               .limits = options.limits,
               .publish = options.publish,
               .fleet = options.fleet},
              {std::move(*room)}, [](const std::string& address) {
                fmt::print("The log is being served; Ctrl-C stops it. Open {}/\n", address);
                std::ignore = std::fflush(stdout);
              });
}

}  // namespace

void add_replay_play(CLI::App& replay, Job& job) {
  const auto options = std::make_shared<PlayOptions>();
  CLI::App& play = *replay.add_subcommand("play", "Serve a log to the viewer and other clients");
  play.add_option("LOG", options->log, "A replay log (.mcap)")->required();
  add_stretch_options(play, options->stretch);
  play.add_option("--speed", options->speed, "Seconds of the log a second")
      ->type_name("X")
      ->capture_default_str();
  play.add_flag("--loop", options->loop, "Start again at the end, and do not pause there");
  play.add_flag("--paused", options->paused, "Wait at the start for a client to play it");
  add_listen_options(play, options->listen);
  add_access_options(play, options->access);
  add_spectator_cameras_option(play, options->spectators);
  add_limit_option(play, options->limits);
  add_publish_options(play, options->publish);
  add_fleet_options(play, options->fleet);
  play.footer(kPlayExamples);
  play.callback([&job, options] {
    if (!(options->speed > 0 && options->speed <= limits::kReplaySpeed)) {
      throw CLI::ValidationError(
          "--speed", fmt::format("must be above 0 and at most {:g}, not {:g}", limits::kReplaySpeed,
                                 options->speed));
    }
    job = [options] { return play_log(*options); };
  });
}

}  // namespace camrig
