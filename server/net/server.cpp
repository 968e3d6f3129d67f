#include "net/server.h"

#include <csignal>

#include <asio/co_spawn.hpp>
#include <asio/post.hpp>
#include <asio/redirect_error.hpp>
#include <asio/signal_set.hpp>
#include <asio/thread_pool.hpp>
#include <asio/use_awaitable.hpp>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include "net/connection.h"
#include "net/listen.h"
#include "net/rethrow.h"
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

// All but the background jobs runs on one thread, so nothing here or in the service needs a lock.
class Server {
 public:
  Server(asio::io_context& io, OpenPort port, const Site& site, JournalFactory make_journal)
      : io_(io),
        acceptor_(std::move(port.tcp)),
        udp_(std::move(port.udp)),
        service_(std::move(make_journal), udp_, std::bind_front(&Server::in_background, this)),
        context_{.service = service_, .site = site},
        tick_timer_(io),
        signals_(io, SIGINT, SIGTERM) {}

  Result<> start(std::vector<StartingRoom> rooms) {
    CAMRIG_TRY(service_.start(std::move(rooms), context_.clock.now()));
    asio::co_spawn(io_, tick(), rethrow);
    asio::co_spawn(io_, accept(), rethrow);
    asio::co_spawn(io_, udp_.receive_until_closed(context_), rethrow);
    signals_.async_wait([this](const asio::error_code& /*never*/, int signal) { stop(signal); });
    return {};
  }

 private:
  void in_background(std::function<void()> work, std::function<void(Seconds)> then) {
    asio::post(background_, [this, work = std::move(work), then = std::move(then)]() mutable {
      work();
      asio::post(io_, [this, then = std::move(then)] { then(context_.clock.now()); });
    });
  }

  asio::awaitable<void> tick() {
    // A room that opens meanwhile has a deadline of its own, which must not be missed by much.
    constexpr Seconds kLongestSleep = 0.02;
    while (acceptor_.is_open()) {
      const Seconds now = context_.clock.now();
      service_.advance(now);
      tick_timer_.expires_at(
          context_.clock.at(std::min(service_.next_deadline(), now + kLongestSleep)));
      asio::error_code cancelled;
      co_await tick_timer_.async_wait(asio::redirect_error(asio::use_awaitable, cancelled));
    }
  }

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
        std::make_shared<Connection>(std::move(socket), context_)->start();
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

  void stop(int signal) {
    spdlog::info("stopping on {}", signal == SIGINT ? "SIGINT" : "SIGTERM");
    acceptor_.close();
    udp_.close();
    tick_timer_.cancel();
    // A copy, since one that closes at once leaves the set.
    for (Connection* connection : std::set(context_.connections)) {
      connection->refuse({ErrorCode::Unavailable, "the server is stopping"});
    }
  }

  asio::io_context& io_;
  asio::ip::tcp::acceptor acceptor_;
  UdpPort udp_;
  Service service_;
  NetContext context_;
  asio::steady_timer tick_timer_;
  asio::signal_set signals_;
  asio::thread_pool background_{1};
};

}  // namespace

Result<> run_server(const ListenOptions& listen, ServiceOptions options,
                    const std::function<void(const std::string& address)>& on_ready) {
  allow_many_sockets();
  // A log whose reader has gone must not take the cameras with it.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);

  SiteOptions site_options = listen.site;
  site_options.allowed_hosts.push_back(listen.host);
  const Result<Site> site = Site::load(std::move(site_options));
  CAMRIG_TRY(site);

  asio::io_context io(1);
  Result<OpenPort> port = open_port(io, listen);
  CAMRIG_TRY(port);
  const asio::ip::tcp::endpoint endpoint = port->tcp.local_endpoint();
  Server server(io, std::move(*port), *site, std::move(options.make_journal));
  CAMRIG_TRY(server.start(std::move(options.rooms)));

  if (!endpoint.address().is_loopback()) {
    spdlog::warn("anyone who can reach this address can watch and move every camera");
  }
  spdlog::info("listening on {} (TCP, UDP, WebSocket and HTTP)", address_text(endpoint));
  if (on_ready) {
    const bool everywhere = endpoint.address().is_unspecified();
    on_ready(everywhere ? fmt::format("localhost:{}", endpoint.port()) : address_text(endpoint));
  }
  io.run();
  return {};
}

}  // namespace camrig
