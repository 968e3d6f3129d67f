#pragma once

#include "base/boxed.h"
#include "world/driver.h"

namespace camrig {

// A camera's `Driver`, made when its first input comes. Most cameras never get any, and a smaller
// camera steps faster.
class Seat {
 public:
  static constexpr Controls kUntouched{};

  void report(ClientId client, const InputState& state, Seconds now) {
    (taken_ ? *taken_ : taken_.emplace()).driver.report(client, state, now);
  }

  void leave(ClientId client) {
    if (taken_) {
      taken_->driver.leave(client);
    }
  }

  // What was done since the last call, which is then `controls()` until `rest()`.
  const Controls& take(Seconds now) {
    return taken_ ? (taken_->controls = taken_->driver.take(now)) : kUntouched;
  }

  void rest() {
    if (taken_) {
      taken_->controls = {};
    }
  }

  [[nodiscard]] const Controls& controls() const { return taken_ ? taken_->controls : kUntouched; }
  [[nodiscard]] ClientId client() const { return taken_ ? taken_->driver.client() : 0; }
  [[nodiscard]] std::uint32_t sequence() const { return taken_ ? taken_->driver.sequence() : 0; }

  void keep(Archive& archive) { archive.keep(taken_); }

 private:
  struct Taken {
    Driver driver;
    Controls controls;

    void keep(Archive& archive) { archive.keep(driver, controls); }
  };

  Boxed<Taken> taken_;
};

}  // namespace camrig
