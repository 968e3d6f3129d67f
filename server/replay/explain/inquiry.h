#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "replay/explain/accountant.h"
#include "replay/explain/feed_watch.h"
#include "replay/explain/jerk.h"
#include "replay/explain/narrator.h"
#include "replay/log_player.h"

namespace camrig {

// A pose as spectators got it, and how it came about.
struct Explanation {
  const v1::Pose* pose = nullptr;
  Account account;  // Its last stance is that of `pose`, whatever this build's cameras did.
  std::optional<Jerk> jerk;
};

// Goes through a stretch of a log a tick at a time, and explains its poses. Its memory does not
// grow with the stretch.
class Inquiry {
 public:
  struct Terms {
    std::optional<LogSpan> stretch;  // Without one it reads the whole log, and needs no index.
    Selection cameras;
    bool explains = true;
  };

  // `player` must be in `RerunScope::Cameras`, and not yet have advanced.
  Inquiry(LogPlayer& player, Terms terms);
  Inquiry(const Inquiry&) = delete;
  Inquiry& operator=(const Inquiry&) = delete;
  ~Inquiry();

  // False at the end. An error is damage.
  Result<bool> advance();

  [[nodiscard]] const LogPlayer& player() const { return *player_; }
  [[nodiscard]] const Terms& terms() const { return terms_; }
  [[nodiscard]] Seconds now() const { return player_->room().time_of(player_->room().tick()); }
  // The tick that ran before this one, in the stretch or not.
  [[nodiscard]] const std::optional<Tick>& tick_before() const { return tick_before_; }

  // Unless it `explains`, these have only their poses, and the other two know nothing.
  [[nodiscard]] std::span<const Explanation> explanations() const { return explanations_; }
  [[nodiscard]] const FeedWatch& feeds() const { return feeds_; }
  [[nodiscard]] const Narrator& narrator() const { return narrator_; }

  // A bake runs on after its table, until the camera with most foresight has caught up. Whether it
  // is doing so now, and a camera that shows this time has no table left to film.
  [[nodiscard]] bool is_past_table(Seconds shown) const;

 private:
  struct Followed {
    Tick tick = 0;
    std::optional<std::uint32_t> cut;
    bool replay = false;
    JerkMeter jerks;
  };

  Result<bool> run_up_to(Tick first);
  Result<bool> run_tick();
  void explain(Explanation& explanation);

  LogPlayer* player_;
  Terms terms_;
  Accountant accountant_;
  FeedWatch feeds_;
  Narrator narrator_;

  std::optional<Tick> tick_;
  std::optional<Tick> tick_before_;
  std::optional<Seconds> table_end_;  // Only a bake removes targets with no client to ask it.
  std::map<std::string, Followed, std::less<>> followed_;
  std::vector<Explanation> explanations_;
  v1::Frame scratch_;
};

}  // namespace camrig
