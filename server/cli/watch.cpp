#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <limits>
#include <memory>
#include <system_error>
#include <vector>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "cli/interruption.h"
#include "cli/room_lookup.h"
#include "cli/server_options.h"
#include "cli/subcommand.h"
#include "client/connection.h"
#include "files/cut_table.h"
#include "files/pose_table.h"

namespace camrig {
namespace {

constexpr auto kWatchExamples = R"(Examples:
  camrig watch tv
  camrig watch tv blimp --udp --count 600 > ten_seconds.csv
  camrig watch tv --server 192.0.2.7:7760 --frame unity --wait
  camrig watch programme --cuts

The columns are time,camera,x,y,z,qx,qy,qz,qw,fov,cut. Time is the room time that a pose shows.
With --cuts they are time,camera,transition,reason,event,source,framing,subject,other.)";

constexpr std::chrono::seconds kSilenceExplained{2};

struct WatchOptions {
  std::vector<std::string> cameras;
  client::Options connection;
  std::int64_t count = std::numeric_limits<std::int64_t>::max();
  bool wait = false;
  bool cuts = false;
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

// The schema lists the reasons in the program's order, after UNKNOWN.
static_assert(static_cast<int>(CutReason::ViewLost) + 1 == v1::Direction::Reason_MAX);

Direction direction_as_sent(const v1::Direction& sent) {
  // One that this release does not know becomes the value after the last.
  const bool known = sent.reason() > 0 && sent.reason() <= v1::Direction::Reason_MAX;
  return {
      .source = sent.source(),
      .framing = sent.framing(),
      .subject = sent.subject(),
      .other = sent.other(),
      .reason = static_cast<CutReason>(known ? sent.reason() - 1 : int{v1::Direction::Reason_MAX}),
      .event = sent.event(),
      .since = sent.since()};
}

// Those of `cuts` if there is one, and otherwise those of a pose table.
Result<> append_frame_rows(std::string& rows, const v1::Frame& frame,
                           std::optional<CutTable>& cuts) {
  for (const v1::Pose& sent : frame.poses()) {
    const auto& at = sent.position();
    const auto& turn = sent.orientation();
    if (at.size() != 3 || turn.size() != 4) {
      return invalid("the server sent a malformed pose for {}", quote(sent.camera()));
    }
    Pose pose{.time = sent.time(),
              .position = {at[0], at[1], at[2]},
              .orientation = {turn[3], turn[0], turn[1], turn[2]},
              .fov_degrees = sent.fov(),
              .cut = sent.cut()};
    if (!cuts) {
      append_pose_row(rows, sent.camera(), pose, Frame());  // The server has converted it.
      continue;
    }
    if (sent.has_direction()) {
      pose.direction = std::make_shared<Direction>(direction_as_sent(sent.direction()));
    }
    cuts->append_row(rows, sent.camera(), pose);
  }
  return {};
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

Result<> explain_silence(client::Connection& connection, const std::string& camera) {
  const auto room = describe_room(connection);
  CAMRIG_TRY(room);
  fmt::print(stderr, "waiting: {}\n", why_no_pose(camera, *room));
  return {};
}

Result<> subscribe_to(client::Connection& connection, const WatchOptions& options) {
  v1::ClientMessage message;
  v1::Subscribe& subscribe = *message.mutable_subscribe();
  subscribe.mutable_cameras()->Assign(options.cameras.begin(), options.cameras.end());
  subscribe.set_allow_missing(options.wait);
  const auto reply = connection.request(std::move(message));
  if (!reply && reply.error().code == ErrorCode::NotFound) {
    const auto room = describe_room(connection);
    CAMRIG_TRY(room);
    return fail(ErrorCode::NotFound, "{} (--wait waits for the camera)",
                not_found_in(*room, reply.error()).value().message);
  }
  CAMRIG_TRY(reply);
  return {};
}

Result<> print_poses(client::Connection& connection, const WatchOptions& options) {
  TickQuota quota(options.count);
  auto last_heard = std::chrono::steady_clock::now();
  bool explained = false;
  auto cuts = options.cuts ? std::optional(CutTable()) : std::nullopt;
  auto reader_is_there = print_rows(cuts ? kCutTableHeader : kPoseTableHeader);
  while (reader_is_there.value_or(false) && !quota.used_up() && !interrupted()) {
    const auto arrivals = connection.poll(kInterruptionDelay);
    CAMRIG_TRY(arrivals);
    std::string rows;
    for (const v1::Frame& frame : arrivals->frames) {
      if (quota.admit(frame)) {
        CAMRIG_TRY(append_frame_rows(rows, frame, cuts));
      }
    }
    if (!arrivals->frames.empty()) {
      reader_is_there = print_rows(rows);
      last_heard = std::chrono::steady_clock::now();
    } else if (!explained && std::chrono::steady_clock::now() - last_heard > kSilenceExplained) {
      explained = true;
      CAMRIG_TRY(explain_silence(connection, options.cameras.front()));
    }
  }
  CAMRIG_TRY(reader_is_there);
  return {};
}

Result<> watch_cameras(const WatchOptions& options) {
  auto connection = client::Connection::open(options.connection);
  CAMRIG_TRY(connection);
  CAMRIG_TRY(subscribe_to(*connection, options));
  catch_interruptions();
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));  // `watch | head` is a success.
  return print_poses(*connection, options);
}

}  // namespace

void add_watch(CLI::App& app, Job& job) {
  CLI::App* watch = app.add_subcommand("watch", "Print cameras' poses as a table, as they come");
  const auto options = std::make_shared<WatchOptions>();
  watch->add_option("CAMERA", options->cameras, "One or more cameras")
      ->required()
      ->check(name_problem);
  add_server_options(*watch, options->connection);
  add_connection_frame(*watch, options->connection);
  watch->add_flag("--udp", options->connection.udp, "Receive the poses by UDP");
  watch->add_option("--count", options->count, "Stop after this many ticks")->type_name("N");
  watch->add_flag("--wait", options->wait, "Accept cameras that do not exist yet");
  watch->add_flag("--cuts", options->cuts, "Print a row for each shot, in place of the poses");
  watch->footer(kWatchExamples);

  watch->callback([&job, options] {
    if (options->count < 1) {
      throw CLI::ValidationError("--count", "must be 1 or more");
    }
    job = [options] { return watch_cameras(*options); };
  });
}

}  // namespace camrig
