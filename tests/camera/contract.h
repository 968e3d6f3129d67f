#pragma once

#include "camera/random_take.h"
#include "support/effort.h"

// For tests that run over the catalogue.
namespace camrig::test {

inline constexpr unsigned kSeeds = kSampleOnly ? 4 : 12;
inline constexpr Seconds kTakeLength = 3;

class Contract : public testing::TestWithParam<std::size_t> {
 protected:
  static const RigType& type() { return rig_catalogue()[GetParam()]; }

  static void for_each_take(const std::function<void(RandomTake&)>& check) {
    for (unsigned seed = 1; seed <= kSeeds && !HasFailure(); ++seed) {
      RandomTake take(type(), seed);
      std::string params;
      for (const auto& [name, value] : take.params) {
        params += fmt::format(" {}={}", name, to_text(value));
      }
      SCOPED_TRACE(fmt::format("seed {}:{}", seed, params));
      check(take);
    }
  }

  static std::vector<Pose> film(const RandomTake& take, std::uint32_t tick_rate = 60,
                                const Vec3& origin = {}, Frame frame = {}) {
    Studio studio(tick_rate);
    take.stage(studio, origin, frame);
    return studio.run_to(kTakeLength);
  }
};

inline void expect_well_formed(const std::vector<Pose>& poses) {
  ASSERT_FALSE(poses.empty());
  Quat last = poses.front().orientation;
  for (const Pose& pose : poses) {
    ASSERT_TRUE(std::isfinite(glm::length(pose.position) + speed_of(pose) + turn_rate_of(pose)));
    ASSERT_NEAR(glm::length(pose.orientation), 1, 1e-9);
    ASSERT_GE(glm::dot(pose.orientation, last), 0);
    ASSERT_TRUE(pose.fov_degrees > 0 && pose.fov_degrees < 180);
    last = pose.orientation;
  }
}

inline void expect_same_take(const std::vector<Pose>& actual, const std::vector<Pose>& expected,
                             const Vec3& origin, Metres metres, Degrees degrees) {
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    ASSERT_TRUE(near(actual[i].position - origin, expected[i].position, metres)) << "pose " << i;
    ASSERT_TRUE(near(actual[i].orientation, expected[i].orientation, degrees)) << "pose " << i;
  }
}

// The largest step from one pose to the next: metres, and radians.
inline Vec2 largest_steps(const std::vector<Pose>& poses) {
  Vec2 most{};
  for (std::size_t i = 1; i < poses.size(); ++i) {
    EXPECT_EQ(poses[i].cut, poses[i - 1].cut) << "at " << poses[i].time << " s";
    most =
        glm::max(most, {glm::distance(poses[i].position, poses[i - 1].position),
                        to_radians(angle_between(poses[i].orientation, poses[i - 1].orientation))});
  }
  return most;
}

inline auto every_rig() {
  return testing::Range<std::size_t>(0, rig_catalogue().size());
}

inline std::string name_of_rig(const testing::TestParamInfo<std::size_t>& test) {
  return std::string(rig_catalogue()[test.param].kind.name);
}

}  // namespace camrig::test
