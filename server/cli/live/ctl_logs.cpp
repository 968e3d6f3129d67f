#include <memory>
#include <optional>
#include <string>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "cli/common_options.h"
#include "cli/listing.h"
#include "cli/live/ctl_verbs.h"
#include "cli/live/replay_listing.h"
#include "cli/logs/log_clock.h"
#include "client/replay_requests.h"
#include "files/text_file.h"

namespace camrig {
namespace {

constexpr auto kCtlPlaybackExamples = R"(Examples:
  camrig ctl playback
  camrig ctl playback --time 12:03 --pause
  camrig ctl playback --step -1
  camrig ctl playback --time start --speed 0.25 --loop --play

This controls `camrig replay play`, for all of its clients. Only what is named changes, and where the
log then stands is printed.)";

constexpr auto kCtlRecordExamples = R"(Examples:
  camrig ctl record
  camrig ctl record start
  camrig ctl record stop
  camrig ctl record save --seconds 20

`save` writes the recent past as a log of its own, whether or not the room is being recorded. The
server needs `--record DIR`, and the files that are named are in that folder.)";

struct PlaybackWords {
  v1::SetPlayback request;  // All but its time, which only the log can give a meaning.
  std::optional<std::string> time;
  bool json = false;
};

struct RecordWords {
  v1::Record::Action action = v1::Record::STATUS;
  std::optional<Seconds> seconds;
  bool json = false;
};

Result<> print_answer(const google::protobuf::Message& answer, bool json, const std::string& line) {
  const auto text = json ? json_listing(answer) : line + '\n';
  CAMRIG_TRY(text);
  fmt::print("{}", *text);
  return {};
}

Result<v1::Playback> ask_playback(client::Connection& connection, const v1::SetPlayback& request) {
  v1::ClientMessage message;
  *message.mutable_set_playback() = request;
  const auto reply = connection.request(std::move(message));
  CAMRIG_TRY(reply);
  return reply->playback();
}

Result<Seconds> time_in_served_log(client::Connection& connection, const std::string& text) {
  // A live room refuses this, in words that say why.
  const auto playback = ask_playback(connection, {});
  CAMRIG_TRY(playback);
  const auto timeline = client::ask_whole_timeline(connection, "", playback->end());
  CAMRIG_TRY(timeline);
  return LogClock::of(*timeline, connection.welcome().tick_rate()).tick_time_at("--time", text);
}

Result<> control_playback(const PlaybackWords& words, const client::Options& options) {
  auto connection = client::Connection::open(options);
  CAMRIG_TRY(connection);
  v1::SetPlayback request = words.request;
  if (words.time) {
    const auto time = time_in_served_log(*connection, *words.time);
    CAMRIG_TRY(time);
    request.set_time(*time);
  }
  const auto playback = ask_playback(*connection, request);
  CAMRIG_TRY(playback);
  return print_answer(*playback, words.json, playback_text(*playback));
}

std::string recording_text(v1::Record::Action action, const v1::Recording& recording) {
  const std::string file = printable(recording.file(), std::string::npos);
  if (action == v1::Record::SAVE) {
    return "saved " + file;
  }
  std::string text = recording.active() ? "recording" : "not recording";
  if (!file.empty()) {
    text = (recording.active() ? "recording to " : "finished ") + file;
  }
  if (recording.gaps() > 0) {
    text += ", " + counted(recording.gaps(), "gap");
  }
  if (!recording.fault().empty()) {
    text += "; nothing is reaching the disk: " + printable(recording.fault(), std::string::npos);
  }
  return text;
}

Result<> control_recording(const RecordWords& words, const client::Options& options) {
  auto connection = client::Connection::open(options);
  CAMRIG_TRY(connection);
  const auto recording = client::ask_recorder(*connection, words.action, words.seconds);
  CAMRIG_TRY(recording);
  return print_answer(*recording, words.json, recording_text(words.action, *recording));
}

void add_playback_options(CLI::App& verb, PlaybackWords& words) {
  v1::SetPlayback& request = words.request;
  CLI::Option* const play =
      verb.add_flag_callback("--play", [&request] { request.set_paused(false); }, "Play");
  verb.add_flag_callback(
          "--pause", [&request] { request.set_paused(true); }, "Pause")
      ->excludes(play);
  CLI::Option* const time =
      verb.add_option("--time", words.time, fmt::format("Seek to {}", kTimeSpellings))
          ->type_name("TIME");
  verb.add_option_function<std::int32_t>(
          "--step", [&request](std::int32_t ticks) { request.set_step(ticks); },
          "Pause, and move by this many ticks, either way")
      ->type_name("N")
      ->excludes(time, play);
  verb.add_option_function<double>(
          "--speed", [&request](double speed) { request.set_speed(speed); },
          "1 is real time, and 0.25 is slow motion")
      ->type_name("X");
  CLI::Option* const loop = verb.add_flag_callback(
      "--loop", [&request] { request.set_loop(true); }, "At the end, start again");
  verb.add_flag_callback(
          "--no-loop", [&request] { request.set_loop(false); }, "At the end, pause")
      ->excludes(loop);
}

void add_ctl_playback(CLI::App& ctl, Job& job, const client::Options& connection) {
  const auto words = std::make_shared<PlaybackWords>();
  CLI::App* verb = add_ctl_verb(ctl, "playback", "Pause, seek or step a log that is being played",
                                kCtlPlaybackExamples);
  add_playback_options(*verb, *words);
  verb->add_flag("--json", words->json, "Print the answer as JSON");
  verb->callback([&job, &connection, words] {
    job = [&connection, words] { return control_playback(*words, connection); };
  });
}

void add_ctl_record(CLI::App& ctl, Job& job, const client::Options& connection) {
  const auto words = std::make_shared<RecordWords>();
  CLI::App* verb = add_ctl_verb(ctl, "record", "Start or stop the room's log, or save its past",
                                kCtlRecordExamples);
  const auto set_action = [words](const std::string& word) {
    for (const auto action :
         {v1::Record::STATUS, v1::Record::START, v1::Record::STOP, v1::Record::SAVE}) {
      if (lower_case(v1::Record::Action_Name(action)) == lower_case(word)) {
        words->action = action;
        return;
      }
    }
    throw CLI::ValidationError(
        fmt::format("the action must be status, start, stop or save, not {}", quote(word)));
  };
  verb->add_option_function<std::string>("ACTION", set_action,
                                         "status (the default), start, stop or save");
  add_seconds_option(*verb, "--seconds", words->seconds, "Save at least this much (default: 60)");
  verb->add_flag("--json", words->json, "Print the answer as JSON");
  verb->callback([&job, &connection, words] {
    if (words->seconds && words->action != v1::Record::SAVE) {
      throw CLI::ValidationError("--seconds goes only with `record save`");
    }
    job = [&connection, words] { return control_recording(*words, connection); };
  });
}

}  // namespace

void add_ctl_logs(CLI::App& ctl, Job& job, const client::Options& connection) {
  add_ctl_playback(ctl, job, connection);
  add_ctl_record(ctl, job, connection);
}

}  // namespace camrig
