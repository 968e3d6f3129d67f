#pragma once

#include <asio/io_context.hpp>
#include <asio/signal_set.hpp>
#include <asio/thread_pool.hpp>

#include "net/server.h"

namespace camrig {

class ThreadTeam;
class TlsAcceptor;

// Reads the tokens and the TLS certificate again on each SIGHUP. With neither, the signal is left
// alone, so that such a server still ends with its terminal.
class Reloader {
 public:
  Reloader(asio::io_context& io, ThreadTeam& team) : io_(io), team_(team), hangups_(io) {}

  // Either may be empty.
  void start(ReadTokens read, TlsAcceptor* tls);
  void stop();

 private:
  void await_signal();
  void adopt(Result<Tokens> tokens);

  asio::io_context& io_;
  ThreadTeam& team_;
  ReadTokens read_;
  TlsAcceptor* tls_ = nullptr;
  asio::signal_set hangups_;
  bool stopped_ = false;
  // Its own thread, so that a slow disk delays no tick, and a feeder's level delays no withdrawal.
  std::optional<asio::thread_pool> reader_;
};

}  // namespace camrig
