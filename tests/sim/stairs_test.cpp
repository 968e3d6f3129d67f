// Subjects with no `pivot`, whose point of interest is at their feet.
#include "sim/film_set.h"

namespace camrig::test {
namespace {

constexpr int kStairCount = 24;
constexpr Metres kRiser = 0.18;
constexpr Metres kTread = 0.3;

// From a landing behind the origin, down towards -Z.
std::vector<Box> flight_of_stairs() {
  std::vector<Box> boxes{{{-20, 0, 0}, {20, kStairCount * kRiser, 20}}};
  for (int step = 1; step < kStairCount; ++step) {
    boxes.push_back(
        {{-20, 0, -step * kTread}, {20, (kStairCount - step) * kRiser, (1 - step) * kTread}});
  }
  return boxes;
}

// The feet drop from tread to tread.
Placed going_downstairs(Seconds time) {
  const Metres z = 2 - (1.5 * time);
  const double steps = std::clamp(std::ceil(-z / kTread), 0.0, double{kStairCount});
  return {{0, (kStairCount - steps) * kRiser, z}};
}

TEST(Feet, ADefaultChaseKeepsItsDistanceGoingDownstairs) {
  for (const double foresight : {0, 1}) {
    FilmSet set(flight_of_stairs());
    set.hero(going_downstairs);
    set.camera("chase", {{"foresight", foresight}});
    const std::vector<Pose> take = set.run_to(9);
    const Audit found = set.judge(take);
    EXPECT_TRUE(is_clear(found));
    EXPECT_EQ(found.cuts, 0);
    EXPECT_EQ(found.hidden, 0);
    Metres nearest = 100;
    for (const Pose& pose : take) {
      const Vec3 chest = going_downstairs(pose.time).position + kChest;
      nearest = std::min(nearest, glm::distance(pose.position, chest));
    }
    EXPECT_GT(nearest, 2.5) << "with foresight " << foresight;
  }
}

TEST(Feet, AKerbBehindThemDoesNotBringTheCameraIn) {
  FilmSet set({{{-50, 0, 0.6}, {50, 0.6, 0.8}}});
  set.camera("chase", {{"avoid.max_slide", 0}, {"avoid.max_rise", 0}});
  EXPECT_TRUE(near(set.pose_at(1).position, {0, 2, 6}));
}

TEST(Feet, ASubjectUnderATableIsFilmedFromUnderIt) {
  FilmSet set({{{-50, 1, -50}, {50, 1.1, 50}}});
  set.camera("chase", {{"height", 0.5}});
  EXPECT_TRUE(near(set.pose_at(1).position, {0, 0.5, 6}));
}

TEST(Feet, ATinySubjectIsNotTakenToShowOverAWallThatHidesIt) {
  FilmSet set({{{-50, 0, 0.6}, {50, 0.8, 0.65}}});
  set.camera("chase",
             {{"distance", 1.2}, {"height", 1}, {"avoid.max_slide", 0}, {"avoid.max_rise", 0}});
  EXPECT_LT(set.pose_at(1).position.z, 0.6);
}

TEST(Feet, AJumpDoesNotJoltACameraThatAWallHasBroughtIn) {
  // Twice as high as the chest, so the floor goes out of reach and comes back.
  constexpr double kTakeOff = 7.5;
  FilmSet set({FilmSet::wall_from(4)});
  set.hero([](Seconds time) {
    const Seconds flown = time - 1;
    return Placed{{0, std::max((kTakeOff - (4.9 * flown)) * flown, 0.0), 0}};
  });
  set.camera("chase", {});
  const Audit found = set.judge(set.run_to(4));
  EXPECT_TRUE(is_clear(found));
  EXPECT_LT(found.peak_speed, kTakeOff);
  EXPECT_LT(found.peak_acceleration, 60);
}

}  // namespace
}  // namespace camrig::test
