#pragma once

#include <functional>
#include <string>
#include <vector>

#include "audience.h"
#include "server_process.h"

// Three ways to send a crowd one pose a tick. Each starts a sender on one core and the crowd on
// another, and measures one sitting.
namespace camrig::bench {

struct Crowd {
  Transport transport = Transport::Udp;
  std::size_t size = 0;
  Seconds batch_time = 0;
};

inline constexpr Seconds kBatchTime = 0.1;

// For a mean cost; and for what is rare, where it waits out a batch and the longest catching up.
inline constexpr Sitting kShortSitting{.settle = 0.5, .length = 1.5, .linger = 0};
inline constexpr Sitting kLongSitting{.settle = 1, .length = 8, .linger = 0.5};

// Joins a server once its crowd has, and returns what it will do during the sitting.
using Guest = std::function<Result<Chore>(const ServerProcess&)>;

// The crowd watches "tv", a `chase` camera on "hero", who is fed at 60 Hz.
Result<Reception> send_by_camrig(const std::string& program, const Crowd& crowd,
                                 const Sitting& sitting, const Guest& guest = {});

// A process that waits as Asio's timer does, and then makes one system call for each spectator.
// These two send the poses of `frames` in a loop.
Result<Reception> send_bare(const std::vector<v1::Frame>& frames, const Crowd& crowd,
                            const Sitting& sitting);

// colyseus/server.js.
Result<Reception> send_by_colyseus(const std::vector<v1::Frame>& frames, std::size_t size,
                                   const Sitting& sitting);

}  // namespace camrig::bench
