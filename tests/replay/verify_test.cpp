#include "replay/verify.h"

#include <algorithm>
#include <cmath>
#include <random>

#include <gmock/gmock.h>

#include "replay/logs.h"
#include "support/effort.h"

namespace camrig {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class DoctoredLog : public testing::Test {
 protected:
  std::string error() { return error_of(verify_bytes(log.write())); }

  LogParts log{40};
};

TEST_F(DoctoredLog, VerifiesWhenNothingWasChanged) {
  const auto verified = verify_bytes(log.write());
  ASSERT_TRUE(verified) << error_of(verified);
  EXPECT_THAT(to_report(*verified),
              AllOf(StartsWith("Room 'main' verified bit for bit: 40 ticks (0.7 s), 42 commands"),
                    Not(HasSubstr("\n"))));
}

TEST_F(DoctoredLog, OneBitOfAPoseIsCaughtAtTheFirstTickThatDiffers) {
  for (const Tick tick : {30, 35}) {
    v1::Pose& pose = *log.tick(tick).mutable_poses(1);
    pose.set_position(1, std::nextafter(pose.position(1), 1e9));
  }
  EXPECT_THAT(error(), StartsWith("tick 30 differs: camera 'tv' has position ["));
}

TEST_F(DoctoredLog, TheSignOfAZeroCounts) {
  v1::Pose& pose = *log.tick(30).mutable_poses(1);
  ASSERT_EQ(pose.velocity(1), 0);
  pose.set_velocity(1, -pose.velocity(1));
  EXPECT_THAT(error(), StartsWith("tick 30 differs: camera 'tv' has velocity ["));
}

TEST_F(DoctoredLog, AFieldThatIsAbsentIsNamed) {
  log.tick(30).mutable_poses(0)->clear_source_time();
  EXPECT_THAT(error(), HasSubstr("camera 'close' has source_time absent in the log"));
}

TEST_F(DoctoredLog, AMissingPoseIsNamed) {
  log.tick(31).mutable_poses()->DeleteSubrange(1, 1);
  EXPECT_EQ(error(), "tick 31 differs: camera 'tv' has no pose in the log and has one now");
  log.tick(30).mutable_poses()->DeleteSubrange(0, 1);
  EXPECT_EQ(error(), "tick 30 differs: camera 'close' has no pose in the log and has one now");
}

TEST_F(DoctoredLog, AnExtraPoseIsNamed) {
  log.tick(31).add_poses()->set_camera("wide");
  EXPECT_EQ(error(), "tick 31 differs: camera 'wide' has a pose in the log and none now");
  log.tick(30).mutable_poses(0)->set_camera("aerial");
  EXPECT_EQ(error(), "tick 30 differs: camera 'aerial' has a pose in the log and none now");
}

TEST_F(DoctoredLog, AChangedStateHashIsCaught) {
  log.tick(17).set_state_hash(log.tick(17).state_hash() ^ 1U);
  EXPECT_THAT(error(), StartsWith("tick 17 differs: the poses agree, but the state hash is"));
}

TEST_F(DoctoredLog, AChangedSampleIsCaughtAtTheTickThatAppliedIt) {
  log.tick(20).mutable_commands(0)->mutable_targets()->mutable_updates(0)->set_position(1, 0.001);
  EXPECT_THAT(error(), StartsWith("tick 20 differs: "));
}

TEST_F(DoctoredLog, ACommandThatIsNowRefusedIsNamedWithTheReason) {
  v1::LogCommand& added = *log.tick(12).add_commands();
  added = log.tick(1).commands(0);
  added.mutable_set_camera()->set_rig("zeppelin");
  EXPECT_THAT(error(), AllOf(StartsWith("tick 12 differs: command 2 (set_camera) was accepted"),
                             HasSubstr("'zeppelin'")));
  added.clear_body();
  EXPECT_THAT(error(), StartsWith("tick 12 differs: command 2 (unknown)"));
}

TEST_F(DoctoredLog, TicksThatDoNotRiseOrAreAbsurdAreDamage) {
  log.tick(11).set_tick(~Tick{0});
  EXPECT_THAT(error(), HasSubstr("is out of order; it verifies up to tick 10"));
  log.tick(9).set_tick(8);
  EXPECT_EQ(error(), "damaged: tick 8 is out of order; it verifies up to tick 8");
}

TEST_F(DoctoredLog, ANewerFormatOrAnImpossibleTickRateIsRefused) {
  log.header.set_tick_rate(0);
  EXPECT_THAT(error(), StartsWith("damaged: in its header"));
  log.header.set_format_version(2);
  EXPECT_THAT(error(), AllOf(HasSubstr("in log format 2"), HasSubstr("only up to format 1")));
}

TEST_F(DoctoredLog, AnotherReleaseIsMentionedWhetherOrNotItVerifies) {
  log.header.set_server_version("99.0.0");
  EXPECT_THAT(to_report(verify_bytes(log.write()).value()), HasSubstr("from camrig 99.0.0"));
  log.tick(5).set_state_hash(0);
  EXPECT_THAT(error(), AllOf(StartsWith("tick 5 differs"), HasSubstr("from camrig 99.0.0")));
}

TEST_F(DoctoredLog, ALevelThatTheLogDoesNotHoldIsNamed) {
  log.tick(5).add_commands()->mutable_set_level()->set_level(0xabc);
  EXPECT_THAT(error_of(verify_bytes(log.write())),
              testing::HasSubstr("does not hold level 0000000000000abc"));
}

TEST(Verify, ALevelLargerThanTheQueueIsLogged) {
  Mesh mesh{.vertices = {{0, 50, 0}, {1, 50, 0}}};
  for (std::uint32_t at = 2; at < 5000; ++at) {
    mesh.vertices.emplace_back(at, 50, at % 2);
    mesh.triangles.push_back({at - 2, at - 1, at});
  }
  const SetLevel set{Level::build(mesh).value()};
  std::string bytes;
  {
    Recorder recorder = recorder_into(sink_into(bytes), 64 * limits::kKiB);
    Shoot shoot(recorder);
    shoot.apply(SetLevel());
    shoot.apply(set);
    shoot.run(3);
  }
  EXPECT_EQ(verify_bytes(bytes).value().ticks, 3U);
}

TEST(Verify, TheStateHashTellsLevelsAndObstaclesApart) {
  const auto hash_after = [](const Action& action) {
    Room room({});
    EXPECT_TRUE(room.apply({action}));
    room.step(0);
    return room.state_hash();
  };
  const auto level = [](double size) {
    return SetLevel{Level::build({{Vec3(0), kUp, kRight * size}, {{0, 1, 2}}}).value()};
  };
  const auto ball = [](Metres radius) {
    return SetObstacle{{.name = "ball", .shape = Obstacle::Shape::Sphere, .radius = radius}};
  };
  EXPECT_NE(hash_after(level(1)), hash_after(level(2)));
  EXPECT_NE(hash_after(ball(1)), hash_after(ball(2)));
}

TEST_F(DoctoredLog, TopicsAndFieldsFromALaterReleaseAreSkipped) {
  v1::Pose::GetReflection()->MutableUnknownFields(log.tick(30).mutable_poses(0))->AddVarint(999, 1);
  std::string bytes;
  mcap::Writer writer = start_log(sink_into(bytes));
  writer.add_channel({.id = 4, .topic = "/camrig/later"});
  ASSERT_TRUE(writer.add_message(kHeaderChannel.id, 0, log.header.SerializeAsString()));
  for (const auto& tick : log.ticks) {
    ASSERT_TRUE(writer.add_message(4, 0, "\xff"));
    ASSERT_TRUE(writer.add_message(kTickChannel.id, 0, tick.SerializeAsString()));
  }
  ASSERT_TRUE(writer.finish());
  EXPECT_EQ(verify_bytes(bytes).value().ticks, 40U);
}

TEST_F(DoctoredLog, AChunkTakenOutOfACutLogIsMissed) {
  std::string bytes = log.write();
  bytes.resize(log.chunk_ends.back());
  bytes.erase(log.chunk_ends[2], log.chunk_ends[3] - log.chunk_ends[2]);
  EXPECT_EQ(error_of(verify_bytes(bytes)),
            "damaged: ticks are missing or repeated before tick 13; it verifies up to tick 8");
}

TEST(Verify, OtherFilesAreNotLogs) {
  EXPECT_EQ(error_of(verify_bytes("")), "not a replay log: it is empty");
  EXPECT_THAT(error_of(verify_bytes("time,x,y,z\n")), StartsWith("not a replay log"));
  std::string bytes;
  mcap::Writer writer(sink_into(bytes), "a robot");
  writer.add_channel({.id = 1, .topic = "/lidar"});
  ASSERT_TRUE(writer.add_message(1, 0, "points"));
  ASSERT_TRUE(writer.finish());
  EXPECT_THAT(error_of(verify_bytes(bytes)), StartsWith("not a replay log: it is an MCAP file"));
}

// A message index is a prefix, a channel, a length, and 16 bytes for each message.
constexpr std::size_t message_index_bytes(std::size_t messages) {
  return 9 + 2 + 4 + (16 * messages);
}

TEST(Verify, ALogCutAtAnyByteVerifiesEveryWholeChunk) {
  LogParts log(2 * LogParts::kTicksPerChunk);
  const std::string bytes = log.write();
  const std::size_t header_end = log.chunk_ends[0] - message_index_bytes(1);
  for (std::size_t size = 0; size < header_end; ++size) {
    ASSERT_THAT(error_of(verify_bytes(bytes.substr(0, size))),
                StartsWith(size < 8 ? "not a replay log" : "cut short before"));
  }
  for (std::size_t size = header_end; size < bytes.size(); size += test::kSampleOnly ? 13 : 1) {
    const auto whole_chunks =
        std::count_if(log.chunk_ends.begin() + 1, log.chunk_ends.end(), [&](std::size_t end) {
          return end - message_index_bytes(LogParts::kTicksPerChunk) <= size;
        });
    const auto verified = verify_bytes(bytes.substr(0, size));
    ASSERT_TRUE(verified) << size << ": " << error_of(verified);
    ASSERT_EQ(verified->ticks, whole_chunks * LogParts::kTicksPerChunk) << size;
    ASSERT_THAT(to_report(*verified), HasSubstr("The log is cut short")) << size;
  }
}

std::string with_bit_flipped(std::string bytes, std::size_t bit) {
  bytes.at(bit / 8) = static_cast<char>(bytes.at(bit / 8) ^ (1U << (bit % 8)));
  return bytes;
}

TEST(Verify, AFlippedBitAnywhereInAWholeLogIsDamage) {
  const std::string bytes = LogParts(2 * LogParts::kTicksPerChunk).write();
  const std::size_t bits = bytes.size() * 8;
  std::mt19937_64 random(1);
  // Then every bit of the footer and the closing magic, which no CRC wholly covers.
  const std::size_t ending_bits = std::size_t{29 + 8} * 8;
  for (std::size_t i = 0; i < 2000 + ending_bits; ++i) {
    const std::size_t bit = i < ending_bits ? bits - 1 - i : random() % bits;
    ASSERT_THAT(error_of(verify_bytes(with_bit_flipped(bytes, bit))),
                StartsWith(bit < 64 ? "not a replay log" : "damaged"))
        << "byte " << bit / 8;
  }
}

TEST(Verify, AFlippedBitInAChunksLengthDoesNotPassForTheCutOfACutLog) {
  LogParts log(2 * LogParts::kTicksPerChunk);
  std::string bytes = log.write();
  bytes.resize(log.chunk_ends.back());
  for (std::size_t bit = 16; bit < 64; ++bit) {
    const std::size_t length_at = log.chunk_ends[1] + 1;
    ASSERT_THAT(error_of(verify_bytes(with_bit_flipped(bytes, (length_at * 8) + bit))),
                AllOf(StartsWith("damaged"), HasSubstr("verifies up to tick 4")));
  }
}

}  // namespace
}  // namespace camrig
