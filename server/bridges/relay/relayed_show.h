#pragma once

#include <map>
#include <optional>
#include <string>

#include "bridges/relay/inquiries.h"
#include "camrig/v1/relay.pb.h"
#include "service/remote_show.h"

namespace camrig {

// Whether a relay could show the room that it announces.
Result<> check_notice(const v1::RoomNotice& notice);

// One tick of an origin's room: the poses that have come for it, and the room's latest notice.
class RelayedShow final : public RemoteShow {
 public:
  // Notices have passed `check_notice`.
  RelayedShow(Inquiries& inquiries, const v1::RoomNotice& notice);

  // Whether its clients could go on as they are: the terms of their welcome hold, and ticks rise.
  [[nodiscard]] bool is_continued_by(const v1::RoomNotice& notice) const;
  // Returns whether the origin or the list of cameras has changed.
  bool take_notice(const v1::RoomNotice& notice);
  void take_pose(const v1::PublishedPose& published);
  void take_sights(v1::PublishedPose published);
  // False if that tick has been shown already.
  bool end_tick(Tick tick);
  // Returns whether that is news to its clients.
  bool set_stale_cause(const std::string& cause);
  [[nodiscard]] Error stale_refusal() const;

  // Without its cameras.
  [[nodiscard]] const v1::RoomNotice& notice() const { return notice_; }
  [[nodiscard]] bool gives(std::string_view camera) const { return given_.contains(camera); }

  void fetch(const v1::ClientMessage& request, Frame frame, Seconds now, Reply reply) override;
  [[nodiscard]] Seconds spectator_delay() const override { return notice_.spectator_delay(); }
  [[nodiscard]] const std::string& stale_cause() const override { return stale_cause_; }

  [[nodiscard]] const Room& world() const override { return empty_world_; }
  [[nodiscard]] std::size_t camera_count() const override { return given_.size(); }
  [[nodiscard]] Result<> check_camera(std::string_view name) const override;
  [[nodiscard]] Result<> check_not_withheld(std::string_view name) const override;
  [[nodiscard]] const Pose* pose_of(std::string_view camera) const override;
  void visit_poses(const PoseVisitor& visit) const override;
  [[nodiscard]] std::size_t things_to_see() const override { return notice_.things(); }
  [[nodiscard]] bool write_sights(Frame frame, v1::Pose& out) const override;

 private:
  struct Latest {
    std::optional<Tick> pose_tick;
    Pose pose;
    v1::PublishedPose sights;
  };

  bool list_cameras();

  Inquiries& inquiries_;
  v1::RoomNotice notice_;
  Room empty_world_;  // For the tick rate.
  std::optional<Tick> tick_;
  std::string stale_cause_;

  std::vector<v1::CameraTerms> coming_;  // From the pages of a notice so far.
  std::map<std::string, Latest, std::less<>> given_;
  std::map<std::string, std::optional<Seconds>, std::less<>> withheld_;  // With their delays.
};

}  // namespace camrig
