// What every rig must do in a level. It runs over the catalogue, as the contract suite does.
#include "camera/random_take.h"
#include "sim/film_set.h"
#include "support/effort.h"

namespace camrig::test {
namespace {

class LevelContract : public testing::TestWithParam<std::size_t> {
 protected:
  static constexpr unsigned kSeeds = kSampleOnly ? 2 : 8;
  static constexpr Seconds kLength = kSampleOnly ? 1.5 : 3;

  static const RigType& type() { return rig_catalogue()[GetParam()]; }

  // Blocks of all sizes, right across the hero's path: it goes through them, and sinks into them.
  static Mesh rubble(unsigned seed) {
    Dice dice(seed);
    std::vector<Box> blocks{{{-60, -3, -60}, {60, -2.5, 60}}};
    for (int x = -3; x <= 3; ++x) {
      for (int z = -5; z <= 3; ++z) {
        const Vec3 low{(6 * x) + dice.between(0, 1), -2.5, (6 * z) + dice.between(0, 1)};
        blocks.push_back(
            {low, low + Vec3{dice.between(0.1, 3), dice.between(1, 12), dice.between(0.1, 3)}});
      }
    }
    return mesh_of(blocks);
  }

  // The body is small enough for the gaps, with any lens.
  static RandomTake take_for(unsigned seed) {
    RandomTake take(type(), seed);
    take.params.erase("avoid.enabled");
    take.params.erase("avoid.clearance");
    if (!type().poses_bone) {
      take.params["lens.near"] = kBulk.near;
    }
    take.params["lens.aspect"] = kBulk.aspect;
    return take;
  }

  static constexpr Bulk kBulk{.near = 0.05};
};

TEST_P(LevelContract, PosesKeepTheirClearanceThroughChangesAndNoStepCrossesATriangle) {
  if (type().poses_bone) {
    GTEST_SKIP() << "a bone stays on its body";
  }
  for (unsigned seed = 1; seed <= kSeeds; ++seed) {
    const RandomTake take = take_for(seed);
    const Mesh mesh = rubble(seed);
    Studio studio;
    studio.must(level_of(mesh));
    take.stage(studio);
    std::vector<Pose> poses = studio.run_to(kLength / 2);
    // It may contradict what is set, and is then rightly refused.
    static_cast<void>(studio.apply(SetCamera{.name = "cam", .params = take_for(seed + 6).params}));
    append(poses, studio.run_to(kLength));
    const auto hero_at = [&](Seconds time) { return take.hero(time).position; };
    ASSERT_TRUE(is_clear(audit(Geometry(mesh), poses, hero_at, kBulk))) << "seed " << seed;
  }
}

TEST_P(LevelContract, PosesKeepTheirClearanceAtEverySpeedOfAReplay) {
  if (type().poses_bone) {
    GTEST_SKIP() << "a bone stays on its body";
  }
  for (unsigned seed = 1; seed <= kSeeds / 2; ++seed) {
    const RandomTake take = take_for(seed);
    const Mesh mesh = rubble(seed);
    Studio studio;
    studio.must(level_of(mesh));
    take.stage(studio);
    studio.run_to(kLength);
    studio.cue({.back = kLength / 2});
    std::vector<Pose> poses;
    for (const double speed : {0.25, 0.0, -1.0, 4.0}) {
      studio.cue({.speed = speed});
      append(poses, studio.run_for(kLength / 6));
    }
    const auto hero_at = [&](Seconds time) { return take.hero(time).position; };
    ASSERT_TRUE(is_clear(audit(Geometry(mesh), poses, hero_at, kBulk))) << "seed " << seed;
  }
}

TEST_P(LevelContract, PosesStayWellFormedAtTheEndsOfEveryRange) {
  for (unsigned seed = 1; seed <= kSeeds; ++seed) {
    RandomTake take(type(), seed);
    Studio studio;
    studio.must(level_of(rubble(seed)));
    take.stage(studio);
    std::vector<Pose> poses = studio.run_to(take.foresight() + 0.2);
    for (int change = 1; change <= 5; ++change) {
      static_cast<void>(studio.apply(SetCamera{.name = "cam", .params = take.draw_params(true)}));
      append(poses, studio.run_to(take.foresight() + 0.2 + (0.1 * change)));
    }
    ASSERT_FALSE(poses.empty());
    for (const Pose& pose : poses) {
      ASSERT_TRUE(std::isfinite(glm::length(pose.position) + speed_of(pose) + turn_rate_of(pose)))
          << "seed " << seed;
      ASSERT_NEAR(glm::length(pose.orientation), 1, 1e-9) << "seed " << seed;
    }
  }
}

TEST_P(LevelContract, ASecondRunHasTheSameHashAtEveryTickThoughReloadedFromCheckpoints) {
  for (unsigned seed = 1; seed <= kSeeds / 2; ++seed) {
    const RandomTake take = take_for(seed);
    std::array<Studio, 2> studios;
    for (Studio& studio : studios) {
      studio.must(level_of(rubble(seed)));
      take.stage(studio);
    }
    while (studios[0].next_time() < kLength) {
      studios[0].tick();
      studios[1].tick();
      ASSERT_EQ(studios[0].room().state_hash(), studios[1].room().state_hash()) << "seed " << seed;
      if (studios[1].room().tick() % 25 == 0) {
        studios[1].reload();
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Catalogue, LevelContract,
                         testing::Range<std::size_t>(0, rig_catalogue().size()),
                         [](const auto& test) {
                           return std::string(rig_catalogue()[test.param].kind.name);
                         });

}  // namespace
}  // namespace camrig::test
