#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include <fmt/core.h>
#include <tl/expected.hpp>

namespace camrig {

enum class ErrorCode : std::uint8_t {
  InvalidArgument,
  NotFound,
  FailedPrecondition,
  ResourceExhausted,
  Unavailable,
  Unauthenticated,
  PermissionDenied,
};

// An expected failure. The message names the cause in words that a user can act on.
struct Error {
  ErrorCode code = ErrorCode::InvalidArgument;
  std::string message;
  std::string field;  // The field or parameter at fault, if there is one.
  std::string limit;  // The name of the limit that was met, if one was.
};

template <typename T = void>
using Result = tl::expected<T, Error>;

using Failure = tl::unexpected<Error>;

template <typename... Args>
[[nodiscard]] Failure fail(ErrorCode code, fmt::format_string<Args...> text, Args&&... args) {
  return Failure(Error{code, fmt::format(text, std::forward<Args>(args)...), {}});
}

// `limit` is its name in docs/limits.md, and the message ends with it.
template <typename... Args>
[[nodiscard]] Failure over_limit(std::string_view limit, fmt::format_string<Args...> text,
                                 Args&&... args) {
  return Failure(Error{
      .code = ErrorCode::ResourceExhausted,
      .message = fmt::format("{} ({})", fmt::format(text, std::forward<Args>(args)...), limit),
      .limit = std::string(limit)});
}

template <typename... Args>
[[nodiscard]] Failure invalid(fmt::format_string<Args...> text, Args&&... args) {
  return fail(ErrorCode::InvalidArgument, text, std::forward<Args>(args)...);
}

// The message reads "<field> <text>", as in "distance must be a number".
template <typename... Args>
[[nodiscard]] Failure invalid_field(std::string_view field, fmt::format_string<Args...> text,
                                    Args&&... args) {
  return Failure(Error{ErrorCode::InvalidArgument,
                       fmt::format("{} {}", field, fmt::format(text, std::forward<Args>(args)...)),
                       std::string(field)});
}

}  // namespace camrig

// Returns from the calling function with the error, if `result` holds one.
#define CAMRIG_TRY(result)                                        \
  do {                                                            \
    if (const auto& camrig_outcome = (result); !camrig_outcome) { \
      return ::camrig::Failure(camrig_outcome.error());           \
    }                                                             \
  } while (false)
