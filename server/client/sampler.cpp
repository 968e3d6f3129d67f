#include "camrig/sampler.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

#include "client/blend.h"
#include "client/bridge.h"
#include "client/lag.h"
#include "client/stream_clock.h"

namespace camrig::inline api {
namespace {

constexpr double kExtrapolationSeconds = 0.25;  // On the clock, and also of action.
constexpr double kHistorySeconds = 1;           // Beyond the buffer.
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

// The action that passes in `seconds`, as a multiple of that between the two poses.
double steps_in(double seconds, const Pose& before, const Pose& last, double tick_rate) {
  const double step = last.time - before.time;
  // A playhead that has just turned round may be back where it was, which shows no motion.
  const bool usable = std::abs(step) > std::abs(last.rate) / tick_rate / 2;
  return usable ? last.rate * seconds / step : 0;
}

Pose pose_at(double time, const PoseHistory& history, double tick_rate) {
  const auto next = history.upper_bound(time);
  if (next == history.begin()) {
    return next->second;
  }
  const auto last = std::prev(next);
  const auto& [last_time, last_pose] = *last;
  const bool opens_shot = last == history.begin() || std::prev(last)->second.cut != last_pose.cut;
  if (next != history.end() && next->second.cut == last_pose.cut) {
    const double span = next->first - last_time;
    const double fraction = (time - last_time) / span;
    Pose pose = client::interpolate(last_pose, next->second, fraction);
    client::bridge(
        pose, last_pose, next->second,
        {.seconds = span, .ticks = std::round(span * tick_rate), .opens_shot = opens_shot},
        fraction);
    return pose;
  }
  const double longest = kExtrapolationSeconds / std::max(std::abs(last_pose.rate), 1.0);
  const double seconds = std::min(time - last_time, longest);
  Pose pose = client::extrapolate(last_pose, seconds);
  if (!opens_shot) {
    const Pose& before = std::prev(last)->second;
    client::extrapolate_targets(pose, before, steps_in(seconds, before, last_pose, tick_rate));
  }
  return pose;
}

}  // namespace

struct Sampler::State {
  double tick_rate = 0;
  double buffer = 0;
  client::Lag lag{0};
  client::StreamClock clock;
  std::map<std::string, PoseHistory, std::less<>> cameras;
  std::uint64_t last_tick = 0;
};

Sampler::Sampler(double tick_rate, double buffer) : state_(std::make_unique<State>()) {
  state_->tick_rate = tick_rate;
  state_->buffer = buffer;
  state_->lag = client::Lag(buffer);
}

Sampler::Sampler(Sampler&& other) noexcept = default;

Sampler& Sampler::operator=(Sampler&& other) noexcept = default;

Sampler::~Sampler() = default;

void Sampler::pace(double pose_rate, double batch_time, bool udp, double now) {
  State& state = *state_;
  const double seconds =
      state.buffer + client::pacing_lag(state.tick_rate, pose_rate, batch_time, udp);
  if (state.clock.started()) {
    state.lag.head_for(seconds, now);
  } else {
    state.lag = client::Lag(seconds);
  }
}

void Sampler::add(const Frame& frame, double arrival) {
  State& state = *state_;
  const double time = static_cast<double>(frame.tick) / state.tick_rate;
  state.clock.observe(time, arrival);
  const auto keep = [&](const Frame& each) {
    for (const Pose& pose : each.poses) {
      PoseHistory& history = state.cameras[pose.camera];
      insert_pose(pose, static_cast<double>(each.tick) / state.tick_rate, history);
      keep_last(state.lag.longest() + kHistorySeconds, history);
    }
  };
  std::ranges::for_each(frame.earlier, keep);
  keep(frame);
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
  return pose_at(now - state_->clock.offset_at(now) - state_->lag.at(now), found->second,
                 state_->tick_rate);
}

}  // namespace camrig::inline api
