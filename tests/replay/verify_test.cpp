#include "replay/verify.h"

#include <cmath>

#include <gmock/gmock.h>

#include "replay/log_parts.h"

namespace camrig {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class DoctoredLog : public testing::Test {
 protected:
  [[nodiscard]] std::string error() const { return error_of(verify_bytes(log.write())); }

  LogParts log = LogParts::of_shoot(60);
};

void nudge_tv(v1::Frame& frame) {
  v1::Pose& pose = *frame.mutable_poses(1);
  pose.set_position(1, std::nextafter(pose.position(1), 1e9));
}

TEST_F(DoctoredLog, VerifiesWhenNothingWasChanged) {
  const auto verified = verify_bytes(log.write());
  ASSERT_TRUE(verified) << error_of(verified);
  EXPECT_THAT(to_report(*verified),
              AllOf(StartsWith("Room 'main' verified bit for bit: 60 ticks (6.0 s), 63 commands"),
                    Not(HasSubstr("\n"))));
}

TEST_F(DoctoredLog, OneBitOfAPoseIsATrueFaultAtTheFirstTickThatDiffers) {
  log.edit_poses(30, nudge_tv);
  log.edit_poses(35, nudge_tv);
  EXPECT_THAT(error(), AllOf(StartsWith("tick 30 differs: camera 'tv' has position ["),
                             EndsWith("a true fault.")));
}

TEST_F(DoctoredLog, TheSignOfAZeroCounts) {
  log.edit_poses(2, [](v1::Frame& frame) {
    v1::Pose& pose = *frame.mutable_poses(0);
    ASSERT_EQ(pose.velocity(1), 0);
    pose.set_velocity(1, -pose.velocity(1));
  });
  EXPECT_THAT(error(), StartsWith("tick 2 differs: camera 'close' has velocity ["));
}

TEST_F(DoctoredLog, AFieldThatIsAbsentIsNamed) {
  log.edit_poses(30, [](v1::Frame& frame) { frame.mutable_poses(0)->clear_source_time(); });
  EXPECT_THAT(error(), HasSubstr("camera 'close' has source_time absent in the log"));
}

TEST_F(DoctoredLog, AMissingPoseIsNamed) {
  log.edit_poses(31, [](v1::Frame& frame) { frame.mutable_poses()->DeleteSubrange(1, 1); });
  EXPECT_THAT(error(), StartsWith("tick 31 differs: camera 'tv' has no pose in the log and has"));
  log.edit_poses(30, [](v1::Frame& frame) { frame.mutable_poses()->DeleteSubrange(0, 1); });
  EXPECT_THAT(error(), StartsWith("tick 30 differs: camera 'close' has no pose in the log"));
}

TEST_F(DoctoredLog, AnExtraPoseIsNamed) {
  log.edit_poses(31, [](v1::Frame& frame) { frame.add_poses()->set_camera("wide"); });
  EXPECT_THAT(error(), StartsWith("tick 31 differs: camera 'wide' has a pose in the log and none"));
  log.edit_poses(30, [](v1::Frame& frame) { frame.mutable_poses(0)->set_camera("aerial"); });
  EXPECT_THAT(error(), StartsWith("tick 30 differs: camera 'aerial' has a pose in the log"));
}

TEST_F(DoctoredLog, AChangedStateHashIsCaught) {
  log.edit_tick(17, [](v1::LogTick& tick) { tick.set_state_hash(tick.state_hash() ^ 1U); });
  EXPECT_THAT(error(), StartsWith("tick 17 differs: the poses agree, but the state hash is"));
}

void lift_hero(v1::LogTick& tick) {
  tick.mutable_commands(0)->mutable_targets()->mutable_updates(0)->set_position(1, 0.001);
}

TEST_F(DoctoredLog, AChangedSampleIsCaughtAtTheTickThatAppliedIt) {
  log.edit_tick(20, lift_hero);
  EXPECT_THAT(error(), StartsWith("tick 20 differs: "));
}

// Only a seek or a playback reads these, so nothing else would show that they are wrong.
TEST_F(DoctoredLog, AMovedTargetThatNoMoverPutThereIsCaught) {
  log.edit_tick(17, [](v1::LogTick& tick) { tick.add_moved()->set_name("hero"); });
  EXPECT_THAT(error(), StartsWith("tick 17 differs: the poses agree, but the log has the movers'"));
}

TEST_F(DoctoredLog, AHistoryThatTheRoomDidNotKeepIsCaught) {
  log.edit_tick(17, [](v1::LogTick& tick) { tick.set_history(0.5); });
  EXPECT_THAT(error(), HasSubstr("0.5 s of history in the log and 4 s now"));
}

TEST_F(DoctoredLog, ALogWithoutPosesIsSmallerAndVerifiesByItsHashes) {
  const std::size_t with_poses = log.write().size();
  log = LogParts::of_shoot(60, {.with_poses = false});
  EXPECT_LT(log.write().size(), with_poses);
  EXPECT_THAT(to_report(verify_bytes(log.write()).value()),
              AllOf(HasSubstr("60 ticks"), HasSubstr("poses (by their hashes)")));
  log.edit_tick(20, lift_hero);
  EXPECT_THAT(error(), StartsWith("tick 20 differs: the state hash is"));
}

TEST_F(DoctoredLog, ACheckpointThatIsNotTheRoomsStateIsCaught) {
  log.edit_checkpoint(50, [](v1::LogCheckpoint& checkpoint) {
    Room other({});
    ASSERT_TRUE(other.apply({SetCamera{"tv", "chase", {{"target", "villain"}}}}));
    checkpoint.set_cameras(other.save_cameras());
  });
  EXPECT_THAT(error(), StartsWith("tick 50 differs: the poses agree, but camera 'tv' has another"));
  log.edit_checkpoint(50, [](auto& checkpoint) { checkpoint.set_world(Room({}).save_world()); });
  EXPECT_THAT(error(), HasSubstr("the checkpoint has other targets"));
}

TEST_F(DoctoredLog, ACommandThatIsNowRefusedIsNamedWithTheReason) {
  log.edit_tick(12, [](v1::LogTick& tick) {
    v1::LogCommand& added = *tick.add_commands();
    added.set_frame("gltf");
    added.mutable_set_camera()->set_name("blimp");
    added.mutable_set_camera()->set_rig("zeppelin");
  });
  EXPECT_THAT(error(), AllOf(StartsWith("tick 12 differs: command 2 (set_camera) was accepted"),
                             HasSubstr("'zeppelin'")));
  log.edit_tick(12, [](v1::LogTick& tick) { tick.mutable_commands(1)->clear_body(); });
  EXPECT_THAT(error(), StartsWith("tick 12 differs: command 2 (unknown)"));
}

TEST_F(DoctoredLog, TicksThatDoNotRiseOrAreAbsurdAreDamage) {
  log.edit_tick(11, [](v1::LogTick& tick) { tick.set_tick(~Tick{0}); });
  EXPECT_THAT(error(), HasSubstr("is out of order; it verifies up to tick 10"));
  log.edit_tick(9, [](v1::LogTick& tick) { tick.set_tick(8); });
  EXPECT_EQ(error(), "damaged: tick 8 is out of order; it verifies up to tick 8");
}

TEST_F(DoctoredLog, ANewerFormatOrAnImpossibleTickRateIsRefused) {
  log.header.set_tick_rate(0);
  EXPECT_THAT(error(), StartsWith("damaged: in its header"));
  log.header.set_format_version(2);
  EXPECT_THAT(error(), AllOf(HasSubstr("in log format 2"), HasSubstr("only up to format 1")));
}

TEST_F(DoctoredLog, AnotherBuildsLogIsToldFromATrueFaultAndFromDamage) {
  log.header.set_server_version("99.0.0");
  log.header.set_build("f00d");
  log.edit_checkpoint(50, [](auto& checkpoint) { checkpoint.set_world("of another layout"); });
  EXPECT_THAT(to_report(verify_bytes(log.write()).value()),
              AllOf(HasSubstr("60 ticks"), HasSubstr("another build (camrig 99.0.0, f00d)")));
  log.edit_poses(5, nudge_tv);
  EXPECT_THAT(error(), AllOf(StartsWith("tick 5 differs"), HasSubstr("whose rigs may differ"),
                             Not(HasSubstr("fault"))));
  log.edit_tick(55, [](v1::LogTick& tick) { tick.set_tick(1); });
  EXPECT_THAT(error(), StartsWith("damaged"));
}

TEST_F(DoctoredLog, ALevelThatTheLogDoesNotHoldIsNamed) {
  log.edit_tick(5, [](auto& tick) { tick.add_commands()->mutable_set_level()->set_level(0xabc); });
  EXPECT_THAT(error(), HasSubstr("does not hold level 0000000000000abc"));
}

TEST_F(DoctoredLog, TopicsAndFieldsFromALaterReleaseAreSkipped) {
  log.edit_poses(30, [](v1::Frame& frame) {
    v1::Pose::GetReflection()->MutableUnknownFields(frame.mutable_poses(0))->AddVarint(999, 1);
  });
  std::string bytes;
  mcap::Writer writer(sink_into(bytes), "a later camrig");
  mcap::ChannelId id = 0;
  for (const std::string_view topic : kLogTopicNames) {
    writer.add_channel({.id = ++id, .topic = std::string(topic)});
  }
  writer.add_channel({.id = ++id, .topic = "/camrig/later"});
  writer.add_message(id_of(LogTopic::Header), 0, log.header.SerializeAsString());
  for (const LogParts::Part& part : log.parts) {
    writer.add_message(id, part.tick, "\xff");
    writer.add_message(id_of(part.topic), part.tick, part.data);
  }
  ASSERT_TRUE(writer.finish());
  EXPECT_EQ(verify_bytes(bytes).value().ticks, 60U);
}

TEST(Verify, ALevelLargerThanTheQueueIsLogged) {
  Disk disk;
  {
    Recorder recorder = disk.recorder({}, 64 * limits::kKiB);
    Shoot shoot(recorder);
    shoot.run(1);
    shoot.apply(SetLevel());
    shoot.apply(fence(5000));
    shoot.run(3);
  }
  EXPECT_EQ(verify_bytes(disk.files().at(0)).value().ticks, 4U);
}

TEST(Verify, TheStateHashTellsLevelsAndObstaclesApart) {
  const auto hash_after = [](const Action& action) {
    Room room({});
    EXPECT_TRUE(room.apply({action}));
    room.step(0);
    return room.state_hash();
  };
  const auto ball = [](Metres radius) {
    return SetObstacle{{.name = "ball", .shape = Obstacle::Shape::Sphere, .radius = radius}};
  };
  EXPECT_NE(hash_after(fence(1, 1)), hash_after(fence(1, 2)));
  EXPECT_NE(hash_after(ball(1)), hash_after(ball(2)));
}

TEST(Verify, OtherFilesAreNotLogs) {
  EXPECT_EQ(error_of(verify_bytes("")), "not a replay log: it is empty");
  EXPECT_THAT(error_of(verify_bytes("time,x,y,z\n")),
              StartsWith("not a replay log: it starts with 'time,x,y'"));
  EXPECT_THAT(error_of(verify_bytes("\x1f\x8b\x08")), StartsWith("not a replay log: it is a gzip"));
  EXPECT_THAT(error_of(verify_bytes("\x89MCAP0\n\x01")),
              StartsWith("not a replay log: its line ends"));
  std::string bytes;
  mcap::Writer writer(sink_into(bytes), "a robot");
  writer.add_channel({.id = 1, .topic = "/lidar"});
  writer.add_message(1, 0, "points");
  ASSERT_TRUE(writer.finish());
  EXPECT_THAT(error_of(verify_bytes(bytes)), StartsWith("not a replay log: it is an MCAP file"));
}

}  // namespace
}  // namespace camrig
