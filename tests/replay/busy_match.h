#pragma once

#include <map>
#include <random>

#include "camera/random_take.h"
#include "replay/logs.h"

namespace camrig {

// All that a room can be put through, from a seed: every rig with drawn parameters, directors,
// movers, input, events, obstacles, levels, instant replays, stalls, and a feed that is lossy, late
// and restarts.
class BusyMatch : public RecordedRoom {
 public:
  static constexpr RoomSettings kSettings{.tick_rate = 20, .history = 8};

  // What the room was after a tick.
  struct Moment {
    std::uint64_t hash = 0;
    std::size_t cameras = 0;  // A digest of all their state.

    static Moment of(const Room& room) {
      return {room.state_hash(), std::hash<std::string>()(room.save_cameras())};
    }
    bool operator==(const Moment&) const = default;
  };

  BusyMatch(Recorder& recorder, unsigned seed)
      : RecordedRoom(recorder, "busy", kSettings), random_(seed) {
    apply(fence(200, -14));
    apply(SetCamera{"other", "follow", {{"target", "post"}}});
    const Value::List lap{Vec3{-9, 0, -3}, Vec3{9, 0, -20}, Vec3{4, 0, 8}};
    apply(SetTarget{"bot", "path", {{"points", lap}, {"end", "loop"}, {"curve", "spline"}}});
    apply(SetTarget{"player", "steer", {{"camera", "other"}}});
    apply(SetCamera{"own", "director", {{"foresight", 2}}});
    Value::List sources;
    for (const RigType& type : rig_catalogue()) {
      test::RandomTake& take = takes_.emplace_back(type, seed + takes_.size());
      apply(SetCamera{take.rig(), take.rig(), take.params});
      sources.emplace_back(take.rig());
    }
    sources.resize(4);
    apply(SetCamera{"programme", "director", {{"sources", sources}, {"max_shot", 3}}});
  }

  void run(Seconds seconds) {
    for (const Seconds end = now() + seconds; now() < end;) {
      feed();
      drive();
      if (chance(0.15)) {
        meddle();
      }
      step(chance(0.003) ? 30 : 1);
      moments[room().tick()] = Moment::of(room());
    }
  }

  std::map<Tick, Moment> moments;

 private:
  double between(double low, double high) {
    return std::uniform_real_distribution<double>(low, high)(random_);
  }
  bool chance(double probability) { return between(0, 1) < probability; }
  test::RandomTake& any_take() { return takes_[random_() % takes_.size()]; }

  void feed() {
    const Seconds t = now();
    test::Placed hero = takes_[0].hero(t);
    hero.position.z += (6 * t) + (12 * std::sin(t / 4)) - 8;
    hero.position.x += chance(0.005) ? 300 : 0;
    FeedTargets sample{.time = t + clock_offset_,
                       .updates = {{"hero", hero.position, hero.orientation, chance(0.002)}}};
    if (chance(0.3)) {
      sample.updates.push_back({"post", {2, 1, -10 + std::sin(t)}});
    }
    silent_until_ = chance(0.004) ? t + between(0.5, 4) : silent_until_;
    clock_offset_ = chance(0.002) ? between(0, 500) : clock_offset_;
    if (t >= silent_until_ && chance(0.9)) {
      in_flight_.emplace(t + (chance(0.01) ? between(1, 7) : between(0, 0.12)), sample);
    }
    for (; !in_flight_.empty() && in_flight_.begin()->first <= t;
         in_flight_.erase(in_flight_.begin())) {
      std::ignore = offer(in_flight_.begin()->second);
    }
  }

  void drive() {
    const Seconds t = now();
    const InputState state{.sequence = ++sequence_,
                           .look_degrees = {90 * std::sin(t / 2), 20 * std::sin(t)},
                           .zoom = std::sin(t / 3) / 2,
                           .move = {std::sin(t), 0, std::cos(t / 5)}};
    for (const ApplyInput& input :
         {ApplyInput{"orbit", "", state}, {"fly", "", state}, {"", "player", state}}) {
      if (chance(0.8)) {
        std::ignore = offer(input);
      }
    }
  }

  SetPlayhead any_replay(const std::string& camera) {
    SetPlayhead replay{.camera = camera, .speed = chance(0.2) ? 0 : between(-2, 3)};
    if (chance(0.4)) {
      replay.back = between(0, kSettings.history);
    } else if (chance(0.5)) {
      replay.source_time = now() + clock_offset_ - between(0, kSettings.history);
    }
    if (chance(0.7)) {
      replay.duration = between(0.1, 4);
    }
    return replay;
  }

  // The room refuses some of these, as when what they name has been removed.
  void meddle() {
    test::RandomTake& take = any_take();
    const Vec3 place{between(-9, 9), between(0, 2), between(-20, 4)};
    const Obstacle crate{.name = fmt::format("crate{}", random_() % 3),
                         .shape = Obstacle::Shape::Box,
                         .position = place,
                         .size = {2, 3, 2},
                         .target = chance(0.3) ? "bot" : ""};
    const AddEvent goal{.event = {.kind = "goal", .subject = "hero", .impulse = between(0, 1)},
                        .time = now() + clock_offset_ + between(-2, 8)};
    const std::vector<std::function<Action()>> choices{
        [&] {
          return SetCamera{any_take().rig(), take.rig(), take.draw_params(), {}, chance(0.3)};
        },
        [&] { return SetCamera{take.rig(), "", {{"delay", between(0, 12)}}}; },
        [&] { return any_replay(chance(0.2) ? "own" : take.rig()); },
        [&] { return any_replay(chance(0.2) ? "programme" : take.rig()); },
        [&] { return chance(0.2) ? Action(RemoveCamera{take.rig()}) : SetObstacle{crate}; },
        [&] { return chance(0.3) ? Action(RemoveObstacle{crate.name}) : SetObstacle{crate}; },
        [&] { return chance(0.1) ? Action(RemoveTarget{"post"}) : goal; },
        [&] { return chance(0.1) ? Action(fence(50, place.z)) : goal; },
        [&] { return chance(0.2) ? Action(ClientLeft{}) : SetTarget{"bot", "", {{"speed", 6}}}; },
    };
    std::ignore = offer(choices[random_() % choices.size()]());
  }

  std::mt19937 random_;
  std::deque<test::RandomTake> takes_;
  std::multimap<Seconds, FeedTargets> in_flight_;  // By time of arrival.
  Seconds clock_offset_ = 1000;
  Seconds silent_until_ = 0;
  std::uint32_t sequence_ = 0;
};

}  // namespace camrig
