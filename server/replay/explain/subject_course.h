#pragma once

#include <optional>
#include <string>

#include "camera/subject.h"
#include "replay/explain/account.h"

namespace camrig {

// Follows a camera's subject from tick to tick, to tell where it would be had it just carried on.
class SubjectCourse {
 public:
  // `dt` is the playhead's. With `afresh`, what came before says nothing about it.
  void observe(const Subject& subject, Seconds dt, bool afresh);

  // The last subject observed, as the two before it foretold. It lasts until the next call.
  [[nodiscard]] const std::optional<Subject>& foretold() const { return foretold_; }
  [[nodiscard]] const Swerve& swerve() const { return swerve_; }
  [[nodiscard]] const Swerve& sharpest() const { return sharpest_; }

 private:
  struct Seen {
    Vec3 pivot{};
    Sighting target;
    std::vector<Member> members;
    Seconds dt = 0;
  };

  void foretell(const Subject& subject, Seconds dt);

  std::size_t seen_ = 0;  // In a row.
  Seen last_;
  Seen before_;
  std::optional<Subject> foretold_;
  Gathering group_;
  Swerve swerve_;
  Swerve sharpest_;
};

}  // namespace camrig
