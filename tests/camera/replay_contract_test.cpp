// What every rig must do in an instant replay. It runs over the catalogue.
#include "camera/contract.h"
#include "camera/edit.h"

namespace camrig::test {
namespace {

class ReplayContract : public Contract {
 protected:
  static constexpr Seconds kCueAt = 3;

  // Nobody's hand is on the camera.
  static void stage_untouched(RandomTake& take, Studio& studio) {
    take.stage(studio);
    studio.drive([](Seconds) { return InputState{}; });
  }

  // A replay sees the camera that it watches only if that replays too.
  static void cue_both(Studio& studio, SetPlayhead cue) {
    studio.cue(cue);
    if (!studio.room().cameras().find("cam")->watched_camera().empty()) {
      cue.camera = "other";
      studio.cue(cue);
    }
  }

  // These go on by the viewer's clock, whatever the action does.
  static bool has_own_move(const RandomTake& take) {
    return type().circles || type().poses_bone ||
           (take.rig() == "rail" && take.params.contains("speed"));
  }

  // A second of the action, one pose for each `kStride` of it.
  static std::vector<Pose> replayed(RandomTake& take, double speed) {
    constexpr Seconds kStride = 1.0 / 30;
    Studio studio;
    stage_untouched(take, studio);
    studio.run_to(kCueAt);
    cue_both(studio, {.time = 0.5, .speed = speed});
    std::vector<Pose> poses = studio.run_for((1 / speed) + (1.0 / 60));
    std::erase_if(poses, [&](const Pose& pose) {
      return std::abs(std::remainder(pose.time, kStride)) > 1e-6;
    });
    return poses;
  }

  static SetPlayhead any_cue(RandomTake& take) {
    const std::array speeds{0.0, 1e-9, 0.3, 1.0, 2.5, 64.0, -0.2, -1.0, -64.0};
    SetPlayhead cue{.speed = speeds.at(static_cast<std::size_t>(take.between(0, speeds.size())))};
    if (take.chance(0.4)) {
      cue.back = take.between(0, 1.5);
    }
    if (take.chance(0.3)) {
      cue.duration = take.between(0.01, 0.3);
    }
    return cue;
  }
};

TEST_P(ReplayContract, AtFullSpeedItIsTheShotThatALongerDelayGives) {
  for_each_take([](RandomTake& take) {
    Studio replaying;
    Studio delayed;
    for (Studio* studio : {&replaying, &delayed}) {
      take.stage(*studio);
      studio->run_to(2);
    }
    cue_both(replaying, {.back = 1});
    delayed.set({{"delay", 1.1}});
    expect_same_take(replaying.run_for(1), delayed.run_for(1), {}, 1e-6, 1e-3);
  });
}

TEST_P(ReplayContract, SlowedOrHurriedItIsTheSameShot) {
  for_each_take([](RandomTake& take) {
    if (has_own_move(take)) {
      return;
    }
    const std::vector<Pose> expected = replayed(take, 1);
    // Near the vertical, a level view of an off-centre subject magnifies any difference.
    const bool steep =
        take.aims() && peak(expected, [](const Pose& pose) {
                         return std::abs(pitch_degrees(pose.orientation)) + (pose.fov_degrees / 2);
                       }) > 85;
    for (const double speed : {0.4, 2.0}) {
      SCOPED_TRACE(fmt::format("at speed {}", speed));
      expect_same_take(replayed(take, speed), expected, {}, 0.15, steep ? 6 : 1);
    }
  });
}

TEST_P(ReplayContract, AFreezeIsAStillPicture) {
  for_each_take([](RandomTake& take) {
    if (has_own_move(take)) {
      return;
    }
    Studio studio;
    stage_untouched(take, studio);
    const Pose live = studio.pose_at(2);
    cue_both(studio, {.speed = 0});
    const std::vector<Pose> frozen = studio.run_for(1);
    expect_same_take(frozen, std::vector(frozen.size(), live), {}, 1e-6, 1e-3);
    EXPECT_EQ(frozen.back().time, live.time);
    EXPECT_EQ(frozen.back().cut, live.cut);
  });
}

// Steps of a continuous path shrink with the tick, and a jump does not.
TEST_P(ReplayContract, NoChangeOfSpeedJumpsOrCutsAndNorDoesCatchingUp) {
  for_each_take([](RandomTake& take) {
    const auto steps_at = [&](std::uint32_t rate) {
      Studio studio(rate);
      take.stage(studio);
      studio.run_to(take.foresight() + 0.6);
      std::vector<Pose> poses{studio.pose()};
      for (const double speed : {0.5, 0.0, -1.0, 0.0, 3.0, 3.0, 3.0}) {
        cue_both(studio, {.speed = speed});
        extend(poses, studio.run_for(0.15));
      }
      EXPECT_FALSE(poses.back().replay);
      return largest_steps(poses);
    };
    const Vec2 coarse = steps_at(60);
    const Vec2 fine = steps_at(360);
    EXPECT_LE(fine.x, (coarse.x / 3) + 1e-9);
    EXPECT_LE(fine.y, (coarse.y / 3) + 1e-9);
  });
}

TEST_P(ReplayContract, AnyCuesGiveWellFormedPosesAndACheckpointHoldsTheirState) {
  for_each_take([](RandomTake& take) {
    const RoomSettings short_history{.history = 1.5};
    Studio unbroken(short_history);
    Studio reloaded(short_history);
    take.stage(unbroken);
    take.stage(reloaded);
    std::vector<Pose> poses;
    for (int tick = 1; tick <= 180; ++tick) {
      if (tick % 10 == 0) {
        const SetPlayhead cue = any_cue(take);
        unbroken.cue(cue);
        reloaded.cue(cue);
      }
      if (tick % 15 == 0) {
        reloaded.reload();
      }
      extend(poses, unbroken.run_to((tick - 1) / 60.0));
      reloaded.tick();
      ASSERT_EQ(reloaded.room().state_hash(), unbroken.room().state_hash()) << "tick " << tick;
    }
    expect_well_formed(poses);
    EXPECT_TRUE(reloaded.room().save_cameras() == unbroken.room().save_cameras());
  });
}

INSTANTIATE_TEST_SUITE_P(Catalogue, ReplayContract, every_rig(), name_of_rig);

}  // namespace
}  // namespace camrig::test
