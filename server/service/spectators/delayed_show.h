#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "service/show.h"
#include "service/spectators/delay_line.h"

namespace camrig {

// How far spectators' cameras stay behind the delayed world at least. At its very edge the next
// sample is never in, so a camera there would shake. It is a live camera's default delay.
inline constexpr Seconds kFeedMargin = 0.1;

// A live show as spectators see it. Each of the room's cameras has a twin here, which takes the
// operators' commands at once but can read only the delayed world. So no rig, replay or director
// can give the action away, and while the feed is on time a twin's poses are its original's.
class DelayedShow final : public ShowView {
 public:
  // `live` must outlive it. The delay is above 0, and `past` is as for `DelayLine`.
  DelayedShow(const Room& live, Seconds delay, std::shared_ptr<Room> past);

  // The live room has just accepted it.
  void hear(const Command& command);
  // Follows each step of the live room. Returns the work done, as `Show::step` counts it.
  std::size_t step();

  DelayLine& line() { return line_; }
  [[nodiscard]] const DelayLine& line() const { return line_; }

  [[nodiscard]] const Room& world() const override { return line_.room(); }
  // Their present is the delayed world's.
  [[nodiscard]] Surroundings surroundings(const CameraIndex& cameras) const override;

  // These leave out the cameras that have too little delay.
  [[nodiscard]] std::size_t camera_count() const override { return given_.size(); }
  [[nodiscard]] Result<> check_camera(std::string_view name) const override;
  [[nodiscard]] Result<> check_not_withheld(std::string_view name) const override;
  [[nodiscard]] const Pose* pose_of(std::string_view camera) const override;
  void visit_poses(const PoseVisitor& visit) const override;

  void describe(Frame frame, v1::Description& out) const override;
  [[nodiscard]] Timeline timeline(std::string_view camera) const override;

 private:
  void adopt_cameras();
  [[nodiscard]] const Pose* shown_pose(const Camera& twin) const;
  [[nodiscard]] bool is_showing() const { return line_.horizon() >= adopted_at_; }
  void set_twin(SetCamera set);
  void remove_twin(const std::string& name);
  void cue_twin(const SetPlayhead& set);
  [[nodiscard]] std::optional<Cue> cue_in_the_past(Cue cue, const Camera& twin) const;
  [[nodiscard]] std::vector<std::string_view> camera_names() const;
  [[nodiscard]] TimeSpan history() const;

  const Room& live_;
  Seconds delay_;
  DelayLine line_;
  Cameras twins_;
  std::map<std::string, const Camera*, std::less<>> given_;  // The twins that spectators may watch.
  CutLists cuts_;
  // Twins that are adopted have seen the action up to this time, so they wait until it is old.
  Seconds adopted_at_ = -kUnlimited;
  bool is_opening_;  // The room has never run, so what the server gives it is its scene.
};

}  // namespace camrig
