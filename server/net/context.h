#pragma once

#include <array>
#include <set>
#include <vector>

#include <asio/thread_pool.hpp>
#include <unistd.h>

#include "net/server_clock.h"
#include "net/site.h"
#include "net/turns.h"
#include "service/address_accounts.h"
#include "service/admission.h"
#include "service/service.h"

namespace camrig {

class Connection;
class TlsAcceptor;
struct NetContext;

// What the connections of all threads share.
struct Premises {
  const Site& site;
  TlsAcceptor* tls = nullptr;  // Null on a server without a certificate.
  const Limits limits;
  const std::size_t room_threads = 1;
  const ServerClock clock;
  std::vector<NetContext*> threads;
  // Only thread 0 uses it.
  Admission admission{limits, static_cast<std::size_t>(sysconf(_SC_OPEN_MAX)), room_threads};
  // For the crew's long messages and replies, which so never wait behind a stranger's.
  asio::thread_pool decoder{1};
  asio::thread_pool background{1};
};

// What the connections of one thread share.
struct NetContext {
  asio::io_context& io;
  Service& service;
  Premises& premises;
  const ServerClock& clock = premises.clock;
  std::set<Connection*> connections;  // Those whose sockets are open.
  AddressAccounts accounts;
  // Each thread has one, as it has its own accounts of the time that it takes.
  asio::thread_pool spectators_decoder{1};
  Turns turns{io, clock, [this] { return service.next_deadline(); }};
  // Small, since the others and the tick get a turn after each read.
  std::array<char, 4 * limits::kKiB> read_buffer{};
  bool is_stopping = false;
};

}  // namespace camrig
