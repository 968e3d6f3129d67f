#pragma once

#include <map>
#include <string>
#include <vector>

#include "playback/survey.h"

namespace camrig {

// The cameras that clients add to a log's action. They run on the wall clock, so that they can be
// steered while it is paused.
//
// A director among them can have the log's cameras as sources. Each is then run afresh, by an
// unlisted stand-in that has its name and settings.
class Guests {
 public:
  // `hosts` are the names of the log's cameras. Both must outlive it.
  Guests(const LogPlayer& player, const NameSet& hosts) : player_(player), hosts_(hosts) {}

  // It must not be for one of the log's cameras.
  Result<> apply(const Command& command);
  void end_replays();
  // `room` is the player's, with `index` for its cameras.
  void step(const Surroundings& room);
  [[nodiscard]] const CameraIndex& index() const { return cameras_; }

  // In order of name.
  [[nodiscard]] const std::vector<const Camera*>& all() const { return guests_; }
  [[nodiscard]] const Camera* find(std::string_view name) const;
  // How far behind the position they read the room.
  [[nodiscard]] Seconds history_needed() const;

 private:
  // Null unless the parameter names one of the log's cameras.
  [[nodiscard]] const std::string* host_named(const SetCamera& set, std::string_view param) const;
  Result<> set_camera(const SetCamera& set);
  void renew_stand_ins();
  // False if the log has no such camera now, or it is one that reads others.
  bool stand_in_for(const std::string& name);
  void dismiss(const std::string& stand_in);

  const LogPlayer& player_;
  const NameSet& hosts_;
  Cameras cameras_;  // The guests and the stand-ins.
  std::vector<const Camera*> guests_;
  std::map<std::string, Params> stand_ins_;  // With the settings that each was last given.
};

}  // namespace camrig
