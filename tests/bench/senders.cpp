#include "senders.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include <google/protobuf/util/json_util.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "wire/codec.h"
#include "wire/commands.h"

namespace camrig::bench {
namespace {

// A ping is read after it is sent, so this errs early, by the quickest of their trips: it never
// makes a tick look more punctual than it was.
Result<Seconds> tick_zero_of(Peer& peer) {
  v1::ClientMessage ping;
  ping.mutable_ping();
  Seconds zero = -kNever;
  for (int pings = 0; pings < 200; ++pings) {
    const Seconds sent = now();
    const auto reply = peer.request(ping);
    CAMRIG_TRY(reply);
    zero = std::max(zero, sent - reply->pong().room_time());
  }
  return zero;
}

Result<Audience> gather(const Crowd& crowd, std::uint16_t port) {
  auto audience = Audience::with_room_for(crowd.size, crowd.batch_time);
  CAMRIG_TRY(audience);
  for (std::size_t joined = 0; joined < crowd.size; ++joined) {
    auto peer = Peer::join(crowd.transport, port);
    CAMRIG_TRY(peer);
    if (crowd.transport != Transport::Colyseus) {
      CAMRIG_TRY(peer->subscribe("tv", crowd.batch_time));
    }
    audience->add(std::move(*peer));
  }
  return audience;
}

void feed_hero(const Peer& feeder, Seconds time) {
  const Vec3 position{10 * std::cos(time), std::sin(time / 3), 10 * std::sin(time)};
  feeder.send(
      to_message(FeedTargets{.time = time, .updates = {{.name = "hero", .position = position}}}));
}

// For ticks 1 and on, so that the baseline encodes nothing while it is timed.
std::vector<std::string> packets_for(const std::vector<v1::Frame>& frames, Transport transport,
                                     Seconds duration) {
  std::vector<std::string> packets(std::lround(duration * kTicksASecond));
  v1::ServerMessage message;
  for (std::size_t index = 0; index < packets.size(); ++index) {
    *message.mutable_frame() = frames[index % frames.size()];
    message.mutable_frame()->set_tick(index + 1);
    packets[index] = framed_by_server(transport, encode(encoding_of(transport), message));
  }
  return packets;
}

// On a timerfd, in epoll.
void at_each_tick(Seconds tick_zero, const std::vector<std::string>& packets,
                  const std::function<void(std::string_view)>& send) {
  const int timer = timerfd_create(CLOCK_MONOTONIC, 0);
  const int waiter = epoll_create1(0);
  epoll_event event{.events = EPOLLIN};
  epoll_ctl(waiter, EPOLL_CTL_ADD, timer, &event);
  for (double tick = 0; const std::string& packet : packets) {
    const auto due = std::llround(1e9 * (tick_zero + (++tick / kTicksASecond)));
    const itimerspec setting{.it_value = {due / 1'000'000'000, due % 1'000'000'000}};
    timerfd_settime(timer, TFD_TIMER_ABSTIME, &setting, nullptr);
    epoll_wait(waiter, &event, 1, -1);
    send(packet);
  }
  pause();
}

}  // namespace

Result<Reception> send_by_camrig(const std::string& program, const Crowd& crowd,
                                 const Sitting& sitting, const Guest& guest) {
  const auto server = ServerProcess::camrig(program);
  CAMRIG_TRY(server);
  auto feeder = server->join_as_operator(Transport::Binary);
  CAMRIG_TRY(feeder);
  const auto tick_zero = tick_zero_of(*feeder);
  CAMRIG_TRY(tick_zero);
  // The camera comes last, so that nobody has to join a busy server.
  auto audience = gather(crowd, server->port);
  CAMRIG_TRY(audience);
  const Result<Chore> guests_chore = guest ? guest(*server) : Chore();
  CAMRIG_TRY(guests_chore);
  CAMRIG_TRY(feeder->request(
      to_message(SetCamera{.name = "tv", .rig = "chase", .params = {{"target", "hero"}}})));

  Seconds next_feed = now();
  auto reception = audience->watch(*server->child, sitting, *tick_zero, [&]() -> Result<> {
    while (next_feed <= now()) {
      feed_hero(*feeder, next_feed);
      next_feed += 1 / kTicksASecond;
    }
    return *guests_chore ? (*guests_chore)() : Result<>();
  });
  CAMRIG_TRY(reception);
  CAMRIG_TRY(feeder->read([](const Received&) {}));
  // A camera at rest would have shorter messages.
  const v1::Pose& last = reception->frames.back().poses(0);
  if (last.status() != v1::Pose::TRACKING) {
    return fail(ErrorCode::Unavailable, "the camera was not tracking: {}", last.ShortDebugString());
  }
  const auto growth = server->heap_growth();
  CAMRIG_TRY(growth);
  reception->heap_growth = *growth;
  return reception;
}

Result<Reception> send_bare(const std::vector<v1::Frame>& frames, const Crowd& crowd,
                            const Sitting& sitting) {
  const bool by_udp = crowd.transport == Transport::Udp;
  auto audience = Audience::with_room_for(crowd.size);
  CAMRIG_TRY(audience);
  const auto port = Socket::listen_anywhere(by_udp ? SOCK_DGRAM : SOCK_STREAM);
  CAMRIG_TRY(port);
  std::vector<sockaddr_in> addresses;
  std::vector<Socket> connections;
  for (std::size_t joined = 0; joined < crowd.size; ++joined) {
    auto peer = Peer::connect_to(crowd.transport, ntohs(port->address().sin_port));
    CAMRIG_TRY(peer);
    if (by_udp) {
      addresses.push_back(peer->udp_address());
    } else {
      auto connection = port->accept();
      CAMRIG_TRY(connection);
      connections.push_back(std::move(*connection));
    }
    audience->add(std::move(*peer));
  }
  const auto packets = packets_for(frames, crowd.transport, sitting.settle + sitting.length + 5);
  CAMRIG_TRY(pin_to(Cores::Sender));
  const Seconds tick_zero = now();
  const Child sender([&] {
    at_each_tick(tick_zero, packets, [&](std::string_view packet) {
      for (const sockaddr_in& address : addresses) {
        port->send_to(address, packet);
      }
      for (const Socket& connection : connections) {
        connection.send(packet);
      }
    });
  });
  CAMRIG_TRY(pin_to(Cores::Load));
  return audience->watch(sender, sitting, tick_zero);
}

Result<Reception> send_by_colyseus(const std::vector<v1::Frame>& frames, std::size_t size,
                                   const Sitting& sitting) {
  const std::string folder = CAMRIG_SOURCE_DIR "/tests/bench/colyseus";
  if (!std::filesystem::exists(folder + "/node_modules/colyseus")) {
    return fail(
        ErrorCode::FailedPrecondition,
        "Colyseus is not installed; `./dev bench colyseus` does that, given Node 20 or later");
  }
  std::vector<std::string> command{"env", "NODE_ENV=production", "node", folder + "/server.js",
                                   std::to_string(size)};
  google::protobuf::util::JsonPrintOptions with_zeros;
  with_zeros.always_print_primitive_fields = true;
  for (const v1::Frame& frame : frames) {
    std::ignore = google::protobuf::util::MessageToJsonString(frame.poses(0),
                                                              &command.emplace_back(), with_zeros);
  }
  const auto server = ServerProcess::start(std::move(command), Cores::Sender);
  CAMRIG_TRY(server);
  auto audience = gather({.transport = Transport::Colyseus, .size = size}, server->port);
  CAMRIG_TRY(audience);
  return audience->watch(*server->child, sitting);
}

}  // namespace camrig::bench
