#include "sim/faults/audience.h"

#include <algorithm>
#include <charconv>

namespace camrig::faults {
namespace {

// A silent target coasts, at a speed that jitter has blurred.
constexpr Seconds kCoastingError = 0.05;

Seconds newest_stamp(std::string_view bytes) {
  int newest = -1'000'000;
  for (auto at = bytes.find(kStampPrefix); at != std::string_view::npos;
       at = bytes.find(kStampPrefix, at + 1)) {
    const std::string_view digits = bytes.substr(at + kStampPrefix.size(), 6);
    int milliseconds = 0;
    std::from_chars(digits.begin(), digits.end(), milliseconds);
    newest = std::max(newest, milliseconds);
  }
  return newest / 1000.0;
}

// The latest time at which the message shows the hero, told from how far he has come.
Seconds newest_sighting(const v1::ServerMessage& message, Seconds sent) {
  double x = -kUnlimited;
  const auto sight = [&](const auto& things) {
    for (const auto& thing : things) {
      x = thing.name() == "hero" && thing.position_size() > 0 ? std::max(x, thing.position(0)) : x;
    }
  };
  const auto sight_pose = [&](const v1::Pose& pose) {
    sight(pose.targets());
    // In a storm a camera may overshoot as it catches up with him.
    if (sent > Story::kSettled && (pose.camera() == "tv" || pose.camera() == "live")) {
      x = std::max(x, pose.position(0));
    }
  };
  std::ranges::for_each(message.frame().poses(), sight_pose);
  for (const v1::CameraInfo& camera : message.description().cameras()) {
    sight_pose(camera.pose());
  }
  sight(message.description().targets());
  return (x / Story::kHeroSpeed) - kCoastingError;
}

}  // namespace

void Audience::check_for_spoilers(std::string_view bytes, const v1::ServerMessage& message,
                                  Seconds sent) const {
  // A refusal may quote the spectator's own words.
  if (role_ == Role::Spectator && !message.has_error()) {
    const Seconds age = sent - std::max(newest_stamp(bytes), newest_sighting(message, sent));
    if (age < story_->spectator_delay) {
      throw Violation(fmt::format("a spectator {:.3f} s behind was told of {:.3f} s ago: {}",
                                  story_->spectator_delay, age, message.ShortDebugString()));
    }
  }
}

void Audience::see(const v1::Frame& frame, Seconds now) {
  for (const v1::Frame& earlier : frame.earlier()) {
    ++(*tally_)["frames batched"];
    see_in_order(earlier, now);
  }
  see_in_order(frame, now);
}

void Audience::see_in_order(const v1::Frame& frame, Seconds now) {
  if (stream_tick_) {
    require(frame.tick() > *stream_tick_, "tick {} came after {}", frame.tick(), *stream_tick_);
    (*tally_)["skips in a stream"] += frame.tick() > *stream_tick_ + 1 ? 1 : 0;
  }
  stream_tick_ = frame.tick();
  watch(frame, now);
}

void Audience::see_datagram(const v1::Frame& frame, Seconds sent, Seconds now) {
  if (sent <= datagram_sent_) {
    (*tally_)["datagrams reordered"] += frame.tick() < datagram_tick_ ? 1 : 0;
  } else {
    const std::uint64_t oldest = frame.earlier().empty() ? frame.tick() : frame.earlier(0).tick();
    require(oldest > datagram_tick_ || datagram_tick_ == 0, "tick {} was sent after {}", oldest,
            datagram_tick_);
    datagram_sent_ = sent;
  }
  if (frame.tick() >= datagram_tick_) {
    datagram_tick_ = frame.tick();
    watch(frame, now);
  }
}

void Audience::watch(const v1::Frame& frame, Seconds now) {
  for (const v1::Pose& pose : frame.poses()) {
    const auto is_finite = [](double value) { return std::isfinite(value); };
    require(std::ranges::all_of(pose.position(), is_finite) &&
                std::ranges::all_of(pose.orientation(), is_finite),
            "camera {} has a pose that is not finite", pose.camera());
    if (pose.camera() == "tv") {
      tv_ = pose;
      tv_seen_ = now;
    }
  }
}

void Audience::check_settled(Seconds now) const {
  require(now - tv_seen_ < 0.25, "the last pose of tv came {:.2f} s ago", now - tv_seen_);
  require(tv_.status() == v1::Pose::TRACKING && !tv_.replay(), "tv is not filming live");
  const Seconds shown = tv_.source_time() - Story::kSourceEpoch;
  const Seconds late = tv_seen_ - shown - story_->tv_delay();
  require(late >= 0 && late < 0.25, "tv is {:.3f} s later than its delay", late);
  const Vec3 expected{Story::kHeroSpeed * shown, 5, 10};
  const double error =
      glm::distance(expected, Vec3{tv_.position(0), tv_.position(1), tv_.position(2)});
  require(error < 0.01, "tv is {:.3f} m from where it belongs", error);
}

}  // namespace camrig::faults
