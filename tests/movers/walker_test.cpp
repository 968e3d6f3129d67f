#include "support/studio.h"

namespace camrig::test {
namespace {

// A level whose side view, as (x, y), is these lines. It runs 100 m each way along Z.
void set_profile(Studio& studio, const std::vector<std::vector<Vec2>>& lines) {
  Mesh mesh;
  for (const std::vector<Vec2>& line : lines) {
    for (const Vec2& point : line) {
      const auto next = static_cast<std::uint32_t>(mesh.vertices.size());
      mesh.vertices.insert(mesh.vertices.end(), {Vec3(point, -100), Vec3(point, 100)});
      if (&point != &line.front()) {
        mesh.triangles.push_back({next - 2, next - 1, next});
        mesh.triangles.push_back({next - 1, next + 1, next});
      }
    }
  }
  studio.must(SetLevel{Level::build(mesh).value()});
}

Vec3 end_of_walk(Studio& studio, const std::string& mover, Params params, Seconds time) {
  studio.must(SetTarget{.name = "hero", .mover = mover, .params = std::move(params)});
  studio.run_to(time);
  return studio.seen().position;
}

// From the origin towards x = 6.
Vec3 walk_over(const std::vector<std::vector<Vec2>>& lines, Params params = {},
               Seconds time = 2.5) {
  Studio studio(30);
  set_profile(studio, lines);
  params.emplace("destination", Vec3{6, 0, 0});
  return end_of_walk(studio, "path", std::move(params), time);
}

TEST(Walker, ClimbsStepsAndSlopesUpToItsLimits) {
  EXPECT_TRUE(near(walk_over({{{-1, 0}, {2, 0}, {2, 0.35}, {3, 0.35}, {3, 0.7}, {9, 0.7}}}),
                   {6, 0.7, 0}, 1e-6));
  EXPECT_LT(walk_over({{{-1, 0}, {2, 0}, {2, 0.45}, {9, 0.45}}}).x, 2);
  EXPECT_TRUE(near(walk_over({{{-1, 0}, {2, 0}, {9, 7}}}), {6, 4, 0}, 1e-6));
  EXPECT_TRUE(near(walk_over({{{-1, 0}, {2, 0}, {9, -7}}}), {6, -4, 0}, 1e-6));
  EXPECT_LE(walk_over({{{-1, 0}, {2, 0}, {9, 7}}}, {{"body.max_slope", 40}}).y, 0.4);
}

TEST(Walker, IsStoppedByAThinWallAtAnySpeedUnlessItIsNotSolid) {
  const std::vector<std::vector<Vec2>> lines{{{-1, 0}, {9, 0}}, {{3, 0}, {3, 5}}};
  for (const double speed : {4.0, 1e5}) {
    EXPECT_TRUE(near(walk_over(lines, {{"speed", speed}}, 1), {2.7, 0, 0}, 1e-6));
  }
  EXPECT_TRUE(near(walk_over(lines, {{"body.solid", false}}), {6, 0, 0}));
}

TEST(Walker, NeedsHeadroom) {
  EXPECT_LT(walk_over({{{-1, 0}, {9, 0}}, {{3, 1.7}, {9, 1.7}}}).x, 3);
  EXPECT_NEAR(walk_over({{{-1, 0}, {9, 0}}, {{3, 1.9}, {9, 1.9}}}).x, 6, 1e-6);
  // The ramp leaves 1.8 m at x = 4.
  EXPECT_NEAR(walk_over({{{-1, 0}, {2, 0}, {9, 3.5}}, {{-1, 2.8}, {9, 2.8}}}).x, 4, 0.15);
}

TEST(Walker, CrossesACrackFallsFromALedgeAndStopsAtTheEdgeOfTheWorld) {
  EXPECT_TRUE(near(walk_over({{{-1, 0}, {1.98, 0}}, {{2.02, 0}, {9, 0}}}), {6, 0, 0}, 1e-6));
  const std::vector<std::vector<Vec2>> ledge{{{-1, 0}, {1.9, 0}, {1.9, -5}, {9, -5}}};
  // It leaves the ledge in the tick that ends at 0.5 s.
  EXPECT_NEAR(walk_over(ledge, {}, 1).y, -9.81 / 2 * (16.0 / 30) * (16.0 / 30), 1e-6);
  EXPECT_TRUE(near(walk_over(ledge), {6, -5, 0}, 1e-6));
  EXPECT_TRUE(near(walk_over({{{-1, 0}, {3, 0}}}), {3, 0, 0}, 0.14));
}

TEST(Walker, SteeringSlidesAlongAWallAndLeavesItAtOnce) {
  Studio studio(30);
  set_profile(studio, {{{-9, 2}, {1, 2}, {1, 9}}});
  studio.drive([](Seconds time) { return InputState{.move = {0, 0, time < 2.01 ? 1 : -1}}; },
               "hero");
  // The spring trails its goal by 0.1 s.
  const double pace = 4 / std::sqrt(2);
  EXPECT_TRUE(near(end_of_walk(studio, "steer", {{"yaw", -45}}, 2), {0.7, 2, -1.9 * pace}, 1e-4));
  studio.run_to(2.4);
  EXPECT_LT(studio.seen().position.x, 0.2);
}

TEST(Walker, APathGoesRoundAPostAndAMovingObstaclePushes) {
  Studio studio(30);
  Obstacle post{.name = "post",
                .shape = Obstacle::Shape::Capsule,
                .position = {3, 0, 0.1},
                .radius = 0.5,
                .height = 9};
  studio.must(SetObstacle{post});
  end_of_walk(studio, "path", {{"points", Value::List{Vec3{0, 0, 0}, Vec3{8, 0, 0}}}}, 0);
  for (int tick = 0; tick < 100; ++tick) {
    studio.tick();
    ASSERT_GT(glm::distance(studio.seen().position, post.position), 0.8 - 1e-6);
  }
  EXPECT_TRUE(near(studio.seen().position, {8, 0, 0}, 1e-6));

  studio.must(SetTarget{.name = "hero", .mover = "steer"});
  for (int tick = 0; tick <= 30; ++tick) {
    post.position = {7 + (tick * 0.1), 0, 0};
    studio.must(SetObstacle{post});
    studio.tick();
  }
  EXPECT_TRUE(near(studio.seen().position, {10.8, 0, 0}, 1e-6));
}

}  // namespace
}  // namespace camrig::test
