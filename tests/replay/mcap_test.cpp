#include <sstream>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "replay/logs.h"
#include "replay/mcap/reader.h"
#include "replay/mcap/writer.h"

namespace camrig::mcap {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

// The specification's encoding, spelled out apart from the code under test.
std::string little_endian(std::uint64_t value, int bytes) {
  std::string out;
  for (int i = 0; i < bytes; ++i, value /= 256) {
    out += static_cast<char>(value % 256);
  }
  return out;
}

std::string spec_string(const std::string& text) {
  return little_endian(text.size(), 4) + text;
}

std::string spec_record(int opcode, const std::string& body) {
  return little_endian(opcode, 1) + little_endian(body.size(), 8) + body;
}

std::string spec_channel(int id, const std::string& topic) {
  return spec_record(0x04, little_endian(id, 2) + little_endian(0, 2) + spec_string(topic) +
                               spec_string("raw") + spec_string(""));
}

std::string spec_message(int channel, const std::string& data) {
  return spec_record(0x05, little_endian(channel, 2) + std::string(4 + 8 + 8, '\0') + data);
}

std::string spec_chunk(const std::string& records, std::uint64_t stated_size,
                       const std::string& compression = "") {
  return spec_record(0x06, std::string(8 + 8, '\0') + little_endian(stated_size, 8) +
                               little_endian(0, 4) + spec_string(compression) +
                               little_endian(records.size(), 8) + records);
}

// With no summary and no CRCs, as the specification allows.
std::string spec_file(const std::string& data) {
  const std::string magic = "\x89MCAP0\r\n";
  return magic + spec_record(0x01, spec_string("") + spec_string("")) + data +
         spec_record(0x0F, little_endian(0, 4)) + spec_record(0x02, std::string(20, '\0')) + magic;
}

// Each message as "topic=data", then the error if there is one.
std::vector<std::string> read_all(const std::string& bytes) {
  std::istringstream input(bytes);
  Reader reader(input);
  std::vector<std::string> seen;
  while (true) {
    const auto found = reader.next();
    if (!found) {
      seen.push_back(found.error().message);
      return seen;
    }
    const std::optional<Message>& message = *found;
    if (!message) {
      return seen;
    }
    seen.push_back(fmt::format("{}={}", message->topic, message->data));
  }
}

TEST(Mcap, TheCrcHasTheStandardCheckValueHoweverItIsSplit) {
  EXPECT_EQ(extend_crc(extend_crc(extend_crc(0, "1234"), {}), "56789"), 0xCBF43926U);
}

TEST(Mcap, ReadsMessagesInsideAndOutsideChunksAndSkipsUnknownRecords) {
  const std::string inner = spec_channel(2, "b") + spec_record(0x81, "?") + spec_message(2, "in");
  const std::string file =
      spec_file(spec_channel(1, "a") + spec_message(1, "out") + spec_record(0x80, "private") +
                spec_chunk(inner, inner.size()));
  EXPECT_THAT(read_all(file), ElementsAre("a=out", "b=in"));
}

TEST(Mcap, RefusesLengthsThatCannotBeTrue) {
  const std::string huge = little_endian(0x05, 1) + little_endian(~std::uint64_t{0}, 8);
  EXPECT_THAT(read_all(spec_file(huge)), ElementsAre(HasSubstr("and the limit is")));
  EXPECT_THAT(read_all(spec_file(spec_chunk(huge, huge.size()))),
              ElementsAre(HasSubstr("past the end of its chunk")));
  EXPECT_THAT(read_all(spec_file(spec_chunk("", std::uint64_t{1} << 40U, "zstd"))),
              ElementsAre(HasSubstr("a chunk claims")));
  EXPECT_THAT(read_all(spec_file(spec_channel(1, std::string(2000, 'a')))),
              ElementsAre(HasSubstr("a topic has 2000 bytes")));
}

TEST(Mcap, NamesAnUnknownCompressionAnUndeclaredChannelAndTrailingBytes) {
  EXPECT_THAT(read_all(spec_file(spec_chunk("", 0, "lz4"))), ElementsAre(HasSubstr("'lz4'")));
  EXPECT_THAT(read_all(spec_file(spec_message(9, ""))), ElementsAre(HasSubstr("no known channel")));
  EXPECT_THAT(read_all(spec_file("") + "\n"), ElementsAre(HasSubstr("does not end")));
}

TEST(Mcap, AChunkIsDueAfterASecondOrAMebibyte) {
  std::string bytes;
  Writer writer(sink_into(bytes), "test");
  writer.add_channel({.id = 1, .topic = "a"});
  writer.add_message(1, 5, "small");
  EXPECT_FALSE(writer.is_chunk_due(1'000'000'004));
  EXPECT_TRUE(writer.is_chunk_due(1'000'000'005));
  writer.add_message(1, 6, std::string(std::size_t{1} << 20U, 'x'));
  EXPECT_TRUE(writer.is_chunk_due(6));
  ASSERT_TRUE(writer.close_chunk());
  EXPECT_THAT(read_all(bytes), ElementsAre("a=small", StartsWith("a=xxx")));
}

TEST(Mcap, TheSummaryCountsMessagesAndLeadsToEachChunk) {
  std::string bytes;
  Writer writer(sink_into(bytes), "test");
  writer.add_channel({.id = 1, .topic = "a"});
  writer.add_message(1, 10, "one");
  ASSERT_TRUE(writer.close_chunk());
  const std::size_t second_chunk = bytes.size();
  writer.add_message(1, 20, "two");
  writer.add_message(1, 30, "three");
  ASSERT_TRUE(writer.finish());

  EXPECT_THAT(read_all(bytes), ElementsAre("a=one", "a=two", "a=three"));
  EXPECT_THAT(bytes, EndsWith("\x89MCAP0\r\n"));
  const auto u32 = [](std::uint64_t value) { return little_endian(value, 4); };
  const auto u64 = [](std::uint64_t value) { return little_endian(value, 8); };
  const std::string one = little_endian(1, 2);
  EXPECT_THAT(bytes,
              HasSubstr(spec_record(0x0B, u64(3) + one + u32(1) + u32(0) + u32(0) + u32(2) +
                                              u64(10) + u64(30) + spec_string(one + u64(3)))));
  EXPECT_EQ(bytes.at(second_chunk), 0x06);
  EXPECT_THAT(bytes, HasSubstr(u64(20) + u64(30) + u64(second_chunk)));
  // A message costs 31 bytes beside its data.
  EXPECT_THAT(bytes, HasSubstr(spec_record(
                         0x07, one + spec_string(u64(20) + u64(0) + u64(30) + u64(31 + 3)))));
}

}  // namespace
}  // namespace camrig::mcap
