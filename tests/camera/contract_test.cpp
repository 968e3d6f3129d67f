// What every rig must do. It runs over the catalogue, so a new rig is tested with no change here.
#include "camera/random_take.h"
#include "support/effort.h"

namespace camrig::test {
namespace {

constexpr unsigned kSeeds = kSampleOnly ? 4 : 12;
constexpr Seconds kTakeLength = 3;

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

void expect_well_formed(const std::vector<Pose>& poses) {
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

void expect_same_take(const std::vector<Pose>& actual, const std::vector<Pose>& expected,
                      const Vec3& origin, Metres metres, Degrees degrees) {
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    ASSERT_TRUE(near(actual[i].position - origin, expected[i].position, metres)) << "pose " << i;
    ASSERT_TRUE(near(actual[i].orientation, expected[i].orientation, degrees)) << "pose " << i;
  }
}

std::vector<Pose> at_30_hz(std::vector<Pose> poses) {
  std::erase_if(poses, [](const Pose& pose) {
    return pose.time < -1e-9 || std::abs(std::remainder(pose.time * 30, 1)) > 1e-6;
  });
  return poses;
}

// The largest step from one pose to the next: metres, and radians.
Vec2 largest_steps(const std::vector<Pose>& poses) {
  Vec2 most{};
  for (std::size_t i = 1; i < poses.size(); ++i) {
    EXPECT_EQ(poses[i].cut, poses[i - 1].cut) << "at " << poses[i].time << " s";
    most =
        glm::max(most, {glm::distance(poses[i].position, poses[i - 1].position),
                        to_radians(angle_between(poses[i].orientation, poses[i - 1].orientation))});
  }
  return most;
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

INSTANTIATE_TEST_SUITE_P(Catalogue, Contract,
                         testing::Range<std::size_t>(0, rig_catalogue().size()),
                         [](const auto& test) {
                           return std::string(rig_catalogue()[test.param].kind.name);
                         });

}  // namespace
}  // namespace camrig::test
