#include "net/udp_port.h"

#include <array>
#include <set>
#include <vector>

#include <asio/io_context.hpp>
#include <gtest/gtest.h>
#include <poll.h>

namespace camrig {
namespace {

// Empty if none comes.
std::string next_datagram(asio::ip::udp::socket& socket) {
  pollfd wanted{.fd = socket.native_handle(), .events = POLLIN};
  std::array<char, 16> bytes{};
  return {bytes.data(), poll(&wanted, 1, 5000) == 1 ? socket.receive(asio::buffer(bytes)) : 0};
}

TEST(UdpPort, ADatagramThatCannotGoTakesNoOtherWithIt) {
  asio::io_context io;
  const asio::ip::address_v4 loopback = asio::ip::address_v4::loopback();
  asio::ip::udp::socket client(io, {loopback, 0});
  UdpPort port(asio::ip::udp::socket(io, {loopback, 0}));
  const UdpPath path{.remote = make_address_v6(asio::ip::v4_mapped, loopback).to_bytes(),
                     .port = client.local_endpoint().port()};
  const std::string too_long(70'000, 'x');
  const std::set<std::size_t> refused{0, 5, 6, 6 + kDatagramsAtOnce};
  std::vector<std::string> texts((2 * kDatagramsAtOnce) + 20);
  std::vector<OutgoingDatagram> datagrams(texts.size());
  for (std::size_t index = 0; index < texts.size(); ++index) {
    texts[index] = refused.contains(index) ? too_long : std::to_string(index);
    datagrams[index] = {&path, texts[index]};
  }

  port.send_all(datagrams);

  std::erase(texts, too_long);
  for (const std::string& text : texts) {
    ASSERT_EQ(next_datagram(client), text);
  }
}

}  // namespace
}  // namespace camrig
