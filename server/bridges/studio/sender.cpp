#include "bridges/studio/sender.h"

#include <utility>

#include <spdlog/spdlog.h>

#include "base/text.h"
#include "bridges/studio/freed.h"

namespace camrig {
namespace {

// What a receiver tells the cameras of one format apart by.
std::uint32_t stream_number(const StudioOutput& output) {
  const auto* freed = std::get_if<FreedSettings>(&output.format);
  return freed != nullptr ? freed->camera_id
                          : std::get<OpenTrackIoSettings>(output.format).source_number;
}

}  // namespace

bool RecurringFault::add(Seconds now) {
  constexpr Seconds kReportPeriod = 60;
  ++count_;
  if (reported_at_ && now < *reported_at_ + kReportPeriod) {
    return false;
  }
  reported_at_ = now;
  return true;
}

StudioSender::StudioSender(StudioOutput output, std::unique_ptr<OutputSocket> socket)
    : output_(std::move(output)),
      title_(fmt::format("output {} of room {}", quote(output_.name), quote(output_.room))),
      socket_(std::move(socket)),
      sampler_(output_.rate) {
  if (const auto* settings = std::get_if<OpenTrackIoSettings>(&output_.format)) {
    opentrackio_.emplace(output_, *settings);
  }
}

void StudioSender::see_tick(const ServedRoom& room, Tick tick, Seconds now, Seconds room_epoch) {
  const Pose* pose = room.show().pose_of(output_.camera);
  health_.has_pose = pose != nullptr;
  report_state(room, health_.has_pose);
  if (pose == nullptr) {
    return;
  }
  const auto sample = sampler_.add(*pose, tick, room.world().settings().tick_rate);
  if (!sample) {
    return;
  }
  const OutputSocket::Outcome outcome = socket_->send(encode(*sample, now, room_epoch));
  health_.sent += outcome.is_sent ? 1 : 0;
  if (outcome.error && health_.send_errors.add(now)) {
    spdlog::warn("{} is not reaching {}: {} ({} so far)", title_, socket_->address(),
                 outcome.error.message(), health_.send_errors.count());
  }
}

bool StudioSender::collides_with(const StudioSender& other) const {
  return socket_->address() == other.socket_->address() &&
         output_.format.index() == other.output_.format.index() &&
         stream_number(output_) == stream_number(other.output_);
}

void StudioSender::report_state(const ServedRoom& room, bool has_pose) {
  const bool exists = room.world().cameras().find(output_.camera) != nullptr;
  const State waiting = exists ? State::NoPose : State::NoCamera;
  const State state = has_pose ? State::Sending : waiting;
  if (std::exchange(state_, state) == state) {
    return;
  }
  if (state == State::Sending) {
    spdlog::info("{} sends camera {} to {} as {} {}, at {:g} Hz", title_, quote(output_.camera),
                 socket_->address(), opentrackio_ ? "OpenTrackIO source" : "FreeD camera",
                 stream_number(output_),
                 sampler_.rate_in(room.world().settings().tick_rate).hertz());
  } else if (const Result<> found = room.show().check_camera(output_.camera); !found) {
    spdlog::warn("{} is waiting: {}", title_, found.error().message);
  } else {
    spdlog::info("{} is waiting: camera {} has no pose yet", title_, quote(output_.camera));
  }
}

std::string StudioSender::encode(const StudioSample& sample, Seconds now, Seconds room_epoch) {
  const StudioTransform transform = studio_transform(sample.pose, output_.axes);
  if (opentrackio_) {
    return opentrackio_->encode(sample, transform, room_epoch);
  }
  const auto& settings = std::get<FreedSettings>(output_.format);
  FreedMessage message = encode_freed(transform, sample.pose.fov_degrees, settings);
  if (message.position_clamped && health_.clamped_positions.add(now)) {
    spdlog::warn(
        "{} clamped the position ({:g}, {:g}, {:g}) to FreeD's 131.072 m; set its origin or scale "
        "({} so far)",
        title_, transform.metres.x + 0.0, transform.metres.y + 0.0, transform.metres.z + 0.0,
        health_.clamped_positions.count());
  }
  if (message.zoom_clamped && health_.clamped_zooms.add(now)) {
    spdlog::warn(
        "{} clamped a field of view of {:g} deg to its zoom's {:g} to {:g}; set zoom.tight_fov or "
        "zoom.wide_fov ({} so far)",
        title_, sample.pose.fov_degrees, settings.tight_fov, settings.wide_fov,
        health_.clamped_zooms.count());
  }
  return std::move(message.bytes);
}

}  // namespace camrig
