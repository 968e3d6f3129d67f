#pragma once

#include "service/link.h"
#include "service/udp_channel.h"
#include "wire/commands.h"
#include "wire/framing.h"

namespace camrig {

class LiveRoom;

// One connected client.
struct Session {
  ClientId id = 0;
  Link& link;
  Encoding encoding = Encoding::Binary;
  LiveRoom* room = nullptr;  // Null until its hello.
  Dialect dialect;
  bool has_driven = false;  // It has sent input, so the room must hear when it leaves.
  bool is_waiting = false;  // For a level that it sent to be indexed.
  UdpChannel udp;
};

}  // namespace camrig
