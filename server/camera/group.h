#pragma once

#include <memory>

#include "camera/group_heading.h"
#include "camera/roster.h"

namespace camrig {

// Reads several targets as one subject, at their weighted centre. It has `SubjectReader`'s calls.
class Group {
 public:
  // Members that this adds or drops fade in or out from the next read.
  void recast(std::shared_ptr<const Casting> casting);

  void run_backwards(bool backwards);

  std::optional<Subject> read(const Tracks& tracks, Seconds room_time, Seconds dt, Seconds reach);
  [[nodiscard]] Future future(Seconds step, Seconds reach);
  // For `Future::at`. Its members last until the next call.
  std::optional<Subject> foresee(Seconds ahead);

  // The longest that any member needs.
  [[nodiscard]] Seconds suggested_delay(const Tracks& tracks);

  void restart();
  void keep(Archive& archive);

 private:
  void enlist(const Tracks& tracks);
  void call_roster(Seconds time, bool opening);
  [[nodiscard]] bool is_gone() const;
  // `sight(entry, stint)` says where each member is.
  template <typename Sight>
  std::optional<Subject> gather(Seconds time, Gathering& gathering, Sight sight);

  std::shared_ptr<const Casting> casting_;
  bool recast_ = false;  // Since the last read.
  std::uint64_t generation_ = 0;

  GroupClock clock_;  // All the times below are on it.
  Roster roster_;
  GroupHeading heading_;
  bool started_ = false;
  Seconds time_ = 0;  // Of the last read.
  Seconds edge_ = 0;  // Of what the roster knows.
  std::uint32_t shot_ = 0;
  Ring<Seconds> cuts_;  // Between those two.

  Gathering present_;
  Gathering foreseen_;
};

}  // namespace camrig
