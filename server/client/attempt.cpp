#include "client/attempt.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "client/public_messages.h"

namespace camrig::client {
namespace {

// False if it was stopped first.
bool sleep_for(Duration delay, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, stop, delay,
                                                 [&] { return stop.stop_requested(); });
}

Result<Connection> try_to_connect(const Options& options, const v1::ClientMessage& first_request) {
  CAMRIG_TRY(check_text("room", options.room));
  CAMRIG_TRY(check_text("frame", options.frame));
  CAMRIG_TRY(check_text("clock", options.clock));
  // The message of `check_text` would show the secret.
  if (!is_printable(options.token)) {
    return invalid_field("token", "must be UTF-8 with no control characters");
  }
  auto connection = Connection::open(options);
  if (connection && first_request.body_case() != v1::ClientMessage::BODY_NOT_SET) {
    CAMRIG_TRY(connection->request(first_request));
  }
  return connection;
}

}  // namespace

Duration next_retry_delay(Duration last) {
  constexpr Duration kLongest{2};
  return std::min(2 * last, kLongest);
}

bool may_pass(const Error& error) {
  return error.code == ErrorCode::Unavailable || error.code == ErrorCode::ResourceExhausted ||
         (error.code == ErrorCode::NotFound && error.field == "room");
}

Attempt::Attempt(Options options, Duration delay, const v1::ClientMessage& first_request) {
  std::packaged_task task(
      [options = std::move(options), delay, first_request](const std::stop_token& stop) mutable {
        options.stop = stop;
        return sleep_for(delay, stop) ? try_to_connect(options, first_request)
                                      : fail(ErrorCode::Unavailable, "the client was closed");
      });
  outcome_ = task.get_future();
  thread_ = std::jthread(std::move(task));
}

std::optional<Result<Connection>> Attempt::take_outcome(Duration timeout) {
  if (outcome_.wait_until(deadline_after(timeout)) != std::future_status::ready) {
    return std::nullopt;
  }
  thread_.join();  // Or its destructor would stop the new connection.
  return outcome_.get();
}

}  // namespace camrig::client
