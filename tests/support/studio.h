#pragma once

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "room/room.h"
#include "support/matchers.h"

namespace camrig::test {

struct Placed {
  Vec3 position{};
  std::optional<Quat> orientation;
};

using Motion = std::function<Placed(Seconds)>;

inline Motion standing(const Vec3& position = {}, Degrees yaw = 0) {
  return [=](Seconds) { return Placed{position, turn_about(kUp, yaw)}; };
}

// With no orientation.
inline Motion cruising(const Vec3& velocity, const Vec3& start = {}) {
  return [=](Seconds time) { return Placed{start + (velocity * time)}; };
}

// A room under a virtual clock, with scripted targets and input that are given to it every tick.
class Studio {
 public:
  using Controller = std::function<InputState(Seconds)>;

  explicit Studio(std::uint32_t tick_rate = 60, Tick first_tick = 0)
      : room_({.tick_rate = tick_rate}), first_(first_tick), next_(first_tick) {}
  explicit Studio(const RoomSettings& settings) : room_(settings), first_(0), next_(0) {}

  Result<> apply(Action action, ClientId client = 1) {
    return room_.apply({std::move(action), client, room_.time_of(next_)});
  }

  void must(Action action, ClientId client = 1) {
    if (const Result<> done = apply(std::move(action), client); !done) {
      throw std::runtime_error(done.error().message);
    }
  }

  // The camera "cam" films "hero" with no delay, unless `params` say otherwise.
  void camera(const std::string& rig, Params params = {}, const std::string& name = "cam") {
    params.emplace("target", "hero");
    params.emplace("delay", 0);
    must(SetCamera{.name = name, .rig = rig, .params = std::move(params)});
  }

  void set(Params params) { must(SetCamera{.name = "cam", .params = std::move(params)}); }

  // For "cam", unless it names another.
  void cue(SetPlayhead playhead) {
    playhead.camera = playhead.camera.empty() ? "cam" : playhead.camera;
    must(std::move(playhead));
  }

  void target(Motion motion, const std::string& name = "hero") {
    motions_[name] = std::move(motion);
  }
  void stop_feeding(const std::string& name = "hero") { motions_.erase(name); }

  // Reports `controller(time)` every tick, to "cam" or to a target.
  void drive(Controller controller, const std::string& target = "") {
    controllers_[target] = std::move(controller);
  }

  // Reports these totals once.
  void input(InputState state, const std::string& target = "") {
    state.sequence = ++sequences_[target];
    must(ApplyInput{target.empty() ? "cam" : "", target, state});
  }

  void tick() {
    const Seconds time = room_.time_of(next_ - first_);
    for (const auto& [name, motion] : motions_) {
      const Placed placed = motion(time);
      must(FeedTargets{.updates = {{name, placed.position, placed.orientation}}});
    }
    for (const auto& [target, controller] : controllers_) {
      input(controller(time), target);
    }
    room_.step(next_++);
  }

  // Runs up to and including the tick at `time` from the start. Returns the poses of "cam".
  std::vector<Pose> run_to(Seconds time) {
    std::vector<Pose> poses;
    while (room_.time_of(next_ - first_) <= time + 1e-9) {
      tick();
      if (const Pose* pose = room_.cameras().pose_of("cam")) {
        poses.push_back(*pose);
      }
    }
    return poses;
  }

  std::vector<Pose> run_for(Seconds seconds) {
    return run_to(room_.time_of(next_ - first_ - 1) + seconds);
  }

  Pose pose_at(Seconds time, const std::string& camera = "cam") {
    run_to(time);
    return pose(camera);
  }

  [[nodiscard]] Pose pose(const std::string& camera = "cam") const {
    const Pose* pose = room_.cameras().pose_of(camera);
    if (pose == nullptr) {
      throw std::runtime_error("the camera has no pose");
    }
    return *pose;
  }

  // As of the last tick.
  [[nodiscard]] Sighting seen(const std::string& name = "hero") const {
    const Track* track = room_.targets().tracks().find(name);
    const std::optional<Sighting> seen =
        track != nullptr ? track->at(room_.time_of(room_.tick())) : std::nullopt;
    if (!seen) {
      throw std::runtime_error("there is no such target");
    }
    return *seen;
  }

  // Makes the cameras and movers afresh from a checkpoint, which must make no difference.
  void reload() {
    const std::string cameras = room_.save_cameras();
    if (!room_.load_world(room_.save_world()) || !room_.load_cameras(cameras)) {
      throw std::runtime_error("the room refuses its own checkpoint");
    }
  }

  void skip(Tick ticks) { next_ += ticks; }
  [[nodiscard]] Seconds next_time() const { return room_.time_of(next_); }
  Room& room() { return room_; }

 private:
  Room room_;
  Tick first_;
  Tick next_;
  std::map<std::string, Motion> motions_;
  std::map<std::string, Controller> controllers_;
  std::map<std::string, std::uint32_t> sequences_;
};

// The largest of `measure` over a take. It is NaN, which fails any comparison, if one measure is or
// the take is empty.
template <typename Measure>
double peak(const std::vector<Pose>& poses, Measure measure) {
  double most = poses.empty() ? std::nan("") : 0;
  for (const Pose& pose : poses) {
    const double value = measure(pose);
    most = std::isnan(value) ? value : std::max(most, value);
  }
  return most;
}

inline double speed_of(const Pose& pose) {
  return glm::length(pose.velocity);
}

inline Degrees turn_rate_of(const Pose& pose) {
  return to_degrees(glm::length(pose.angular_velocity));
}

// How far `point` is from the middle of the picture.
inline Degrees off_centre(const Pose& pose, const Vec3& point) {
  return angle_between(pose.orientation * kForward, point - pose.position);
}

}  // namespace camrig::test
