#pragma once

#include <asio/ip/tcp.hpp>

// Notices a host that has gone without closing its connection. It is the peer's kernel that
// answers, so a program that is only paused is never taken for gone. TCP_USER_TIMEOUT would drop
// that too.
namespace camrig {

// Has the kernel end the connection if the host stops answering while nothing is being sent.
void probe_when_idle(asio::ip::tcp::socket& socket);

// Whether the host has stopped answering while bytes wait for it. Keepalive does not run then, and
// the kernel would retry for a quarter of an hour.
bool has_vanished(asio::ip::tcp::socket& socket);

}  // namespace camrig
