// Avoidance among boxes that move.
#include <glm/common.hpp>

#include "sim/film_set.h"

namespace camrig::test {
namespace {

SetObstacle crate(const Vec3& size, const Vec3& position, const std::string& rides = "") {
  return {.obstacle = {.name = "crate",
                       .shape = Obstacle::Shape::Box,
                       .position = position,
                       .size = size,
                       .target = rides}};
}

Metres distance_to_box(const Vec3& point, const Vec3& centre, const Vec3& size) {
  return glm::length(glm::max(glm::abs(point - centre) - (size / 2.0), 0.0));
}

const Params kLevelOrbit{{"pivot", kChest}, {"distance", 6}, {"elevation", 0}};

TEST(AvoidObstacles, APasserByIsIgnored) {
  FilmSet set({});
  set.target(cruising({3, 0, 0}, {-3, 0, 3}), "walker");
  set.must(crate({0.5, 2, 0.5}, {0, 1, 0}, "walker"));
  set.camera("orbit", kLevelOrbit);
  EXPECT_EQ(peak(set.run_to(2), speed_of), 0);
}

TEST(AvoidObstacles, ALorryIsNotAndWithForesightItNeverHidesTheSubject) {
  constexpr Vec3 kLorry{8, 4, 2};
  const Motion drive = [](Seconds t) { return Placed{{(5 * t) - 15, 2, 4}, kUnrotated}; };
  FilmSet set({});
  set.target(drive, "lorry");
  set.must(crate(kLorry, {}, "lorry"));
  set.camera("orbit", kLevelOrbit);
  set.set({{"foresight", 1}});
  const std::vector<Pose> take = set.run_to(5);
  for (const Pose& pose : take) {
    const Vec3 centre = drive(pose.time).position;
    const Geometry lorry(mesh_of({{centre - (kLorry / 2.0), centre + (kLorry / 2.0)}}));
    ASSERT_FALSE(lorry.crossing(pose.position, kChest)) << pose.time;
    ASSERT_GE(lorry.clearance(pose, 0.1, 16.0 / 9, 1), 0.1) << pose.time;
  }
  EXPECT_EQ(take.back().cut, take.front().cut);
}

TEST(AvoidObstacles, ASubjectInsideAnObstacleIsFilmedFromWhereTheRigSays) {
  for (const char* rides : {"", "hero"}) {
    FilmSet set({});
    set.must(crate({3, 3, 3}, {0.4, 1.5, 0.5}, rides));
    set.camera("orbit", kLevelOrbit);
    EXPECT_TRUE(near(set.pose_at(2).position, {0, 1.5, 6})) << rides;
  }
}

TEST(AvoidObstacles, ACameraThatIsRunOverKeepsOutsideAndGoesBackToItsPlace) {
  constexpr Vec3 kSize{2, 3, 2};
  constexpr Vec3 kPlace{0, 0.5, 6};
  for (const double speed : {2, 40}) {
    const Motion drive = cruising({speed, 0, 0}, {-3, 1.5, 6.2});
    FilmSet set({});
    set.target(drive, "van");
    set.must(crate(kSize, {}, "van"));
    set.camera("tripod", {{"position", kPlace}});
    const std::vector<Pose> take = set.run_to(4);
    for (const Pose& pose : take) {
      ASSERT_GE(distance_to_box(pose.position, drive(pose.time).position, kSize), 0.2)
          << speed << " m/s, at " << pose.time;
    }
    EXPECT_TRUE(near(take.back().position, kPlace, 0.01)) << speed;
  }
}

}  // namespace
}  // namespace camrig::test
