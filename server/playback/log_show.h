#pragma once

#include <memory>
#include <vector>

#include "playback/deck.h"
#include "playback/guests.h"
#include "playback/recorded_cameras.h"
#include "playback/reel.h"
#include "playback/survey.h"
#include "service/show.h"

namespace camrig {

// A log that is played to clients, with the cameras that they add to it.
class LogShow final : public Show {
 public:
  // `survey` is of the same log, and in the same scope. It stands at the first tick.
  static Result<std::unique_ptr<LogShow>> open(std::unique_ptr<LogPlayer> player, Survey survey);

  [[nodiscard]] const Room& world() const override { return reel_.player().room(); }
  [[nodiscard]] Surroundings surroundings(const CameraIndex& cameras) const override;

  Result<> apply(const Command& command) override;
  [[nodiscard]] Result<> check_world_can_change() const override;
  Result<> set_playback(const v1::SetPlayback& request, v1::Playback& reply) override;
  Result<Journal*> journal() override;

  std::size_t step(Tick tick) override;
  void keep_whole_history(bool is_needed) override { keeps_whole_history_ = is_needed; }

  [[nodiscard]] std::size_t camera_count() const override;
  [[nodiscard]] Result<> check_camera(std::string_view name) const override;
  [[nodiscard]] const Pose* pose_of(std::string_view camera) const override;
  void visit_poses(const PoseVisitor& visit) const override;

  void describe(Frame frame, v1::Description& out) const override;
  [[nodiscard]] Timeline timeline(std::string_view camera) const override;

 private:
  LogShow(std::unique_ptr<LogPlayer> player, Survey survey);

  Result<> wind(const Deck::Move& move);
  [[nodiscard]] Seconds history_needed(double position) const;
  [[nodiscard]] Result<> check_is_for_guest(const Action& action) const;

  Survey survey_;
  std::vector<TimeSpan> gaps_;
  Deck deck_;
  Reel reel_;
  RecordedCameras recorded_;
  Guests guests_;
  Tick tick_ = 0;
  Deck::Move move_;  // Of the last step.
  bool keeps_whole_history_ = false;
  bool has_failed_ = false;  // The last attempt to read the log did.
};

}  // namespace camrig
