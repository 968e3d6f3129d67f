#include <map>

#include "math/frame.h"
#include "math/rotation.h"
#include "math/route.h"
#include "math/smoother.h"
#include "math/state_hash.h"
#include "support/matchers.h"

namespace camrig::test {
namespace {

double smoothed_step(Smoothing smoothing, int tick_rate, Seconds duration) {
  Smoother<double> value;
  for (long tick = 0; tick < std::lround(duration * tick_rate); ++tick) {
    value.settle_at(10, smoothing.over(1.0 / tick_rate));
  }
  return value.value();
}

TEST(Smoother, ASpringFromRestFollowsTheCriticallyDampedCurveAtAnyTickRate) {
  for (const int rate : {10, 30, 60, 240}) {
    EXPECT_NEAR(smoothed_step({.lag = 0.3}, rate, 0.3), 5.939942, 1e-6);
  }
}

TEST(Smoother, ExponentialSmoothingOf158MillisecondsIsALerpOfATenthAt60Hz) {
  EXPECT_NEAR(smoothed_step({0.158, Curve::Exponential}, 60, 0.5), 10 * (1 - std::pow(0.9, 30)),
              0.002);
}

TEST(Smoother, BothCurvesTrailASteadyGoalByTheirLagAtAnyTickRate) {
  for (const Curve curve : {Curve::Spring, Curve::Exponential}) {
    for (const int rate : {30, 60, 240}) {
      Smoother<double> value;
      for (int tick = 1; tick <= 10 * rate; ++tick) {
        value.follow(7.0 * tick / rate, Smoothing{0.3, curve}.over(1.0 / rate));
      }
      EXPECT_NEAR(value.value(), 7 * (10 - 0.3), 1e-9);
      EXPECT_NEAR(value.velocity(), 7, 1e-9);
    }
  }
}

TEST(Smoother, ASpeedLimitHoldsAndDoesNotCauseOvershoot) {
  for (const Seconds lag : {0.0, 0.3}) {
    Smoother<double> value;
    for (int tick = 0; tick < 600; ++tick) {
      const double before = value.value();
      value.follow(10, Smoothing{.lag = lag}.over(1.0 / 60), 2);
      ASSERT_LE(value.value() - before, (2.0 / 60) + 1e-12);
      ASSERT_LE(value.value(), 10);
    }
    EXPECT_NEAR(value.value(), 10, 1e-6);
  }
}

TEST(Smoother, ItComesToRestExactly) {
  Smoother<Vec3> offset;
  offset.reset({1, 2, 3});
  for (int tick = 0; tick < 600; ++tick) {
    offset.fade(Smoothing{.lag = 0.3}.over(1.0 / 60));
  }
  EXPECT_TRUE(offset.is_zero());
}

TEST(Smoother, AnAngleFrom350To10GoesUpBy20) {
  AngleSmoother angle;
  angle.reset(to_radians(350));
  Radians value = 0;
  for (int tick = 0; tick < 600; ++tick) {
    value = angle.follow(to_radians(10), Smoothing{.lag = 0.3}.over(1.0 / 60));
  }
  EXPECT_NEAR(to_degrees(value), 370, 1e-6);
}

TEST(Rotation, IsYawThenPitchThenRoll) {
  EXPECT_TRUE(near(yaw_pitch_roll(to_radians(45), to_radians(30), to_radians(10)),
                   turn_about(kUp, 45) * turn_about(kRight, 30) * turn_about({0, 0, 1}, 10)));
  EXPECT_LT((yaw_pitch_roll(0, 0, 0.1) * -kRight).y, 0) << "positive roll lowers the left side";
}

TEST(Rotation, TheTwistOfALevelCameraIsItsYawEvenStraightDown) {
  for (const Degrees pitch : {-90, -30, 0, 90}) {
    EXPECT_NEAR(to_degrees(twist_of(turn_about(kUp, 130) * turn_about(kRight, pitch))), 130, 1e-9);
  }
}

TEST(Rotation, DegenerateDirectionsGiveNothing) {
  EXPECT_FALSE(yaw_of({0, 0, 0}));
  EXPECT_FALSE(yaw_of({0, -3, 0}));
  EXPECT_FALSE(look_rotation(kUp, kUp));
  EXPECT_TRUE(near(rotation_between(kUp, -kUp, kRight) * kUp, -kUp));
}

TEST(Rotation, ARotationVectorIsTheAxisTimesTheShorterAngle) {
  const Vec3 axis = glm::normalize(Vec3{1, 2, -2});
  EXPECT_TRUE(near(to_rotation_vector(turn_about(axis, 350)), axis * to_radians(-10)));
  EXPECT_TRUE(near(from_rotation_vector(axis * to_radians(100)), turn_about(axis, 100)));
}

TEST(Frames, WriteAPointAndFaceAsSpecified) {
  const std::map<std::string, std::pair<Vec3, Vec3>> point_and_forward{
      {"gltf", {{1, 2, 3}, {0, 0, -1}}},
      {"unity", {{1, 2, -3}, {0, 0, 1}}},
      {"unreal", {{-300, 100, 200}, {1, 0, 0}}},
      {"z_up", {{1, -3, 2}, {0, 1, 0}}},
      {"source", {Vec3{-3, -1, 2} / 0.0254, {1, 0, 0}}},
  };
  ASSERT_EQ(Frame::all().size(), point_and_forward.size());
  for (const auto& [name, expected] : point_and_forward) {
    const Frame frame = Frame::named(name).value();
    EXPECT_TRUE(near(frame.point_out({1, 2, 3}), expected.first, 1e-12)) << name;
    EXPECT_TRUE(near(frame.point_in(expected.first), {1, 2, 3}, 1e-12)) << name;
    EXPECT_TRUE(near(frame.direction_out(kForward), expected.second)) << name;
  }
  EXPECT_TRUE(refused(Frame::named("maya"), "frame", "gltf, unity, unreal, z_up or source"));
}

TEST(Frames, RotatingThenConvertingIsConvertingThenRotating) {
  const Quat rotation = turn_about({1, 2, 3}, 70);
  const Vec3 point{4, -5, 6};
  for (const Frame frame : Frame::all()) {
    EXPECT_TRUE(near(frame.rotation_out(rotation) * frame.point_out(point),
                     frame.point_out(rotation * point)));
    EXPECT_TRUE(near(frame.rotation_in(frame.rotation_out(rotation)), rotation));
  }
}

// Barry and Goldman's pyramid, between the middle two of four points.
Vec3 centripetal(const std::vector<Vec3>& p, double u) {
  std::array<double, 4> knot{};
  for (std::size_t i = 1; i < 4; ++i) {
    knot[i] = knot[i - 1] + std::sqrt(glm::distance(p[i - 1], p[i]));
  }
  const double t = knot[1] + (u * (knot[2] - knot[1]));
  const auto mix = [&](const Vec3& from, const Vec3& to, std::size_t start, std::size_t end) {
    return from + ((to - from) * ((t - knot[start]) / (knot[end] - knot[start])));
  };
  const Vec3 middle = mix(p[1], p[2], 1, 2);
  return mix(mix(mix(p[0], p[1], 0, 1), middle, 0, 2), mix(middle, mix(p[2], p[3], 2, 3), 1, 3), 1,
             2);
}

TEST(Route, ASplineIsCentripetalCatmullRomMeasuredByArcLength) {
  const std::vector<Vec3> loop{{0, 0, 0}, {10, 0, 0}, {11, 2, -1}, {3, 0, -9}};
  const Route route(loop, {.curved = true, .closed = true});
  const std::vector<Vec3> first_span{loop[3], loop[0], loop[1], loop[2]};
  Metres distance = 0;
  for (int step = 1; step <= 2000; ++step) {
    const Vec3 point = centripetal(first_span, step / 2000.0);
    distance += glm::distance(point, centripetal(first_span, (step - 1) / 2000.0));
    ASSERT_TRUE(near(route.at(distance), point, 1e-4));
  }
  EXPECT_TRUE(near(route.at(route.length()), loop[0]));
}

TEST(Route, RepeatedPointsAndReversalsAreHarmless) {
  const std::vector<Vec3> points{{0, 0, 0}, {0, 0, 0}, {4, 0, 0}, {4, 0, 0}, {0, 0, 0}};
  for (const bool curved : {false, true}) {
    const Route route(points, {.curved = curved});
    EXPECT_NEAR(route.length(), 8, 1e-6);
    EXPECT_TRUE(near(route.at(4), {4, 0, 0}, 1e-3));
    EXPECT_TRUE(near(route.at(7), {1, 0, 0}, 1e-3));
  }
  const std::vector<Vec3> one_place{{1, 2, 3}, {1, 2, 3}};
  EXPECT_TRUE(near(Route(one_place, {.curved = true, .closed = true}).at(5), {1, 2, 3}));
}

TEST(StateHash, NoticesEveryBitAndTheOrder) {
  const auto hash_of = [](double first, double second) {
    StateHash hash;
    hash.add(first, second);
    return hash.value();
  };
  for (unsigned bit = 0; bit < 64; ++bit) {
    const auto flipped = std::bit_cast<double>(std::bit_cast<std::uint64_t>(1.5) ^ (1ULL << bit));
    EXPECT_NE(hash_of(flipped, 2), hash_of(1.5, 2));
  }
  EXPECT_NE(hash_of(1, 2), hash_of(2, 1));
}

}  // namespace
}  // namespace camrig::test
