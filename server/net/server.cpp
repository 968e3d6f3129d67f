#include "net/server.h"

#include <csignal>

#include <asio/co_spawn.hpp>
#include <asio/post.hpp>
#include <asio/redirect_error.hpp>
#include <asio/use_awaitable.hpp>
#include <malloc.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include "net/connection.h"
#include "net/listen.h"
#include "net/log_throttle.h"
#include "net/reloader.h"
#include "net/rethrow.h"
#include "net/stop_signals.h"
#include "net/thread_team.h"
#include "net/tls_acceptor.h"
#include "net/udp_port.h"

namespace camrig {
namespace {

// The usual soft limit of 1,024 would cap the spectators.
void allow_many_sockets() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

// Left alone, glibc soon takes even a stalled reader's megabyte of replies from the heap, which
// then stays as large as the worst moment made it.
void give_back_large_buffers() {
  mallopt(M_MMAP_THRESHOLD, 256 * limits::kKiB);
  mallopt(M_TRIM_THRESHOLD, 4 * limits::kMiB);
}

Result<> check_exposure(const asio::ip::tcp::endpoint& endpoint, const ListenOptions& listen,
                        const Access& access) {
  if (endpoint.address().is_loopback()) {
    return {};
  }
  if (!listen.may_be_public) {
    return fail(ErrorCode::FailedPrecondition,
                "other machines could reach {}, so say who may join: give --tokens FILE, which "
                "`camrig token` makes, or let everyone in with --anonymous spectator, feeder or "
                "operator",
                endpoint.address().to_string());
  }
  if (access.tokens && listen.tls.certificate.empty()) {
    spdlog::warn("without --tls-cert, anyone on the way can read the tokens that clients send");
  }
  if (access.anonymous == Role::Operator) {
    spdlog::warn("anyone who can reach this address can watch and move every camera");
  } else if (access.anonymous == Role::Feeder) {
    spdlog::warn("anyone who can reach this address can watch live and change the world");
  }
  return {};
}

// Added once the server is to stop, so that load balancers send it no more clients.
class Departure final : public Bridge {
 public:
  [[nodiscard]] Result<> check_ready(Seconds /*now*/) const override {
    return fail(ErrorCode::Unavailable, "the server is stopping");
  }
};

// The port, and the life of the threads behind it. It runs on thread 0.
class Server {
 public:
  Server(asio::io_context& io, OpenPort port, const Site& site, TlsAcceptor* tls,
         const ServiceOptions& options)
      : io_(io),
        acceptor_(std::move(port.tcp)),
        udp_(std::move(port.udp)),
        tls_(tls),
        team_(io, site, tls, udp_, options),
        drain_timer_(io) {
    log_throttle_.set_rate(options.limits.log_rate);
  }

  Result<> start(const ListenOptions& listen, ServiceOptions options) {
    reloader_.start(listen.reread_tokens, tls_);
    CAMRIG_TRY(team_.start(std::move(options), [this, &listen](Seconds /*now*/) {
      log_throttle_.report();
      if (listen.should_stop && listen.should_stop()) {
        stop();
      }
    }));
    asio::co_spawn(io_, accept(), rethrow);
    asio::co_spawn(
        io_,
        udp_.receive_until_stopped(clock(), std::bind_front(&ThreadTeam::receive_datagram, &team_)),
        rethrow);
    return {};
  }

  void run() {
    io_.run();
    team_.join();
  }

  void drain_and_stop(int signal, Seconds drain) {
    spdlog::info("stopping on {}", signal == SIGINT ? "SIGINT" : "SIGTERM");
    if (signal == SIGINT || drain <= 0) {
      stop();
      return;
    }
    spdlog::info("no longer ready, but serving for {:g} s more", drain);
    team_.front().add_bridge(std::make_unique<Departure>());
    drain_timer_.expires_at(clock().at(clock().now() + drain));
    drain_timer_.async_wait([this](const asio::error_code& /*never*/) { stop(); });
  }

 private:
  const ServerClock& clock() { return team_.front().context().clock; }

  asio::awaitable<void> accept() {
    asio::steady_timer pause(io_);
    asio::error_code last_error;
    while (acceptor_.is_open()) {
      asio::error_code error;
      asio::ip::tcp::socket socket =
          co_await acceptor_.async_accept(asio::redirect_error(asio::use_awaitable, error));
      if (!acceptor_.is_open()) {
        break;
      }
      if (!error) {
        std::make_shared<Connection>(std::move(socket), team_.front().context())->start();
      } else {
        // Such as running out of descriptors, which only time can cure.
        if (error != last_error) {
          spdlog::error("cannot accept connections: {}", error.message());
        }
        pause.expires_after(std::chrono::milliseconds(100));
        co_await pause.async_wait(asio::use_awaitable);
      }
      last_error = error;
    }
  }

  void stop() {
    if (!acceptor_.is_open()) {
      return;
    }
    acceptor_.close();
    udp_.stop();
    reloader_.stop();
    if (tls_ != nullptr) {
      tls_->stop();
    }
    team_.stop();
  }

  asio::io_context& io_;
  LogThrottle log_throttle_;
  asio::ip::tcp::acceptor acceptor_;
  UdpPort udp_;
  TlsAcceptor* tls_;
  ThreadTeam team_;
  asio::steady_timer drain_timer_;
  Reloader reloader_{io_, team_};
};

}  // namespace

Result<> run_server(const ListenOptions& listen, ServiceOptions options,
                    const std::function<void(const std::string& address)>& on_ready) {
  allow_many_sockets();
  give_back_large_buffers();
  // A log whose reader has gone must not take the cameras with it.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);

  SiteOptions site_options = listen.site;
  site_options.allowed_hosts.push_back(listen.host);
  const Result<Site> site = Site::load(std::move(site_options));
  CAMRIG_TRY(site);

  asio::io_context io(1);
  const Result<std::unique_ptr<TlsAcceptor>> tls = TlsAcceptor::open(listen.tls);
  CAMRIG_TRY(tls);
  Result<OpenPort> port = open_port(io, listen);
  CAMRIG_TRY(port);
  const asio::ip::tcp::endpoint endpoint = port->tcp.local_endpoint();
  CAMRIG_TRY(check_exposure(endpoint, listen, options.access));
  Server server(io, std::move(*port), *site, tls->get(), options);
  const StopListener on_signal([&](int signal) {
    asio::post(io, [&, signal] { server.drain_and_stop(signal, listen.drain.value_or(0)); });
  });
  CAMRIG_TRY(server.start(listen, std::move(options)));

  spdlog::info("listening on {} (TCP, UDP, WebSocket and HTTP)", address_text(endpoint));
  if (on_ready) {
    on_ready(viewer_address(endpoint, *tls != nullptr));
  }
  server.run();
  return {};
}

}  // namespace camrig
