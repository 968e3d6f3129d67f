#pragma once

#include <map>
#include <string>
#include <vector>

#include "camera/camera.h"
#include "replay/explain/account.h"
#include "replay/explain/selection.h"
#include "replay/explain/subject_course.h"

namespace camrig {

// Draws up an account of each pose as the cameras step. The shares of the input and of the feed
// are found by stepping copies of the rig without them.
class Accountant final : public Witness {
 public:
  explicit Accountant(Selection cameras) : followed_(std::move(cameras)) {}

  // Null if the camera had no pose in the tick at `now`.
  [[nodiscard]] const Account* account_of(std::string_view camera, Seconds now) const;
  // Drops the cameras that did not step at `now`.
  void forget_others(Seconds now) { forget_others(ledgers_, now); }

  void begin(const Camera& camera, const Surroundings& room) override;
  void end(const Camera& camera, const Surroundings& room) override;
  void before_rig(const Rig& rig, const Moment& moment) override;
  void after(Contributor contributor, const Shot& shot) override;
  void blended(const Shot& shot, bool cut) override;
  void deliberated(director::Verdict verdict) override;

 private:
  struct Ledger;
  using Ledgers = std::map<std::string, std::unique_ptr<Ledger>, std::less<>>;

  // What has been seen of the step that is under way.
  struct Step {
    std::optional<Pose> before;
    bool directs = false;
    const Programme* programme = nullptr;
    int rig_steps = 0;
    std::optional<Stance> undriven;  // The rig's shot without this tick's input.
    std::optional<Stance> foretold;  // The same, had the subject carried on as it was going.
    bool teleported = false;
    bool playhead_jumped = false;
    std::optional<Contributor> first_to_cut;
    bool blended = false;
  };

  struct Ledger {
    Seconds now = -kUnlimited;
    bool follows_on = false;  // From a step in the tick before.
    bool has_pose = false;
    Step step;
    Account account;
    SubjectCourse course;
    Ledgers sources;  // A director's copies, which are not the room's cameras of those names.
  };

  static void forget_others(Ledgers& ledgers, Seconds now);
  static void note_subject(const Subject& subject, const Surroundings& room, Seconds time,
                           Ledger& ledger);
  [[nodiscard]] const Ledger* source_of(const Ledger& director, const Direction& direction,
                                        const Surroundings& room) const;
  static void take_over_source(const Ledger& source, const Pose& pose, Ledger& ledger);
  static CutCause cause_of_cut(const Step& step, const Surroundings& room);

  Selection followed_;
  Ledgers ledgers_;
  std::vector<Ledger*> open_;  // The innermost last. Null for a camera that is not followed.
};

}  // namespace camrig
