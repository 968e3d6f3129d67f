#include <map>
#include <random>

#include <gmock/gmock.h>

#include "replay/log_parts.h"
#include "replay/recover.h"
#include "support/effort.h"

namespace camrig {
namespace {

using testing::AllOf;
using testing::AnyOf;
using testing::HasSubstr;
using testing::StartsWith;

// A chunk record, and the ticks in it.
struct ChunkSpan {
  std::size_t begin = 0;
  std::size_t end = 0;
  Tick ticks_before = 0;
  Tick ticks = 0;
};

// Walks the file as the specification lays it out, apart from the code under test.
std::vector<ChunkSpan> chunks_in(const std::string& bytes) {
  const auto number_at = [&](std::size_t at, std::size_t size) {
    std::size_t value = 0;
    while (size-- > 0) {
      value = (value * 256) + static_cast<unsigned char>(bytes.at(at + size));
    }
    return value;
  };
  std::vector<ChunkSpan> chunks;
  Tick ticks = 0;
  for (std::size_t at = 8; bytes.at(at) != 0x0F; at += 9 + number_at(at + 1, 8)) {
    if (bytes.at(at) == 0x06) {
      chunks.push_back({at, at + 9 + number_at(at + 1, 8), ticks});
    } else if (bytes.at(at) == 0x07 && number_at(at + 9, 2) == id_of(LogTopic::Ticks)) {
      ticks += chunks.back().ticks = number_at(at + 11, 4) / 16;
    }
  }
  return chunks;
}

std::string with_bit_flipped(std::string bytes, std::size_t bit) {
  bytes.at(bit / 8) = static_cast<char>(bytes.at(bit / 8) ^ (1U << (bit % 8)));
  return bytes;
}

using PosesByTick = std::map<Tick, std::string>;

// As far as the log can be read.
PosesByTick poses_in(const std::string& bytes) {
  PosesByTick poses;
  const auto player = player_of(bytes, RerunScope::World);
  while (player && (*player)->advance().value_or(false)) {
    const v1::Frame* frame = (*player)->recorded_poses().value();
    poses[(*player)->room().tick()] = frame != nullptr ? frame->SerializeAsString() : "none";
  }
  return poses;
}

// Ticks 1 to `kTicks`, with a checkpoint after tick 50.
class DamagedLog : public testing::Test {
 protected:
  static constexpr Tick kTicks = 64;

  // The recovered log is whole and verifies, and has the true poses of every chunk that was left
  // alone. A chunk's first tick has its poses in the same chunk.
  [[nodiscard]] testing::AssertionResult recovers(const std::string& bytes, std::size_t harm_begin,
                                                  std::size_t harm_end) const {
    std::string rewritten;
    const Result<Recovered> recovered = recover_log(bytes, sink_into(rewritten));
    const Result<Verified> verified =
        recovered.and_then([&](const Recovered& /*found*/) { return verify_bytes(rewritten); });
    if (!verified || verified->cut_short) {
      return testing::AssertionFailure() << "not whole: " << error_of(verified);
    }
    const PosesByTick poses = poses_in(rewritten);
    if (!std::ranges::includes(truth, poses) || poses.size() != recovered->ticks) {
      return testing::AssertionFailure() << "it has wrong poses, or miscounts them";
    }
    for (const ChunkSpan& chunk : chunks) {
      const bool is_intact = chunk.end <= harm_begin || chunk.begin >= harm_end;
      for (Tick tick = 1; is_intact && tick <= chunk.ticks; ++tick) {
        if (!poses.contains(chunk.ticks_before + tick)) {
          return testing::AssertionFailure() << "tick " << chunk.ticks_before + tick << " is lost";
        }
      }
    }
    return testing::AssertionSuccess();
  }

  // Each seek fails, or gives true poses.
  [[nodiscard]] bool seeks_truly(const std::string& bytes) const {
    const auto opened = player_of(bytes);
    return !opened || std::ranges::all_of(std::array{kTicks, Tick{20}}, [&](Tick tick) {
      LogPlayer& player = **opened;
      return !player.seek(tick).value_or(false) ||
             player.recorded_poses().value()->SerializeAsString() == truth.at(player.room().tick());
    });
  }

  [[nodiscard]] const ChunkSpan& chunk_of(Tick tick) const {
    return *std::ranges::find_if(
        chunks, [&](const ChunkSpan& chunk) { return chunk.ticks_before + chunk.ticks >= tick; });
  }

  std::string whole = LogParts::of_shoot(kTicks).write();
  std::vector<ChunkSpan> chunks = chunks_in(whole);
  PosesByTick truth = poses_in(whole);
};

TEST_F(DamagedLog, ChunksHoldASecondAtMostAndAWholeLogRecoversToTheSameBytes) {
  ASSERT_EQ(truth.size(), kTicks);
  EXPECT_LE(std::ranges::max(chunks, {}, &ChunkSpan::ticks).ticks, LogParts::kTickRate);
  std::string rewritten;
  EXPECT_EQ(recover_log(whole, sink_into(rewritten)).value().gaps, 0U);
  EXPECT_TRUE(rewritten == whole);
}

// Every byte of a chunk and of the indexes after it, and a sample of the others.
TEST_F(DamagedLog, CutAnywhereItVerifiesAndRecoversEveryWholeChunk) {
  const ChunkSpan& swept = chunk_of(5);
  const auto next_size = [&](std::size_t size) -> std::size_t {
    const std::size_t stride = test::kSampleOnly ? 9973 : 397;
    if (size < swept.begin) {
      return std::min(size + stride, swept.begin);
    }
    const bool is_swept = size <= chunk_of(swept.ticks_before + swept.ticks + 1).begin;
    return size + (is_swept ? 1 + (test::kSampleOnly ? 300 : 0) : stride);
  };
  for (std::size_t size = chunks[0].end; size < whole.size(); size = next_size(size)) {
    const std::string cut = whole.substr(0, size);
    const auto is_whole = [&](const ChunkSpan& chunk) { return chunk.end <= size; };
    const ChunkSpan& last = *std::find_if(chunks.rbegin(), chunks.rend(), is_whole);
    const auto verified = verify_bytes(cut);
    ASSERT_TRUE(verified) << size << ": " << error_of(verified);
    ASSERT_EQ(verified->ticks, last.ticks_before + last.ticks) << size;
    ASSERT_THAT(to_report(*verified), HasSubstr("The log is cut short")) << size;
    ASSERT_TRUE(recovers(cut, size, whole.size())) << size;
    ASSERT_TRUE(seeks_truly(cut)) << size;
  }
}

TEST_F(DamagedLog, CutBeforeItsHeaderEndsItHoldsNothingAndSaysSo) {
  for (std::size_t size = 0; size < chunks[0].end; size += size < 100 ? 1 : 211) {
    const std::string cut = whole.substr(0, size);
    ASSERT_THAT(error_of(verify_bytes(cut)),
                StartsWith(size < 8 ? "not a replay log" : "cut short before"));
    std::string rewritten;
    ASSERT_THAT(error_of(recover_log(cut, sink_into(rewritten))), StartsWith("nothing can be"));
    ASSERT_EQ(rewritten, "");
  }
}

TEST_F(DamagedLog, AFlippedBitIsNeverSilentAndCostsAtMostItsChunk) {
  std::mt19937_64 random(1);
  for (int flip = 0; flip < (test::kSampleOnly ? 8 : 600); ++flip) {
    // The summary is most of so short a log.
    const std::size_t bit = random() % (8 * (flip % 4 == 0 ? whole.size() : chunks.back().end));
    const std::string flipped = with_bit_flipped(whole, bit);
    ASSERT_THAT(error_of(verify_bytes(flipped)),
                StartsWith(bit < 64 ? "not a replay log" : "damaged"))
        << bit;
    ASSERT_TRUE(std::ranges::includes(truth, poses_in(flipped))) << bit;
    ASSERT_TRUE(seeks_truly(flipped)) << bit;
    ASSERT_TRUE(recovers(flipped, bit / 8, (bit / 8) + 1)) << bit;
  }
}

// No CRC wholly covers them.
TEST_F(DamagedLog, EveryBitOfTheFooterAndTheClosingMagicCounts) {
  for (std::size_t back = 1; back <= (29UL + 8) * 8; back += test::kSampleOnly ? 37 : 1) {
    const std::string flipped = with_bit_flipped(whole, (whole.size() * 8) - back);
    ASSERT_THAT(error_of(verify_bytes(flipped)), StartsWith("damaged")) << back;
  }
}

TEST_F(DamagedLog, AnIndexIsCheckedEvenInALogThatIsCut) {
  const std::string cut = whole.substr(0, chunks.back().end);
  const std::size_t first_entry = chunk_of(20).end + 9 + 2 + 4;
  EXPECT_THAT(error_of(verify_bytes(with_bit_flipped(cut, first_entry * 8))),
              HasSubstr("an index does not match"));
}

TEST_F(DamagedLog, AWrongLengthDoesNotPassForTheCutOfACutLog) {
  const std::string cut = whole.substr(0, chunks.back().end);
  const ChunkSpan& chunk = chunk_of(5);
  for (std::size_t bit = 16; bit < 64; ++bit) {
    ASSERT_THAT(error_of(verify_bytes(with_bit_flipped(cut, ((chunk.begin + 1) * 8) + bit))),
                AllOf(StartsWith("damaged"),
                      HasSubstr(fmt::format("verifies up to tick {}", chunk.ticks_before))));
  }
}

TEST_F(DamagedLog, ALostChunkIsMissedThenMarkedAndCheckingResumesAtTheNextCheckpoint) {
  const ChunkSpan& lost = chunk_of(20);
  const std::size_t next = chunk_of(lost.ticks_before + lost.ticks + 1).begin;
  const std::string bytes = whole.substr(0, chunks.back().end).erase(lost.begin, next - lost.begin);
  EXPECT_THAT(error_of(verify_bytes(bytes)), StartsWith("damaged: ticks are missing"));

  std::string rewritten;
  const Recovered recovered = recover_log(bytes, sink_into(rewritten)).value();
  EXPECT_EQ(recovered.lost_ticks, lost.ticks);
  const Verified verified = verify_bytes(rewritten).value();
  EXPECT_EQ(verified.gaps, 1U);
  EXPECT_EQ(verified.missing_ticks, lost.ticks);
  EXPECT_EQ(verified.ticks, lost.ticks_before + kTicks - 50);
  EXPECT_EQ(verified.unchecked_ticks, 50 - lost.ticks_before - lost.ticks);
}

TEST_F(DamagedLog, ABlockOfZerosCostsOnlyTheChunksThatItTouches) {
  constexpr std::size_t kBlock = 4096;
  for (std::size_t at = 0; at < chunks.back().end; at += kBlock) {
    const std::string zeroed = std::string(whole).replace(at, kBlock, kBlock, '\0');
    ASSERT_THAT(error_of(verify_bytes(zeroed)), AnyOf(StartsWith("damaged"), StartsWith("not a")));
    ASSERT_TRUE(recovers(zeroed, at, at + kBlock)) << at;
  }
}

// CRCs do not help here: such a file was written that way.
TEST(ForgedLog, MoreMovedTargetsThanARoomCanHoldAreDamage) {
  LogParts log = LogParts::of_shoot(3);
  log.edit_tick(2, [](v1::LogTick& tick) {
    for (std::size_t target = 0; target <= 2 * limits::kTargetsPerRoom; ++target) {
      v1::TargetUpdate& moved = *tick.add_moved();
      moved.set_name(std::to_string(target));
      moved.mutable_position()->Resize(3, 0);
    }
  });
  EXPECT_THAT(error_of(player_of(log.write(), RerunScope::World).value()->seek(3)),
              StartsWith("damaged: in tick 2, there are more targets than a room can hold"));
}

TEST(ForgedLog, RecoveryLeavesOutMessagesThatNoReaderWouldTake) {
  v1::LogCheckpoint early;
  early.set_tick(1);
  v1::LogTick endless;
  endless.set_tick(~Tick{0});
  v1::LevelPart no_vertices;
  no_vertices.set_parts(1);
  no_vertices.mutable_mesh()->mutable_triangles()->Resize(3, 0);
  const LogParts original = LogParts::of_shoot(4);
  for (const auto& [topic, data] : {std::pair(LogTopic::Checkpoints, early.SerializeAsString()),
                                    {LogTopic::Checkpoints, endless.SerializeAsString()},
                                    {LogTopic::Ticks, endless.SerializeAsString()},
                                    {LogTopic::Levels, no_vertices.SerializeAsString()},
                                    {LogTopic::Gaps, "\xff"}}) {
    LogParts log = original;
    log.parts.push_back({topic, 4, data});
    EXPECT_THAT(error_of(verify_bytes(log.write())), StartsWith("damaged"));
    std::string rewritten;
    ASSERT_TRUE(recover_log(log.write(), sink_into(rewritten)));
    EXPECT_EQ(verify_bytes(rewritten).value_or(Verified()).ticks, 4) << id_of(topic);
  }
}

TEST(ForgedLog, ACheckpointOfNonsenseIsFoundOutOrMakesNoDifference) {
  const LogParts original = LogParts::of_shoot(56);
  std::mt19937_64 random(2);
  for (int flip = 0; flip < (test::kSampleOnly ? 20 : 600); ++flip) {
    LogParts log = original;
    log.edit_checkpoint(50, [&](v1::LogCheckpoint& checkpoint) {
      std::string& state =
          *(flip % 2 == 0 ? checkpoint.mutable_world() : checkpoint.mutable_cameras());
      state = with_bit_flipped(state, random() % (state.size() * 8));
    });
    const std::string bytes = log.write();
    ASSERT_THAT(
        error_of(verify_bytes(bytes)),
        AnyOf(StartsWith("tick 50 differs"), StartsWith("damaged: in the checkpoint at tick 50")))
        << flip;
    const auto player = player_of(bytes).value();
    if (player->seek(56) && player->is_exact()) {
      ASSERT_EQ(player->room().state_hash(), player->logged().state_hash()) << flip;
    }
  }
}

}  // namespace
}  // namespace camrig
