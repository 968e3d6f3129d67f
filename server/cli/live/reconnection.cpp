#include "cli/live/reconnection.h"

#include <chrono>
#include <optional>
#include <string>
#include <utility>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "cli/common_options.h"
#include "cli/interruption.h"
#include "client/attempt.h"

namespace camrig {

void add_reconnect_option(CLI::App& command, client::Duration& patience) {
  const auto set_patience = [&patience](const std::string& text) {
    const auto seconds = parse_seconds(text);
    if (!seconds || *seconds < 0) {
      throw CLI::ValidationError(
          "--reconnect", fmt::format("must be seconds, as 0, 90 or 2m30s, not {}", quote(text)));
    }
    patience = client::Duration(*seconds);
  };
  command
      .add_option_function<std::string>(
          "--reconnect", set_patience,
          fmt::format("If the server is lost, try again for this long (default: {:g})",
                      kDefaultReconnectTime.count()))
      ->type_name("SECONDS");
}

Result<bool> reconnect(client::Connection& connection, const Error& failure,
                       const client::Options& options, client::Duration patience) {
  if (!connection.lost() || patience <= client::Duration()) {
    return Failure(failure);
  }
  fmt::print(stderr, "{}; trying again for up to {:.1f} s\n", failure.message, patience.count());
  const auto deadline = client::deadline_after(patience);
  Error last = failure;
  client::Duration delay = client::kFirstRetryDelay;
  std::optional<client::Attempt> attempt(std::in_place, options, delay, v1::ClientMessage());
  while (!interrupted()) {
    if (auto outcome = attempt->take_outcome(kInterruptionDelay)) {
      if (*outcome) {
        connection = std::move(**outcome);
        fmt::print(stderr, "connected again\n");
        return true;
      }
      last = outcome->error();
      if (!client::may_pass(last)) {
        return Failure(last);
      }
      delay = client::next_retry_delay(delay);
      attempt.emplace(options, delay, v1::ClientMessage());
    }
    if (std::chrono::steady_clock::now() >= deadline) {
      return fail(last.code, "gave up after {:.1f} s: {}", patience.count(), last.message);
    }
  }
  return false;
}

}  // namespace camrig
