#pragma once

#include <memory>

#include "service/access/tokens.h"
#include "service/allowance.h"
#include "service/link.h"
#include "service/role.h"
#include "service/udp_channel.h"
#include "wire/commands.h"
#include "wire/framing.h"

namespace camrig {

class ServedRoom;
struct Metrics;

// One connected client.
struct Session {
  ClientId id = 0;
  Link& link;
  Encoding encoding = Encoding::Binary;
  Peer peer;
  Metrics* metrics = nullptr;  // Its service's.
  Role role = Role::Spectator;
  std::shared_ptr<const Token> token;  // Null for an anonymous client.
  int failed_hellos = 0;
  bool is_dismissed = false;   // Its link is closing, so its datagrams no longer count.
  ServedRoom* room = nullptr;  // Null until its hello.
  Dialect dialect;
  bool has_driven = false;  // It has sent input, so the room must hear when it leaves.
  bool is_waiting = false;  // For a level that it sent to be indexed, the disk or an origin.
  UdpChannel udp;
  Allowance udp_allowance;  // Its connection has another.
  std::size_t datagrams_dropped = 0;
  Seconds last_datagram = 0;
  bool wants_udp_frames = false;
};

}  // namespace camrig
