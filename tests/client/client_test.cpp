#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "base/limits.h"
#include "camrig/v1/camrig.pb.h"
#include "client/address.h"
#include "client/inbox.h"
#include "client/split.h"

// The parts that need no server. tests/e2e/test_commands.py covers the connection.
namespace camrig::client {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

TEST(Address, EitherPartMayBeLeftOut) {
  EXPECT_EQ(parse_address("example.org:80").value(), (Address{"example.org", 80}));
  EXPECT_EQ(parse_address("example.org").value(), (Address{"example.org", 7760}));
  EXPECT_EQ(parse_address(":65535").value(), (Address{"127.0.0.1", 65535}));
}

TEST(Address, Ipv6NeedsBracketsOnlyBeforeAPort) {
  EXPECT_EQ(parse_address("[::1]:80").value(), (Address{"::1", 80}));
  EXPECT_EQ(parse_address("[::1]").value(), (Address{"::1", 7760}));
  EXPECT_EQ(parse_address("::1").value(), (Address{"::1", 7760}));
  EXPECT_EQ(to_text({"::1", 80}), "[::1]:80");
}

TEST(Address, TlsIsAPrefixInAnyCase) {
  EXPECT_EQ(parse_address("tls://[::1]:80").value(), (Address{"::1", 80, true}));
  EXPECT_EQ(parse_address("TLS://example.org").value(), (Address{"example.org", 7760, true}));
  EXPECT_EQ(to_text({"::1", 80, true}), "tls://[::1]:80");
}

TEST(Address, AnythingElseIsRefused) {
  for (const auto* const text :
       {"", "host:", ":0", ":65536", ":-1", ":80x", "7760", "[::1", "[]:80", "[::1]80",
        "tcp://host:80", "a b", "tls://", "tls://tls://a"}) {
    EXPECT_FALSE(parse_address(text)) << text;
  }
}

v1::ClientMessage crowd(int count) {
  v1::ClientMessage message;
  message.mutable_targets()->set_time(12.5);
  for (int index = 0; index < count; ++index) {
    v1::TargetUpdate& update = *message.mutable_targets()->add_updates();
    update.set_name(std::string(1 + (std::size_t{37} * index % limits::kNameBytes), 'n'));
    update.mutable_position()->Resize(3, index);
  }
  return message;
}

TEST(Split, TargetsOfAnyCountFitAndKeepTheirTimeAndOrder) {
  constexpr std::size_t kMostBytes = 1146;
  for (int count = 1; count < 100; ++count) {
    const v1::ClientMessage whole = crowd(count);
    const auto parts = serialize_within(whole, kMostBytes).value();
    v1::ClientMessage joined;
    for (const std::string& bytes : parts) {
      v1::ClientMessage part;
      ASSERT_TRUE(part.ParseFromString(bytes));
      EXPECT_LE(bytes.size(), kMostBytes);
      EXPECT_EQ(part.targets().time(), 12.5);
      joined.MergeFrom(part);
    }
    EXPECT_EQ(joined.SerializeAsString(), whole.SerializeAsString());
    EXPECT_LE(parts.size(), 1 + (2 * whole.ByteSizeLong() / kMostBytes));
  }
}

TEST(Split, ARequestIsNeverSplit) {
  v1::ClientMessage message = crowd(100);
  message.set_id(1);
  const auto parts = serialize_within(message, 1000);
  ASSERT_FALSE(parts);
  EXPECT_THAT(parts.error().message, HasSubstr("the limit is 1000"));
}

v1::Frame frame_at(std::uint64_t tick, std::uint32_t part = 0) {
  v1::Frame frame;
  frame.set_tick(tick);
  frame.set_part(part);
  return frame;
}

TEST(Inbox, LateAndRepeatedFramesAreDropped) {
  Inbox inbox;
  for (const v1::Frame& frame : {frame_at(5, 1), frame_at(5, 0), frame_at(5, 1), frame_at(7),
                                 frame_at(6), frame_at(5, 2), frame_at(7)}) {
    inbox.add_frame(frame);
  }
  std::vector<std::pair<std::uint64_t, std::uint32_t>> kept;
  for (const v1::Frame& frame : inbox.take().frames) {
    kept.emplace_back(frame.tick(), frame.part());
  }
  EXPECT_THAT(kept, ElementsAre(Pair(5, 1), Pair(5, 0), Pair(7, 0)));

  inbox.add_frame(frame_at(6));
  EXPECT_TRUE(inbox.empty());
}

TEST(Inbox, ABatchIsKeptOrDroppedWhole) {
  Inbox inbox;
  for (const std::uint64_t newest : {2, 6, 4, 6, 8}) {
    v1::Frame batch = frame_at(newest);
    *batch.add_earlier() = frame_at(newest - 1);
    inbox.add_frame(std::move(batch));
  }
  std::vector<std::pair<std::uint64_t, std::uint64_t>> kept;
  for (const v1::Frame& batch : inbox.take().frames) {
    kept.emplace_back(batch.earlier(0).tick(), batch.tick());
  }
  EXPECT_THAT(kept, ElementsAre(Pair(1, 2), Pair(5, 6), Pair(7, 8)));
}

TEST(Inbox, AFullQueueKeepsTheNewestFrames) {
  Inbox inbox;
  for (std::uint64_t tick = 1; tick <= 10; ++tick) {
    v1::Frame frame = frame_at(tick);
    frame.add_poses()->set_camera(std::string(limits::kClientFrameQueueBytes * 2 / 5, 'c'));
    inbox.add_frame(std::move(frame));
  }
  const Arrivals arrivals = inbox.take();
  ASSERT_EQ(arrivals.frames.size(), 2);
  EXPECT_EQ(arrivals.frames.back().tick(), 10);
}

TEST(Inbox, AFullQueueKeepsTheFirstRefusalsAndCountsTheRest) {
  Inbox inbox;
  for (std::size_t index = 0; index < limits::kClientRefusalQueue + 3; ++index) {
    inbox.add_refusal({.message = std::to_string(index)});
  }
  const Arrivals arrivals = inbox.take();
  ASSERT_EQ(arrivals.refusals.size(), limits::kClientRefusalQueue);
  EXPECT_EQ(arrivals.refusals.front().message, "0");
  EXPECT_EQ(arrivals.refusals_dropped, 3);
  EXPECT_EQ(inbox.take().refusals_dropped, 0);
}

}  // namespace
}  // namespace camrig::client
