#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"

namespace camrig {

enum class BusTopic : std::uint8_t { Unknown, Notices, Poses, Sights, Ticks, Questions, Answers };

// The NATS subjects of one deployment. docs/relays.md lists them.
class Subjects {
 public:
  struct Parts {
    BusTopic topic = BusTopic::Unknown;
    std::string_view key;  // The `token` of a room, or the number of an origin or a relay.
  };

  static constexpr std::string_view kUsualPrefix = "camrig";
  static Result<> check_prefix(std::string_view prefix);

  // A name as one token, which can hold no separator or wildcard.
  static std::string token(std::string_view name);
  // A number that tells this process from every other.
  static std::uint64_t random_id();

  explicit Subjects(std::string prefix) : prefix_(std::move(prefix)) {}

  // Each part is a `token`, or "*".
  [[nodiscard]] std::string of(BusTopic topic, std::string_view room,
                               std::string_view camera = "") const;
  [[nodiscard]] std::string of(BusTopic topic, std::uint64_t id) const;

  [[nodiscard]] Parts parse(std::string_view subject) const;

 private:
  std::string prefix_;
};

}  // namespace camrig
