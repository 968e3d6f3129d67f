#include "camrig/sampler.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "client/blend.h"
#include "client/stream_clock.h"

namespace camrig::inline api {
namespace {

constexpr double kExtrapolationSeconds = 0.25;
constexpr double kHistorySeconds = 1;  // Beyond the buffer.
constexpr double kForgetSeconds = 60;

// One camera's poses, by room time. Never empty.
using PoseHistory = std::map<double, Pose>;

// Keeps targets or obstacles in order of name, whichever part of a split frame comes first.
template <typename Named>
void add_new_names(const std::vector<Named>& more, std::vector<Named>& held) {
  for (const Named& item : more) {
    const auto place = std::ranges::lower_bound(held, item.name, {}, &Named::name);
    if (place == held.end() || place->name != item.name) {
      held.insert(place, item);
    }
  }
}

void insert_pose(const Pose& pose, double time, PoseHistory& history) {
  const auto [held, is_new] = history.try_emplace(time, pose);
  if (is_new) {
    std::ranges::sort(held->second.targets, {}, &TargetPose::name);
    std::ranges::sort(held->second.obstacles, {}, &Obstacle::name);
  } else {
    add_new_names(pose.targets, held->second.targets);
    add_new_names(pose.obstacles, held->second.obstacles);
  }
}

void keep_last(double seconds, PoseHistory& history) {
  const double newest = history.rbegin()->first;
  while (history.size() > 1 && newest - std::next(history.begin())->first > seconds) {
    history.erase(history.begin());
  }
}

Pose pose_at(double time, const PoseHistory& history) {
  const auto next = history.upper_bound(time);
  if (next == history.begin()) {
    return next->second;
  }
  const auto last = std::prev(next);
  const auto& [last_time, last_pose] = *last;
  if (next != history.end() && next->second.cut == last_pose.cut) {
    return client::interpolate(last_pose, next->second,
                               (time - last_time) / (next->first - last_time));
  }
  const double seconds = std::min(time - last_time, kExtrapolationSeconds);
  Pose pose = client::extrapolate(last_pose, seconds);
  if (last != history.begin()) {
    const auto& [before_time, before] = *std::prev(last);
    if (before.cut == pose.cut) {
      client::extrapolate_targets(pose, before, seconds / (last_time - before_time));
    }
  }
  return pose;
}

}  // namespace

struct Sampler::State {
  double tick_rate = 0;
  double buffer = 0;
  client::StreamClock clock;
  std::map<std::string, PoseHistory, std::less<>> cameras;
  std::uint64_t last_tick = 0;
};

Sampler::Sampler(double tick_rate, double buffer) : state_(std::make_unique<State>()) {
  state_->tick_rate = tick_rate;
  state_->buffer = buffer;
}

Sampler::Sampler(Sampler&& other) noexcept = default;

Sampler& Sampler::operator=(Sampler&& other) noexcept = default;

Sampler::~Sampler() = default;

void Sampler::add(const Frame& frame, double arrival) {
  State& state = *state_;
  const double time = static_cast<double>(frame.tick) / state.tick_rate;
  state.clock.observe(time, arrival);
  for (const Pose& pose : frame.poses) {
    PoseHistory& history = state.cameras[pose.camera];
    insert_pose(pose, time, history);
    keep_last(state.buffer + kHistorySeconds, history);
  }
  // Once a tick, as a frame of many cameras comes in many parts.
  if (std::exchange(state.last_tick, frame.tick) != frame.tick) {
    std::erase_if(state.cameras, [&](const auto& camera) {
      return time - camera.second.rbegin()->first > kForgetSeconds;
    });
  }
}

std::optional<Pose> Sampler::sample(std::string_view camera, double now) const {
  const auto found = state_->cameras.find(camera);
  if (found == state_->cameras.end()) {
    return std::nullopt;
  }
  return pose_at(now - state_->clock.offset_at(now) - state_->buffer, found->second);
}

}  // namespace camrig::inline api
