#include "files/bake.h"

#include <cmath>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "files/bake_plan.h"
#include "files/pose_resampler.h"

namespace camrig {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// A camera fixed to its target, 10 m behind in Z, so that its path is the track itself.
std::string rigid_camera(std::string_view name, std::string_view more = "target = 'target'") {
  return fmt::format("[cameras.{}]\nrig = 'follow'\nsmoothing = 0\noffset = [0, 0, 10]\n{}\n", name,
                     more);
}

BakeJob job_of(const std::string& scene, std::string_view tracks) {
  return {.scene = parse_scene(scene, "s.toml").value(),
          .tracks = parse_tracks(tracks, "t.csv", {}).value()};
}

struct Filmed {
  std::string camera;
  Pose pose;
};

Result<std::vector<Filmed>> film(const BakeJob& job) {
  std::vector<Filmed> rows;
  const auto plan = plan_bake(job);
  CAMRIG_TRY(plan);
  CAMRIG_TRY(bake(job, *plan, [&](std::span<const BakedPose> poses, double /*progress*/) {
    for (const auto& [camera, pose] : poses) {
      rows.push_back({std::string(camera), pose});
    }
    return Result<>();
  }));
  return rows;
}

std::string refusal_of(const BakeJob& job) {
  const auto rows = film(job);
  return rows ? "" : rows.error().message;
}

TEST(Bake, CoversTheSpanOnTheTablesClockFromFirstSampleToLast) {
  const auto rows =
      film(job_of(rigid_camera("tv"), "time,x,y,z\n1700000000.1,0,0,0\n1700000002.3,22,0,0\n"))
          .value();
  ASSERT_EQ(rows.size(), 133U);
  for (std::size_t frame = 0; frame < rows.size(); ++frame) {
    const double elapsed = static_cast<double>(frame) / 60;
    EXPECT_NEAR(rows[frame].pose.time, 1700000000.1 + elapsed, 1e-6);
    EXPECT_NEAR(rows[frame].pose.position.x, 10 * elapsed, 1e-6);
  }
}

TEST(Bake, InterpolatesAcrossAGapLongerThanTheRoomsHistory) {
  BakeJob job =
      job_of(rigid_camera("tv"), "time,x,y,z\n0,0,0,0\n1,2,0,0\n400,800,0,0\n401,802,0,0\n");
  job.fps = 1;
  const auto rows = film(job).value();
  ASSERT_EQ(rows.size(), 402U);
  for (const auto& [camera, pose] : rows) {
    EXPECT_NEAR(pose.position.x, 2 * pose.time, 1e-6);
  }
}

TEST(Bake, AnyFrameRateLiesOnThePathUpToTheLastFrame) {
  for (const double fps : {24.0, 59.94, 240.0}) {
    BakeJob job = job_of(rigid_camera("tv"), "time,x,y,z\n0,0,0,0\n2,20,0,0\n");
    job.fps = fps;
    const auto rows = film(job).value();
    ASSERT_EQ(rows.size(), std::floor(2 * fps) + 1);
    for (std::size_t frame = 0; frame < rows.size(); ++frame) {
      EXPECT_NEAR(rows[frame].pose.position.x, 10 * static_cast<double>(frame) / fps, 1e-9);
    }
  }
}

TEST(Bake, ACameraStartsWithItsTargetAndHoldsWhenItEnds) {
  const auto rows =
      film(job_of(rigid_camera("tv", "target = 'late'"),
                  "time,id,x,y,z\n0,a,0,0,0\n3,a,0,0,0\n1,late,0,0,0\n2,late,6,0,0\n"))
          .value();
  EXPECT_EQ(rows.front().pose.time, 1);
  EXPECT_EQ(rows.back().pose.time, 3);
  EXPECT_NEAR(rows.back().pose.position.x, 6, 1e-9);
}

TEST(Bake, DelayAndForesightDoNotShiftOrShortenTheOutput) {
  const auto rows = film(job_of(rigid_camera("b", "target = 'target'\ndelay = 2") +
                                    rigid_camera("a", "target = 'target'\nforesight = 0.71"),
                                "time,x,y,z\n5,0,0,0\n6.1,11,0,0\n"))
                        .value();
  ASSERT_EQ(rows.size(), 2U * 67);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const double elapsed = std::floor(static_cast<double>(row) / 2) / 60;
    EXPECT_EQ(rows[row].camera, row % 2 == 0 ? "a" : "b");
    EXPECT_NEAR(rows[row].pose.time, 5 + elapsed, 1e-9);
    EXPECT_NEAR(rows[row].pose.position.x, 10 * elapsed, 1e-6) << row;
  }
}

TEST(Bake, ATeleportIsOneCutWithNoFrameBetween) {
  BakeJob job = job_of(rigid_camera("tv"),
                       "time,x,y,z,teleport\n0,0,0,0,\n1,0,0,0,\n1.5,900,0,0,1\n2,900,0,0,\n");
  job.fps = 250;
  const auto rows = film(job).value();
  for (const auto& [camera, pose] : rows) {
    EXPECT_EQ(pose.position.x, pose.time < 1.5 ? 0 : 900) << pose.time;
    EXPECT_EQ(pose.cut, rows.front().pose.cut + (pose.time < 1.5 ? 0 : 1));
  }
}

TEST(Bake, LookInputLandsAtItsOwnTimeWhateverTheForesight) {
  for (const double foresight : {0.0, 0.5}) {
    BakeJob job =
        job_of(fmt::format("[cameras.tv]\nrig = 'orbit'\ntarget = 'target'\nsmoothing = 0\n"
                           "distance = 10\nelevation = 0\nforesight = {}",
                           foresight),
               "time,x,y,z\n100,0,0,0\n103,0,0,0\n");
    job.inputs = parse_inputs("time,camera,yaw\n101,tv,0\n102,tv,90\n", "in.csv", {}).value();
    const auto rows = film(job).value();
    for (const auto& [camera, pose] : rows) {
      const double yaw = std::clamp(pose.time - 101, 0.0, 1.0) * kPi / 2;
      EXPECT_NEAR(pose.position.x, 10 * std::sin(yaw), 1e-6) << pose.time;
    }
  }
}

TEST(Bake, AJobThatCannotWorkIsRefusedWithItsCause) {
  const std::string_view two = "time,id,x,y,z\n0,ball,0,0,0\n1,hero,0,0,0\n";
  const std::string hero = rigid_camera("tv", "target = 'hero'");
  EXPECT_THAT(refusal_of(job_of("", two)), HasSubstr("no cameras"));
  EXPECT_THAT(refusal_of(job_of(rigid_camera("tv", "target = 'heor'"), two)),
              AllOf(HasSubstr("'heor'"), HasSubstr("'ball', 'hero'")));
  EXPECT_THAT(refusal_of(job_of(hero + "[targets.ball]\nposition = [0, 0, 0]", two)),
              HasSubstr("'ball' is in both"));
  EXPECT_THAT(refusal_of(job_of(hero, "time,id,x,y,z\n0,hero,0,0,0\n636000,hero,0,0,0\n")),
              HasSubstr("--time-unit"));

  BakeJob job = job_of(hero, two);
  job.duration = 0.5;
  EXPECT_THAT(refusal_of(job), HasSubstr("'tv' has no pose"));
  job.duration = 100000;
  job.fps = 10000;
  EXPECT_THAT(refusal_of(job), HasSubstr("--fps"));

  job = job_of(hero, two);
  job.inputs = parse_inputs("time,camera,yaw\n0,vt,0\n", "in.csv", {}).value();
  EXPECT_THAT(refusal_of(job), AllOf(HasSubstr("in.csv:2: "), HasSubstr("'vt'")));
  job.inputs = parse_inputs("time,camera,yaw\n50,tv,0\n", "in.csv", {}).value();
  EXPECT_THAT(refusal_of(job), HasSubstr("same clock"));
}

TEST(Bake, ARigFindsTheOnlyTargetButDoesNotGuessAmongSeveral) {
  const auto one = parse_tracks("time,id,x,y,z\n0,car,0,0,0\n", "t.csv", {}).value();
  const Scene scene = scene_of_rig("chase", {}, {}, one).value();
  EXPECT_EQ(std::get<SetCamera>(scene.actions.at(0)).params.at("target"), Value("car"));

  const auto two = parse_tracks("time,id,x,y,z\n0,a,0,0,0\n0,b,0,0,0\n", "t.csv", {}).value();
  EXPECT_THAT(scene_of_rig("chase", {}, {}, two).error().message,
              AllOf(HasSubstr("--set target="), HasSubstr("'a', 'b'")));
  EXPECT_THAT(scene_of_rig("chase", {{"delay", -1}}, {}, one).error().message, HasSubstr("delay"));
}

TEST(PoseResampler, BlendsRotationAndLensBetweenTicks) {
  PoseResampler poses;
  poses.add({.time = 1, .fov_degrees = 40});
  poses.add(
      {.time = 2, .orientation = Quat(std::cos(0.4), 0, std::sin(0.4), 0), .fov_degrees = 60});
  EXPECT_FALSE(poses.at(0.9));
  const Pose pose = poses.at(1.25).value();
  EXPECT_NEAR(pose.orientation.y, std::sin(0.1), 1e-12);
  EXPECT_EQ(pose.fov_degrees, 45);
}

}  // namespace
}  // namespace camrig
