#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "service/show.h"

namespace camrig {

// A client inside the server. Given the length of a tick, it says what happens in it.
using Script = std::function<std::vector<Action>(Seconds dt)>;

// A room that runs as it is served, with its journal.
class LiveShow final : public Show {
 public:
  // `journal` may be null, and `script` empty.
  LiveShow(std::string name, const RoomSettings& settings, std::unique_ptr<Journal> journal,
           Script script);
  LiveShow(const LiveShow&) = delete;
  LiveShow& operator=(const LiveShow&) = delete;
  ~LiveShow() override;

  [[nodiscard]] const Room& world() const override { return room_; }

  void resume(const Resumption& resumption) override;
  Result<> apply(const Command& command) override;
  [[nodiscard]] Result<> check_world_can_change() const override { return {}; }
  Result<> set_playback(const v1::SetPlayback& request, v1::Playback& reply) override;
  Result<Journal*> journal() override;
  void close_journal() override;

  std::size_t step(Tick tick) override;
  void finish_step() override;
  bool listen(const Listener& listener) override;

  [[nodiscard]] std::size_t camera_count() const override { return room_.cameras().all().size(); }
  [[nodiscard]] Result<> check_camera(std::string_view name) const override;
  [[nodiscard]] const Pose* pose_of(std::string_view camera) const override {
    return room_.cameras().pose_of(camera);
  }
  void visit_poses(const PoseVisitor& visit) const override;

  void describe(Frame frame, v1::Description& out) const override;
  [[nodiscard]] Timeline timeline(std::string_view camera) const override;

 private:
  [[nodiscard]] TimeSpan history() const;

  std::string name_;
  Room room_;
  std::unique_ptr<Journal> journal_;
  Script script_;
  Listener listener_;
  Tick next_tick_ = 0;
  CutLists cuts_;
};

}  // namespace camrig
