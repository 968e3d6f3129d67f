#include "world/obstacles.h"

#include <random>

#include "math/rotation.h"
#include "support/matchers.h"
#include "world/scenery.h"

namespace camrig::test {
namespace {

Obstacle ball_at(const Vec3& position) {
  return {.name = "ball", .shape = Obstacle::Shape::Sphere, .position = position, .radius = 1};
}

TEST(Obstacles, EachShapeIsMetWhereGeometrySays) {
  const Tracks tracks;
  Scenery scenery;
  const Solids solids = scenery.at(tracks, 0);
  scenery.obstacles().set({.name = "it",
                           .shape = Obstacle::Shape::Box,
                           .orientation = turn_about(kUp, 45),
                           .size = {2, 2, 2}},
                          0);
  EXPECT_NEAR(solids.nearest({5, 0, 0}, 9).value().distance, 5 - std::sqrt(2), 1e-9);
  EXPECT_NEAR(solids.nearest({0, 0.75, 0}, 0).value().distance, -0.25, 1e-9);
  EXPECT_NEAR(solids.sweep({0, 5, 0}, {0, -5, 0}, 0.5).value().fraction, 0.35, 1e-9);
  EXPECT_FALSE(solids.blocked({3, 5, 0}, {0, 1, 0}));
  EXPECT_TRUE(solids.blocked({0, 0.5, 0}, {0, 5, 0}));

  scenery.obstacles().set(
      {.name = "it", .shape = Obstacle::Shape::Capsule, .radius = 1, .height = 6}, 0);
  EXPECT_NEAR(solids.nearest({3, 6, 0}, 9).value().distance, 4, 1e-9);
  EXPECT_TRUE(near(solids.sweep({5, 1, 0}, {0, 1, 0}, 0).value().normal, kRight));
  EXPECT_FALSE(solids.nearest({3, 6, 0}, 3.9));
}

TEST(Obstacles, OneGlidesInAStreamJumpsAfterAPauseAndStaysInThePastOnceRemoved) {
  const Tracks tracks;
  Scenery scenery;
  for (const auto& [time, x] : {std::pair{1, 0}, {2, 10}, {9, 50}}) {
    scenery.obstacles().set(ball_at({x, 0, 0}), time);
  }
  ASSERT_TRUE(scenery.obstacles().remove("ball", 10));
  const auto x_at = [&](Seconds time) {
    const auto contact = scenery.at(tracks, time).nearest({-9, 0, 0}, 99);
    return contact ? contact->distance - 8 : -1;
  };
  for (const auto& [time, x] : {std::pair{0.5, -1}, {1.3, 3}, {8.9, 10}, {9.5, 50}, {10.1, -1}}) {
    EXPECT_NEAR(x_at(time), x, 1e-9) << time;
  }
  EXPECT_FALSE(scenery.empty());
  scenery.obstacles().forget_before(11);
  EXPECT_TRUE(scenery.empty());
}

TEST(Obstacles, AQueryAmongManyThatMoveAndRideAgreesWithTryingEach) {
  std::mt19937 random(7);
  const auto vector = [&](double most) {
    std::uniform_real_distribution<double> number(-most, most);
    return Vec3{number(random), number(random), number(random)};
  };
  Tracks tracks;
  Scenery scenery;
  int hits = 0;
  for (int round = 0; round < 12; ++round) {
    const Seconds now = round * 0.2;
    for (int number = 0; number < 40; ++number) {
      const std::string name = std::to_string(number);
      tracks.place(name, {.time = now, .position = vector(9)});
      scenery.obstacles().set({.name = name,
                               .shape = Obstacle::Shape::Box,
                               .position = vector(number % 2 == 0 ? 9 : 1),
                               .orientation = from_rotation_vector(vector(number % 3)),
                               .size = vector(1) + 1.1,
                               .target = number % 2 == 0 ? "" : name},
                              now);
    }
    for (int query = 0; query < 30; ++query) {
      const Seconds time = now + vector(0.4).x;
      const Vec3 from = vector(8);
      const Vec3 to = from + vector(5);
      double first = 2;
      for (const auto& [name, history] : scenery.obstacles().all()) {
        if (const auto seen = history.at(tracks, time); seen && name != "1") {
          first = std::min(first, seen->solid.sweep(from, to, 0.3).value_or(Hit{2}).fraction);
        }
      }
      EXPECT_EQ(scenery.at(tracks, time, "1").sweep(from, to, 0.3).value_or(Hit{2}).fraction,
                first);
      hits += first < 2 ? 1 : 0;
    }
  }
  EXPECT_GT(hits, 30);
}

}  // namespace
}  // namespace camrig::test
