#pragma once

#include <exception>

namespace camrig {

// Completes a coroutine. Expected failures are values, so an exception is a fault in the program
// and must end it, where `asio::detached` would swallow it.
inline void rethrow(const std::exception_ptr& error) {
  if (error) {
    std::rethrow_exception(error);
  }
}

}  // namespace camrig
