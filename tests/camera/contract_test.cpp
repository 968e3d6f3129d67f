// What every rig must do. It runs over the catalogue, so a new rig is tested with no change here.
#include "camera/contract.h"

namespace camrig::test {
namespace {

std::vector<Pose> at_30_hz(std::vector<Pose> poses) {
  std::erase_if(poses, [](const Pose& pose) {
    return pose.time < -1e-9 || std::abs(std::remainder(pose.time * 30, 1)) > 1e-6;
  });
  return poses;
}

TEST_P(Contract, ItsTableIsCompleteAndItsDefaultsAreValuesThatItAccepts) {
  EXPECT_FALSE(type().kind.summary.empty());
  for (const ParamSpec& spec : type().kind.table) {
    EXPECT_EQ(find_spec(type().kind.table, spec.name), &spec) << spec.name << " is listed twice";
    EXPECT_FALSE(spec.help.empty()) << spec.name;
    EXPECT_TRUE(spec.usual.min >= spec.range.min && spec.usual.max <= spec.range.max) << spec.name;
    EXPECT_TRUE(spec.fallback.is_null() || to_canonical(spec, spec.fallback, Frame())) << spec.name;
  }
}

TEST_P(Contract, PosesAreFiniteWithUnitQuaternionsThatKeepTheirSign) {
  for_each_take([](RandomTake& take) { expect_well_formed(film(take)); });
}

TEST_P(Contract, PosesStayWellFormedAtTheEndsOfEveryRange) {
  for_each_take([](RandomTake& take) {
    Studio studio;
    take.stage(studio);
    std::vector<Pose> poses = studio.run_to(take.foresight() + 0.2);
    studio.drive([&](Seconds) {
      const auto total = [&] { return take.between(-1e9, 1e9); };
      return InputState{0, {total(), total()}, total(), total(), {total(), total()}, {1, -1, 1}};
    });
    for (int change = 1; change <= 10; ++change) {
      // It may contradict what an earlier change left, and is then rightly refused.
      static_cast<void>(studio.apply(SetCamera{.name = "cam", .params = take.draw_params(true)}));
      std::ranges::copy(studio.run_to(take.foresight() + 0.2 + (0.1 * change)),
                        std::back_inserter(poses));
    }
    expect_well_formed(poses);
  });
}

// Limits are found by the catalogue's naming convention: `min_X` and `max_X`.
TEST_P(Contract, LimitsHold) {
  for_each_take([](RandomTake& take) {
    take.params["target"] = "hero";
    take.params.erase("pivot");
    take.params.erase("relative");
    take.params.erase("max_speed");
    // The limits are on the rig's own view, and these turn the picture away from that.
    std::erase_if(take.params, [](const auto& param) {
      return param.first.starts_with("aim.") || param.first.starts_with("shake.");
    });
    Studio studio;
    take.stage(studio);
    studio.target(standing());
    studio.drive([](Seconds t) {
      return InputState{.look_degrees = {400 * std::sin(2 * t), 300 * std::sin(3 * t)},
                        .zoom = 9 * std::sin(4 * t)};
    });
    const auto bound = [&](const std::string& key, double otherwise) {
      const ParamSpec* spec = find_spec(type().kind.table, key);
      const Value fallback = spec != nullptr ? spec->fallback : Value();
      const Value limit = take.params.contains(key) ? take.params[key] : fallback;
      return limit.is_null() ? otherwise : *limit.as<double>();
    };
    const bool zooms =
        bound("lens.subject_size", 0) > 0 &&
        (take.params.contains("lens.subject_size") || !take.params.contains("lens.fov"));
    const auto expect_within = [&](const std::string& name, double value, double turn) {
      const double min = bound("min_" + name, -1e9);
      const double max = bound("max_" + name, 1e9);
      const double middle = (min + max) / 2;
      const double off = turn > 0 ? std::remainder(value - middle, turn) : value - middle;
      ASSERT_LE(std::abs(off), ((max - min) / 2) + 1e-4) << name << " is " << value;
    };
    for (const Pose& pose : studio.run_to(kTakeLength)) {
      const Degrees yaw = yaw_degrees(pose.orientation * turn_about(kUp, 90)) - 90;
      expect_within("yaw", yaw, 360);
      expect_within("azimuth", yaw, 360);
      expect_within("pitch", pitch_degrees(pose.orientation), 0);
      expect_within("elevation", -pitch_degrees(pose.orientation), 0);
      expect_within("distance", glm::length(pose.position), 0);
      if (take.rig() == "keyframes" || type().directs) {
        continue;  // Its keys, or its shots, set the lens.
      }
      const Degrees last_fov = studio.pose().fov_degrees;
      ASSERT_GE(pose.fov_degrees, zooms ? bound("lens.min_fov", 0) : last_fov - 1e-12);
      ASSERT_LE(pose.fov_degrees, zooms ? bound("lens.max_fov", 0) : last_fov + 1e-12);
    }
  });
}

TEST_P(Contract, ThePathIsTheSameAt30And60And240Hz) {
  for_each_take([](RandomTake& take) {
    // The feed is the same 30 Hz one for all, so that only the tick rate differs.
    const auto film_at = [&](std::uint32_t rate) {
      Studio studio(rate);
      take.stage(studio);
      studio.stop_feeding();
      for (int sample = 0; sample <= 30 * (kTakeLength + 1); ++sample) {
        const Placed placed = take.hero(sample / 30.0);
        const FeedTargets feed{.updates = {{"hero", placed.position, placed.orientation}}};
        EXPECT_TRUE(studio.room().apply({.action = feed, .time = sample / 30.0}));
      }
      return at_30_hz(studio.run_to(kTakeLength));
    };
    const std::vector<Pose> finest = film_at(240);
    // Near the vertical, a level view of an off-centre subject magnifies any difference.
    const bool steep =
        take.aims() && peak(finest, [](const Pose& pose) {
                         return std::abs(pitch_degrees(pose.orientation)) + (pose.fov_degrees / 2);
                       }) > 85;
    expect_same_take(film_at(60), finest, {}, 0.05, steep ? 3 : 0.5);
    expect_same_take(film_at(30), finest, {}, 0.1, steep ? 6 : 1);
  });
}

TEST_P(Contract, TheShotIsTheSameWhereverInTheWorldTheSceneIs) {
  for_each_take([](RandomTake& take) {
    const Vec3 origin{3e6, -2e4, -7e6};
    expect_same_take(film(take, 60, origin), film(take), origin, 1e-4, 1e-3);
  });
}

TEST_P(Contract, TheShotIsTheSameInEachOfTheFiveFrames) {
  for_each_take([](RandomTake& take) {
    const std::vector<Pose> expected = film(take);
    for (const Frame frame : Frame::all()) {
      expect_same_take(film(take, 60, {}, frame), expected, {}, 1e-9, 1e-7);
    }
  });
}

// Steps of a continuous path shrink with the tick, and a jump does not.
TEST_P(Contract, NothingJumpsWithoutACutWhenParametersTargetOrRigChange) {
  for_each_take([](RandomTake& take) {
    Params change = take.draw_params();
    RandomTake next(
        rig_catalogue()[static_cast<std::size_t>(take.between(0, 1e3)) % rig_catalogue().size()],
        7);
    SCOPED_TRACE("then " + next.rig());
    next.params["target"] = "post";
    next.params["foresight"] = take.foresight();
    const auto steps_at = [&](std::uint32_t rate) {
      Studio studio(rate);
      take.stage(studio);
      std::vector<Pose> poses = studio.run_to(take.foresight() + 0.5);
      static_cast<void>(studio.apply(SetCamera{.name = "cam", .params = change}));
      std::ranges::copy(studio.run_to(take.foresight() + 1), std::back_inserter(poses));
      static_cast<void>(studio.apply(SetCamera{"cam", next.rig(), next.params}));
      std::ranges::copy(studio.run_to(take.foresight() + 1.5), std::back_inserter(poses));
      return largest_steps(poses);
    };
    const Vec2 coarse = steps_at(60);
    const Vec2 fine = steps_at(480);
    EXPECT_LE(fine.x, (coarse.x / 4) + 1e-9);
    EXPECT_LE(fine.y, (coarse.y / 4) + 1e-9);
  });
}

TEST_P(Contract, ALostTargetHoldsThePoseAndIsPickedUpWithOneCut) {
  for_each_take([](RandomTake& take) {
    take.params["target"] = "hero";
    Studio studio;
    take.stage(studio);
    studio.run_to(1);
    studio.stop_feeding();
    studio.must(RemoveTarget{"hero"});
    EXPECT_EQ(studio.pose_at(take.foresight() + 1.1).status, PoseStatus::Tracking)
        << "the playhead is not there yet";
    const Pose held = studio.pose_at(take.foresight() + 1.2);
    EXPECT_EQ(held.status, PoseStatus::TargetLost);
    EXPECT_EQ(studio.pose_at(take.foresight() + 2).position, held.position);
    EXPECT_EQ(studio.pose().orientation, held.orientation);
    EXPECT_EQ(speed_of(studio.pose()), 0);

    studio.target(standing({500, 0, 0}));
    expect_well_formed(studio.run_to((2 * take.foresight()) + 2.5));
    EXPECT_EQ(studio.pose().status, PoseStatus::Tracking);
    EXPECT_EQ(studio.pose().cut, held.cut + 1);
  });
}

TEST_P(Contract, ASecondRunHasTheSameHashAtEveryTickAndAnotherSceneDoesNot) {
  for_each_take([](RandomTake& take) {
    Studio first;
    Studio second;
    Studio shifted;
    take.stage(first);
    take.stage(second);
    take.stage(shifted, {1e-6, 0, 0});
    for (int tick = 0; tick < 60; ++tick) {
      first.tick();
      second.tick();
      shifted.tick();
      ASSERT_EQ(first.room().state_hash(), second.room().state_hash());
      ASSERT_NE(first.room().state_hash(), shifted.room().state_hash());
    }
  });
}

TEST_P(Contract, ACheckpointHoldsAllItsState) {
  for_each_take([](RandomTake& take) {
    const SetCamera change{.name = "cam", .params = take.draw_params()};
    Studio unbroken;
    Studio reloaded;
    take.stage(unbroken);
    take.stage(reloaded);
    for (int tick = 1; tick <= 90; ++tick) {
      if (tick == 50) {
        ASSERT_EQ(unbroken.apply(change).has_value(), reloaded.apply(change).has_value());
      }
      unbroken.tick();
      reloaded.tick();
      ASSERT_EQ(reloaded.room().state_hash(), unbroken.room().state_hash()) << "tick " << tick;
      if (tick % 20 == 1) {
        reloaded.reload();
      }
    }
    EXPECT_TRUE(reloaded.room().save_cameras() == unbroken.room().save_cameras());
  });
}

INSTANTIATE_TEST_SUITE_P(Catalogue, Contract, every_rig(), name_of_rig);

}  // namespace
}  // namespace camrig::test
