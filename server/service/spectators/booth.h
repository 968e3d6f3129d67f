#pragma once

#include <map>
#include <string>

#include "room/spectator_rules.h"
#include "service/show.h"

namespace camrig {

// One spectator's own cameras, and the show as it sees it with them. They are in no room and no
// log, and can read only what spectators are shown. One hides any of the room's that has its name.
class Booth final : public ShowView {
 public:
  // `shown` is what all spectators see, `held_back` behind the room. It must outlive the booth.
  Booth(const ShowView& shown, const SpectatorRules& rules, Seconds held_back)
      : shown_(shown), rules_(rules), held_back_(held_back) {}

  // PERMISSION_DENIED unless it is for one of these cameras, or makes one.
  Result<> apply(const Command& command);
  // Follows each step of what is shown.
  void follow();
  // One step of its cameras, as long as all that it has followed since the last.
  void film();

  [[nodiscard]] const Cameras& own() const { return cameras_; }

  [[nodiscard]] const Room& world() const override { return shown_.world(); }

  [[nodiscard]] std::size_t camera_count() const override {
    return shown_.camera_count() + cameras_.all().size();
  }
  [[nodiscard]] Result<> check_camera(std::string_view name) const override;
  [[nodiscard]] Result<> check_not_withheld(std::string_view name) const override;
  [[nodiscard]] const Pose* pose_of(std::string_view camera) const override;
  void visit_poses(const PoseVisitor& visit) const override;

  void describe(Frame frame, v1::Description& out) const override;
  [[nodiscard]] Timeline timeline(std::string_view camera) const override;

 private:
  Result<> set_camera(SetCamera set);
  [[nodiscard]] Result<> check_can_make(const SetCamera& set) const;
  [[nodiscard]] Result<> check_lag(const SetCamera& set) const;
  [[nodiscard]] Result<> check_target_foresight(const RigType& type, const SetCamera& set) const;
  [[nodiscard]] Failure not_own(std::string_view name) const;

  const ShowView& shown_;
  SpectatorRules rules_;
  Seconds held_back_;
  Cameras cameras_;  // Their delays count from the present of what is shown.
  struct Unfilmed {
    int steps = 0;
    Seconds dt = 0;  // Of the action.
    bool jumped = false;
  } unfilmed_;
  // The same delays as the spectator counts them, from the room's present.
  std::map<std::string, Value, std::less<>> delays_;
};

}  // namespace camrig
