#pragma once

#include <memory>
#include <optional>

#include "movers/mover.h"
#include "movers/walker.h"
#include "world/driver.h"
#include "world/track.h"

namespace camrig {

// A target that the server drives: a body, its mover, and whoever is steering it.
class MovedTarget {
 public:
  // `start` is where the target already stands, if it exists.
  explicit MovedTarget(const std::optional<Body>& start = std::nullopt)
      : body_(start.value_or(Body())), unplaced_(!start) {}

  // Fails, and changes nothing, if the parameters contradict each other.
  Result<> change(const MoverType& type, Tuning tuning);

  void step(Seconds now, Seconds dt, std::optional<Radians> camera_yaw, const Terrain& terrain);
  // Where the last step left it.
  [[nodiscard]] const Sample& sample() const { return sample_; }

  // These need a successful `change`.
  [[nodiscard]] const MoverType& type() const { return *type_; }
  [[nodiscard]] std::string_view relative_to() const { return mover_->relative_to(); }

  [[nodiscard]] double interest() const { return interest_; }

  // Those that have been set, in canonical form.
  [[nodiscard]] const Params& params() const { return params_; }
  Driver& driver() { return driver_; }

  // The whole table of a mover: the body's parameters, then its own.
  static ParamTable table_of(const MoverType& type);

  // Unlike most, it keeps its parameters too.
  void keep(Archive& archive);

 private:
  void configure(ParamReader& params);

  const MoverType* type_ = nullptr;
  std::unique_ptr<Mover> mover_;
  Params params_;
  Driver driver_;
  Walker walker_;
  Body body_;
  Sample sample_;
  double interest_ = InterestHistory::kUsual;
  bool unplaced_;
  bool restart_ = true;
  bool teleported_ = false;
};

}  // namespace camrig
