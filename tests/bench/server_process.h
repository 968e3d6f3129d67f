#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/result.h"
#include "child.h"
#include "peer.h"

namespace camrig::bench {

// A server on a loopback port of its own choosing.
struct ServerProcess {
  // The command must log "listening on 127.0.0.1:PORT". The caller moves to the load's core, unless
  // the server has both.
  static Result<ServerProcess> start(std::vector<std::string> command, Cores cores);

  // A client with no token is a spectator, as at a real event.
  static Result<ServerProcess> camrig(const std::string& program, Cores cores = Cores::Sender,
                                      const std::vector<std::string>& options = {});

  [[nodiscard]] Result<Peer> join_as_operator(Transport transport, v1::Hello hello = {}) const;

  // Resident memory that is no file's, in bytes, over what it had at its start.
  [[nodiscard]] Result<double> heap_growth() const;

  std::unique_ptr<Child> child;
  std::uint16_t port = 0;
  double first_heap = 0;
};

}  // namespace camrig::bench
