#include "sim/shoot.h"

#include <cmath>

#include "support/studio.h"

namespace camrig::test {
namespace {

SetCamera random_camera(Dice& dice, const Vec3& pivot) {
  constexpr std::array kRigs{"chase", "boom", "orbit", "follow", "turntable", "first_person"};
  SetCamera set{.name = "cam", .rig = kRigs.at(dice.below(kRigs.size()))};
  set.params = {{"target", "hero"},
                {"pivot", pivot},
                {"lens.fov", dice.between(40, 90)},
                {"shake.amplitude", dice.between(0, 3)},
                {"transition.style", dice.below(2) == 0 ? "blend" : "decay"}};
  if (set.rig == "first_person") {
    set.params["eye"] = (kUp * 1.6) - pivot;
  } else if (set.rig != "follow") {
    set.params["distance"] = dice.between(2, 8);
  }
  return set;
}

void hire_crew(Studio& studio, Dice& dice, const Vec3& pivot) {
  const Metres distance = dice.between(3, 6);
  Params chase{
      {"smoothing", 0.6}, {"pivot", pivot}, {"distance", distance}, {"height", distance / 3}};
  studio.camera("chase", chase, "chase");
  Params unaided = chase;
  unaided["avoid.enabled"] = false;
  studio.camera("chase", unaided, "unaided");
  chase["foresight"] = 1;
  studio.camera("chase", chase, "foreseen");

  SetCamera mixed = random_camera(dice, pivot);
  mixed.params["foresight"] = static_cast<double>(dice.below(2));
  studio.camera(mixed.rig, mixed.params);
  studio.drive([pace = dice.between(0.2, 0.8)](Seconds time) {
    return InputState{.look_degrees = {120 * std::sin(pace * time), 25 * std::sin(time)}};
  });
}

}  // namespace

Shoot shoot(const Location& location, unsigned seed, Seconds length, std::uint32_t tick_rate) {
  constexpr Tick kSecondsBetweenBlends = 5;
  Dice dice(seed);
  Shoot result{.walk = location.floors.walk(dice, length)};
  const Walk& walk = result.walk;
  const bool has_pivot = seed % 3 != 0;
  const Vec3 pivot = kUp * (has_pivot ? 1.4 : 0);

  Studio studio(tick_rate);
  studio.must(location.level);
  studio.target([&](Seconds time) {
    return Placed{walk.at(time).feet, turn_about(kUp, to_degrees(walk.at(time).heading))};
  });
  hire_crew(studio, dice, pivot);
  for (Tick tick = 1; studio.next_time() <= length; ++tick) {
    if (tick % (kSecondsBetweenBlends * tick_rate) == 0) {
      studio.must(random_camera(dice, pivot));
    }
    studio.tick();
    for (const Crew crew : kCrews) {
      const std::string name(crew == Mixed ? "cam" : kCrewNames.at(crew));
      if (const Pose* pose = studio.room().cameras().pose_of(name)) {
        result.takes.at(crew).push_back(*pose);
      }
    }
  }

  const auto subject_at = [&](Seconds time) {
    return walk.at(time).feet + (has_pivot ? pivot : kUp * 0.5);
  };
  for (const Crew crew : kCrews) {
    result.audits.at(crew) =
        audit(location.geometry, result.takes.at(crew), subject_at, {}, 1.0 / tick_rate);
  }
  return result;
}

}  // namespace camrig::test
