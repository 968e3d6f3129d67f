#include <algorithm>
#include <memory>

#include <CLI/CLI.hpp>
#include <arpa/inet.h>

#include "base/text.h"
#include "cli/common_options.h"
#include "cli/subcommand.h"
#include "client/sockets.h"

namespace camrig {
namespace {

struct HealthOptions {
  client::Address listening;
  bool ready = false;
  std::optional<double> timeout;
};

// A server on :: takes IPv4 too, and a container may have no ::1.
std::string host_to_ask(std::string host) {
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
  }
  in6_addr address{};
  const bool is_any_v6 =
      inet_pton(AF_INET6, host.c_str(), &address) == 1 && IN6_IS_ADDR_UNSPECIFIED(&address);
  return is_any_v6 || host == "0.0.0.0" ? "127.0.0.1" : host;
}

// The whole response. A server with TLS answers its probes without it too.
Result<std::string> fetch_probe(const client::Address& server, std::string_view path,
                                client::Duration timeout) {
  constexpr std::size_t kLongestAnswer = 4096;
  const client::Instant deadline = client::deadline_after(timeout);
  client::Sockets sockets{std::stop_token()};
  CAMRIG_TRY(sockets.connect(server, "", deadline));
  CAMRIG_TRY(sockets.write(
      fmt::format("GET {} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n", path)));
  std::string answer;
  while (answer.size() < kLongestAnswer) {
    const auto read = sockets.read();
    if (!read) {
      return answer.empty() ? Failure(read.error()) : Result<std::string>(answer);
    }
    if (const std::optional<std::string_view>& bytes = *read) {
      answer += *bytes;
    } else if (std::chrono::steady_clock::now() < deadline) {
      sockets.wait(deadline);
    } else {
      return fail(ErrorCode::Unavailable, "the server at {} did not answer within {:g} s",
                  to_text(server), timeout.count());
    }
  }
  return answer;
}

Result<> ask_health(const HealthOptions& options) {
  constexpr double kUsualTimeout = 2;
  const client::Address server{host_to_ask(options.listening.host), options.listening.port};
  const Result<std::string> answer =
      fetch_probe(server, options.ready ? "/readyz" : "/healthz",
                  client::Duration(options.timeout.value_or(kUsualTimeout)));
  CAMRIG_TRY(answer);
  const std::size_t head = std::min(answer->find("\r\n\r\n"), answer->size());
  const std::string body = CLI::detail::trim_copy(answer->substr(head));
  if (answer->starts_with("HTTP/1.1 200 ") && body == "ok") {
    fmt::print("ok\n");
    return {};
  }
  if (answer->starts_with("HTTP/1.1 503 ")) {
    return fail(ErrorCode::Unavailable, "not {}: {}", options.ready ? "ready" : "healthy",
                printable(body));
  }
  return fail(ErrorCode::Unavailable, "{} does not answer as camrig would: {}", to_text(server),
              quote(answer->substr(0, answer->find_first_of("\r\n"))));
}

}  // namespace

void add_health(CLI::App& app, Job& job) {
  const auto options = std::make_shared<HealthOptions>();
  CLI::App& command = *app.add_subcommand("health", "Ask the server on this machine if it is well");
  command.add_flag("--ready", options->ready, "Ask if it should be sent new clients");
  command.add_option("--host", options->listening.host, "The address that the server listens on")
      ->type_name("HOST")
      ->capture_default_str();
  command.add_option("--port", options->listening.port, "Its port")
      ->type_name("PORT")
      ->check(CLI::Range(1, 65535).description(""))
      ->capture_default_str();
  add_seconds_option(command, "--timeout", options->timeout, "How long to wait (default: 2)");
  command.footer(R"(Examples:
  camrig health
  camrig health --ready --port 7761

The exit status is 0 if /healthz, or /readyz, says ok. Otherwise it is 1, and the reason is printed.)");
  command.callback([&job, options] { job = [options] { return ask_health(*options); }; });
}

}  // namespace camrig
