#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

#include "math/archive.h"
#include "math/types.h"

namespace camrig {

// A running digest of exact values, in order. It detects a replay that has drifted, not tampering.
class StateHash {
 public:
  template <typename... Values>
  void add(const Values&... values) {
    (add_one(values), ...);
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

  void keep(Archive& archive) { archive.keep(value_); }

 private:
  // The multiply is off the chain of dependent steps, so words are taken at two cycles each.
  void add_word(std::uint64_t word) {
    value_ = std::rotl(value_, 23) + ((word ^ (word >> 32U)) * 0x9e3779b97f4a7c15U);
  }

  void add_one(std::integral auto number) { add_word(static_cast<std::uint64_t>(number)); }
  void add_one(double number) { add_word(std::bit_cast<std::uint64_t>(number)); }
  void add_one(const Vec2& vector) { add(vector.x, vector.y); }
  void add_one(const Vec3& vector) { add(vector.x, vector.y, vector.z); }
  void add_one(const Quat& rotation) { add(rotation.x, rotation.y, rotation.z, rotation.w); }

  void add_one(std::string_view text) {
    for (const char letter : text) {
      add_word(static_cast<unsigned char>(letter));
    }
    add_word(text.size());
  }

  template <typename T>
  void add_one(const std::optional<T>& maybe) {
    add_one(maybe.has_value());
    if (maybe) {
      add_one(*maybe);
    }
  }

  template <typename Part>
    requires requires(const Part& part, StateHash& hash) { part.hash(hash); }
  void add_one(const Part& part) {
    part.hash(*this);
  }

  std::uint64_t value_ = 1;
};

}  // namespace camrig
