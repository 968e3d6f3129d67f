#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "camrig/v1/log.pb.h"
#include "replay/explain/account.h"
#include "replay/explain/feed_watch.h"
#include "room/room.h"

namespace camrig {

// Says in a line why a camera jerked or cut, with the command, event, wall or fault behind it.
// Lengths are in metres.
class Narrator {
 public:
  // A command that changed what cameras do.
  struct Change {
    Seconds time = 0;
    std::string camera;  // Empty if it is for all.
    bool cues = false;   // It sets a playhead.
    std::string words;
  };

  Narrator(const Room& room, const FeedWatch& feeds) : room_(&room), feeds_(&feeds) {}

  // Call after each tick.
  void observe(const v1::LogTick& tick);

  // The last thousand or so, the newest last.
  [[nodiscard]] const std::deque<Change>& changes() const { return changes_; }

  // These are for a pose of the last tick.
  [[nodiscard]] std::string why_jerk(Contributor cause, const Account& account,
                                     const v1::Pose& pose) const;
  [[nodiscard]] std::string why_cut(CutCause cause, const Account& account,
                                    const v1::Pose& pose) const;
  // Empty if it is live.
  [[nodiscard]] static std::string replay_words(const v1::Pose& pose);

 private:
  [[nodiscard]] std::string why_playhead(const Account& account, const v1::Pose& pose) const;
  [[nodiscard]] const Change* find_change(const Account& account, const v1::Pose& pose, bool cues,
                                          Seconds within) const;
  [[nodiscard]] std::string last_change(const Account& account, const v1::Pose& pose,
                                        std::string_view otherwise) const;
  [[nodiscard]] std::string state_of_feed(const Account& account, Seconds time) const;
  [[nodiscard]] std::string in_the_way(const Account& account, const Vec3& wanted,
                                       Seconds time) const;
  [[nodiscard]] std::string shaken_by(Seconds time) const;

  [[nodiscard]] Seconds now() const { return room_->time_of(room_->tick()); }
  [[nodiscard]] std::string cause_of_jerk(Contributor cause, const Account& account,
                                          const v1::Pose& pose) const;

  const Room* room_;
  const FeedWatch* feeds_;
  std::deque<Change> changes_;
};

}  // namespace camrig
