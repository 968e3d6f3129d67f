#pragma once

#include <cstdint>
#include <random>
#include <stdexcept>

#include <fmt/format.h>

#include "math/smoother.h"
#include "math/types.h"

namespace camrig::faults {

// A promise that the server did not keep. It ends the run.
struct Violation : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <typename... Args>
void require(bool holds, fmt::format_string<Args...> text, Args&&... args) {
  if (!holds) {
    throw Violation(fmt::format(text, std::forward<Args>(args)...));
  }
}

// The virtual time and the luck of one seed. It uses no standard distribution, since those differ
// between libraries, and a seed must fail alike everywhere.
class Run {
 public:
  explicit Run(std::uint64_t seed) : random_(seed) {}

  double between(double low, double high) {
    return low + ((high - low) * static_cast<double>(random_() >> 11U) * 0x1p-53);
  }
  bool chance(double probability) { return between(0, 1) < probability; }
  std::size_t below(std::size_t count) { return random_() % count; }
  template <typename Items>
  auto& one_of(Items& items) {
    return items[below(items.size())];
  }

  // Whether something that happens about once in `seconds` does so in this step.
  bool about_every(Seconds seconds) { return chance(step_ / seconds); }
  bool fault_about_every(Seconds seconds) { return stormy && about_every(seconds); }

  void step() {
    step_ = between(0.002, 0.03);
    now += step_;
  }

  Seconds now = 0;
  bool stormy = true;

 private:
  std::mt19937_64 random_;
  Seconds step_ = 0;
};

// A fault that comes and goes by itself while the storm lasts.
class Spell {
 public:
  Spell(Seconds about_every, Seconds longest) : about_every_(about_every), longest_(longest) {}

  void step(Run& run) {
    if (run.fault_about_every(about_every_)) {
      until_ = run.now + run.between(0, longest_);
    }
    is_on_ = run.stormy && run.now < until_;
  }
  explicit operator bool() const { return is_on_; }

 private:
  Seconds about_every_;
  Seconds longest_;
  Seconds until_ = 0;
  bool is_on_ = false;
};

}  // namespace camrig::faults
