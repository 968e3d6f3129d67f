#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "cli/common_options.h"
#include "cli/interruption.h"
#include "cli/live/connection_options.h"
#include "cli/live/reconnection.h"
#include "cli/live/replay_listing.h"
#include "cli/live/room_lookup.h"
#include "cli/live/watch_table.h"
#include "cli/subcommand.h"
#include "client/connection.h"

namespace camrig {
namespace {

constexpr auto kWatchExamples = R"(Examples:
  camrig watch tv
  camrig watch tv blimp --udp --count 600 > ten_seconds.csv
  camrig watch tv --server 192.0.2.7:7760 --frame unity --wait
  camrig watch programme --cuts
  camrig watch tv --playhead
  camrig watch tv --pose-rate 20 --batch-time 0.5

The columns are time,camera,x,y,z,qx,qy,qz,qw,fov,cut. Time is the room time that a pose shows.
With --cuts they are time,camera,transition,reason,event,source,framing,subject,other.
--playhead adds replay (1 in an instant replay) and rate (seconds of action a second).)";

constexpr std::chrono::seconds kSilenceExplained{2};

struct WatchOptions {
  std::vector<std::string> cameras;
  client::Options connection;
  client::Duration reconnect = kDefaultReconnectTime;
  std::int64_t count = std::numeric_limits<std::int64_t>::max();
  double pose_rate = 0;
  std::optional<Seconds> batch_time;
  bool wait = false;
  bool cuts = false;
  bool playhead = false;
};

// Counts ticks, each of which may come by UDP in several parts.
class TickQuota {
 public:
  explicit TickQuota(std::int64_t ticks) : ticks_left_(ticks) {}

  // Whether `frame` is within the quota.
  bool admit(const v1::Frame& frame) {
    if (frame.tick() != tick_) {
      tick_ = frame.tick();
      parts_left_ = ticks_left_ > 0 ? std::max(frame.parts(), 1U) : 0;
      ticks_left_ = std::max<std::int64_t>(ticks_left_ - 1, 0);
    }
    if (parts_left_ == 0) {
      return false;
    }
    --parts_left_;
    return true;
  }

  [[nodiscard]] bool used_up() const { return ticks_left_ == 0 && parts_left_ == 0; }

 private:
  std::int64_t ticks_left_;
  std::uint32_t parts_left_ = 0;
  std::optional<std::uint64_t> tick_;
};

// Tells whoever is reading why the time column has jumped, slowed or stopped. `speeds` has what was
// last said of each camera, which is empty outside a replay.
void note_replays(const v1::Frame& frame, bool is_log, std::map<std::string, std::string>& speeds) {
  for (const v1::Pose& pose : frame.poses()) {
    const std::string speed = pose.replay() ? speed_text(pose.rate()) : "";
    if (std::exchange(speeds[pose.camera()], speed) != speed) {
      fmt::print(stderr, "{}: {}\n", printable(pose.camera()),
                 is_log && !pose.replay() ? fmt::format("replay over at {:.2f} s", pose.time())
                                          : playhead_text(pose));
    }
  }
}

// False if the reader has gone, or a signal came first.
Result<bool> print_rows(std::string_view rows) {
  if (std::fwrite(rows.data(), 1, rows.size(), stdout) == rows.size() && std::fflush(stdout) == 0) {
    return true;
  }
  if (errno == EPIPE || errno == EINTR) {
    std::clearerr(stdout);
    return false;
  }
  return fail(ErrorCode::Unavailable, "cannot write the poses: {}",
              std::generic_category().message(errno));
}

std::string why_no_pose(const std::string& name, const v1::Description& room) {
  const auto camera = std::ranges::find(room.cameras(), name, &v1::CameraInfo::name);
  if (camera == room.cameras().end()) {
    return fmt::format("room {} has no camera {}", quote(room.room()), quote(name));
  }
  if (camera->has_pose()) {
    return fmt::format("camera {} is filming, but its frames have not arrived", quote(name));
  }
  const auto& params = camera->params().fields();
  if (camera->rig() == "director") {
    return fmt::format("director {} has no pose until it has something to show", quote(name));
  }
  return fmt::format(
      "camera {} has no pose until its target{} exists", quote(name),
      params.contains("target") ? " " + quote(params.at("target").string_value()) : "");
}

// Nothing if the server is there but cannot say, as a relay cannot while its stream is stale.
Result<std::optional<v1::Description>> describe_if_able(client::Connection& connection) {
  auto room = describe_room(connection);
  if (!room && room.error().code == ErrorCode::Unavailable && !connection.lost()) {
    return std::nullopt;
  }
  CAMRIG_TRY(room);
  return std::move(*room);
}

// Prints the rows that one connection brings.
class PoseWatcher {
 public:
  PoseWatcher(const WatchOptions& options, client::Connection& connection, TickQuota& quota)
      : options_(options),
        connection_(connection),
        quota_(quota),
        table_(options.cuts, options.playhead) {}

  Result<> subscribe(bool allow_missing) {
    CAMRIG_TRY(look_at_room());
    v1::ClientMessage message;
    v1::Subscribe& wanted = *message.mutable_subscribe();
    wanted.mutable_cameras()->Assign(options_.cameras.begin(), options_.cameras.end());
    wanted.set_allow_missing(allow_missing);
    wanted.set_pose_rate(options_.pose_rate);
    wanted.set_batch_time(options_.batch_time.value_or(0));
    const auto reply = connection_.request(std::move(message));
    if (!reply && reply.error().code == ErrorCode::NotFound) {
      return fail(ErrorCode::NotFound, "{} (--wait waits for the camera)",
                  placed_refusal(connection_, reply.error()).value().message);
    }
    CAMRIG_TRY(reply);
    return {};
  }

  // Until the quota is used up, the reader has gone, or a signal comes.
  Result<> print_poses() {
    while (!quota_.used_up() && !interrupted()) {
      const auto arrivals = connection_.poll(kInterruptionDelay);
      CAMRIG_TRY(arrivals);
      const auto reader_is_there = print_frames(arrivals->frames);
      CAMRIG_TRY(reader_is_there);
      if (!*reader_is_there) {
        break;
      }
      CAMRIG_TRY(arrivals->stream ? note_stream(*arrivals->stream) : explain_silence());
    }
    return {};
  }

 private:
  Result<> look_at_room() {
    const auto room = describe_if_able(connection_);
    CAMRIG_TRY(room);
    if (const std::optional<v1::Description>& described = *room) {
      is_log_ = described->has_playback();
      if (described->has_playback()) {
        fmt::print(stderr, "{}\n", playback_text(described->playback()));
      }
    }
    return {};
  }

  Result<bool> print_frames(const std::vector<v1::Frame>& frames) {
    if (frames.empty()) {
      return true;
    }
    std::string rows;
    for (const v1::Frame& batch : frames) {
      for (const v1::Frame& frame : batch.earlier()) {
        CAMRIG_TRY(take_frame(frame, rows));
      }
      CAMRIG_TRY(take_frame(batch, rows));
    }
    const Result<bool> printed = print_rows(rows);
    last_heard_ = std::chrono::steady_clock::now();
    return printed;
  }

  Result<> take_frame(const v1::Frame& frame, std::string& rows) {
    if (quota_.admit(frame)) {
      CAMRIG_TRY(table_.append_rows(rows, frame));
      note_replays(frame, is_log_.value_or(false), speeds_);
    }
    return {};
  }

  Result<> note_stream(const client::StreamState& stream) {
    last_heard_ = std::chrono::steady_clock::now();
    const bool was_stale = std::exchange(is_stale_, stream.stale);
    if (stream.stale) {
      fmt::print(stderr, "the stream is stale: {}\n", stream.cause);
    } else if (was_stale) {
      fmt::print(stderr, "the stream is live again\n");
    }
    return stream.stale || is_log_.has_value() ? Result<>() : look_at_room();
  }

  Result<> explain_silence() {
    const auto patience = kSilenceExplained + client::Duration(options_.batch_time.value_or(0));
    if (has_explained_ || is_stale_ || std::chrono::steady_clock::now() - last_heard_ <= patience) {
      return {};
    }
    has_explained_ = true;
    const auto room = describe_if_able(connection_);
    CAMRIG_TRY(room);
    if (const std::optional<v1::Description>& described = *room) {
      const std::string held_back = what_is_held_back(connection_);
      fmt::print(stderr, "waiting: {}{}{}\n", why_no_pose(options_.cameras.front(), *described),
                 held_back.empty() ? "" : "; ", held_back);
    }
    return {};
  }

  const WatchOptions& options_;
  client::Connection& connection_;
  TickQuota& quota_;
  WatchTable table_;
  std::map<std::string, std::string> speeds_;
  std::optional<bool> is_log_;  // Nothing until the room has been described.
  std::chrono::steady_clock::time_point last_heard_ = std::chrono::steady_clock::now();
  bool is_stale_ = false;
  bool has_explained_ = false;
};

Result<> watch_cameras(const WatchOptions& options) {
  auto connection = client::Connection::open(options.connection);
  CAMRIG_TRY(connection);
  TickQuota quota(options.count);
  PoseWatcher first(options, *connection, quota);
  CAMRIG_TRY(first.subscribe(options.wait));
  catch_interruptions();
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));  // `watch | head` is a success.
  const auto reader_is_there = print_rows(WatchTable(options.cuts, options.playhead).header());
  CAMRIG_TRY(reader_is_there);
  Result<> watched = *reader_is_there ? first.print_poses() : Result<>();
  while (!watched) {
    const auto is_back =
        reconnect(*connection, watched.error(), options.connection, options.reconnect);
    CAMRIG_TRY(is_back);
    if (!*is_back) {
      break;
    }
    // Cuts may be counted afresh, and the cameras may be yet to come.
    PoseWatcher next(options, *connection, quota);
    watched = next.subscribe(true).and_then([&] { return next.print_poses(); });
  }
  return {};
}

}  // namespace

void add_watch(CLI::App& app, Job& job) {
  CLI::App* watch = app.add_subcommand("watch", "Print cameras' poses as a table, as they come");
  const auto options = std::make_shared<WatchOptions>();
  watch->add_option("CAMERA", options->cameras, "One or more cameras")
      ->required()
      ->check(name_problem);
  add_connection_options(*watch, options->connection);
  add_connection_frame(*watch, options->connection);
  add_reconnect_option(*watch, options->reconnect);
  watch->add_flag("--udp", options->connection.udp, "Receive the poses by UDP");
  watch->add_option("--count", options->count, "Stop after this many frames")->type_name("N");
  watch->add_option("--pose-rate", options->pose_rate, "Frames a second (default: every tick)")
      ->type_name("N");
  add_seconds_option(*watch, "--batch-time", options->batch_time,
                     "Let frames wait to share a packet");
  watch->add_flag("--wait", options->wait, "Accept cameras that do not exist yet");
  watch->add_flag("--cuts", options->cuts, "Print a row for each shot, in place of the poses");
  watch->add_flag("--playhead", options->playhead, "Add the columns replay and rate");
  watch->footer(kWatchExamples);

  watch->callback([&job, options] {
    if (options->count < 1) {
      throw CLI::ValidationError("--count", "must be 1 or more");
    }
    job = [options] { return watch_cameras(*options); };
  });
}

}  // namespace camrig
