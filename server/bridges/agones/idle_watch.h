#pragma once

#include <functional>
#include <optional>

#include "math/smoother.h"
#include "service/bridge.h"

namespace camrig {

// Notices that a match is over: there has been no feeder or operator for `patience`, and then for
// the spectators' delay. The wait begins when the last leaves, or when `is_expected` turns true, so
// a server that is kept in reserve stays.
class IdleWatch final : public Bridge {
 public:
  // `is_expected` may be empty.
  IdleWatch(Seconds patience, std::function<bool()> is_expected)
      : patience_(patience), is_expected_(std::move(is_expected)) {}

  void start(Service& service, const Wake& /*wake*/) override { service_ = &service; }
  void advance(Seconds now) override;

  [[nodiscard]] bool is_over() const { return is_over_; }

 private:
  Seconds patience_;
  std::function<bool()> is_expected_;
  const Service* service_ = nullptr;
  Seconds next_look_ = -kUnlimited;
  std::optional<Seconds> last_wanted_;
  bool is_over_ = false;
};

}  // namespace camrig
