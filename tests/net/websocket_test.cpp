// The bytes are those of the examples in RFC 6455, section 5.7, and of its rules in 5.2.
#include <gtest/gtest.h>

#include "net/transport.h"

namespace camrig {
namespace {

using namespace std::string_literals;

constexpr std::string_view kMaskedHello = "\x37\xfa\x21\x3d\x7f\x9f\x4d\x51\x58";

std::string framed(Transport& transport, std::string_view message) {
  std::string bytes;
  transport.frame(message, bytes);
  return bytes;
}

TEST(WebSocket, ALengthTakesTheShortestOfItsThreeForms) {
  const std::unique_ptr<Transport> transport = make_websocket_transport();
  transport->push("\x82\x85"s.append(kMaskedHello));
  const std::pair<std::size_t, std::string> heads[]{{0, "\x82\x00"s},
                                                    {125, "\x82\x7d"},
                                                    {126, "\x82\x7e\x00\x7e"s},
                                                    {256, "\x82\x7e\x01\x00"s},
                                                    {65535, "\x82\x7e\xff\xff"},
                                                    {65536, "\x82\x7f\0\0\0\0\0\x01\0\0"s}};
  for (const auto& [length, head] : heads) {
    const std::string message(length, 'x');
    EXPECT_TRUE(framed(*transport, message) == head + message) << length;
  }
}

TEST(WebSocket, APongGoesOutOnceAndBeforeALaterMessage) {
  const std::unique_ptr<Transport> transport = make_websocket_transport();
  transport->push("\x89\x85"s.append(kMaskedHello));
  EXPECT_EQ(framed(*transport, "Hello"), "\x8a\x05Hello\x81\x05Hello");
  EXPECT_TRUE(std::holds_alternative<NothingYet>(transport->next()));
}

TEST(WebSocket, NothingFollowsAClose) {
  const std::unique_ptr<Transport> transport = make_websocket_transport();
  transport->push("\x88\x82\0\0\0\0\x03\xe8"s);
  EXPECT_EQ(framed(*transport, "Hello"), "\x88\x02\x03\xe8");
  EXPECT_EQ(transport->farewell({.message = "late"}), "");
  EXPECT_TRUE(std::get<Answer>(transport->next()).then_close);
}

}  // namespace
}  // namespace camrig
