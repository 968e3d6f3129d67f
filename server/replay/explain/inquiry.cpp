#include "replay/explain/inquiry.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "replay/explain/shown_poses.h"

namespace camrig {
namespace {

// A cause comes before its effect, so this much is read before what the cameras first show.
constexpr Seconds kRunUpSeconds = 3;

}  // namespace

Inquiry::Inquiry(LogPlayer& player, Terms terms)
    : player_(&player),
      terms_(std::move(terms)),
      accountant_(terms_.cameras),
      narrator_(player.room(), feeds_) {
  if (terms_.explains) {
    player.set_witness(&accountant_);
  }
}

Inquiry::~Inquiry() {
  player_->set_witness(nullptr);
}

Result<bool> Inquiry::advance() {
  const LogSpan stretch = terms_.stretch.value_or(LogSpan{0, std::numeric_limits<Tick>::max()});
  while (!tick_ || *tick_ < stretch.last) {
    Result<bool> ran = run_tick();
    if (!ran || !*ran) {
      return ran;
    }
    if (const Tick tick = player_->room().tick(); tick >= stretch.first) {
      return tick <= stretch.last;
    }
  }
  return false;
}

Result<bool> Inquiry::run_up_to(Tick first) {
  if (!terms_.explains) {
    return player_->seek(first);
  }
  CAMRIG_TRY(player_->rewind(first));
  const Seconds lag = std::min(limits::kHistorySeconds, player_->cameras().longest_lag());
  const auto run_up = static_cast<Tick>((kRunUpSeconds + std::max(0.0, lag)) *
                                        player_->origin().settings.tick_rate);
  return player_->seek(first - std::min(first, run_up));
}

Result<bool> Inquiry::run_tick() {
  const Room& room = player_->room();
  Result<bool> ran =
      !tick_ && terms_.stretch ? run_up_to(terms_.stretch->first) : player_->advance();
  if (!ran || !*ran) {
    return ran;
  }
  tick_before_ = std::exchange(tick_, room.tick());
  const Result<const v1::Frame*> poses = shown_poses(*player_, scratch_);
  CAMRIG_TRY(poses);
  explanations_.clear();
  for (const v1::Pose& pose : (*poses)->poses()) {
    if (terms_.cameras.has(pose.camera())) {
      explanations_.push_back({.pose = &pose});
    }
  }
  if (!terms_.explains) {
    return true;
  }
  const bool joins_late = !tick_before_ && (room.tick() > 1 || player_->origin().resumes);
  feeds_.observe(room.targets().tracks(), now(), joins_late || !player_->gaps().empty());
  narrator_.observe(player_->logged());
  for (const v1::LogCommand& command : player_->logged().commands()) {
    if (command.has_remove_target() && command.client() == 0) {
      table_end_ = std::max(table_end_.value_or(0), command.time());
    }
  }
  for (Explanation& explanation : explanations_) {
    explain(explanation);
  }
  accountant_.forget_others(now());
  std::erase_if(followed_, [&](const auto& entry) { return entry.second.tick != room.tick(); });
  return true;
}

bool Inquiry::is_past_table(Seconds shown) const {
  const Room& room = player_->room();
  const Seconds tick = room.time_of(1);
  if (!table_end_ || shown <= *table_end_ ||
      now() > *table_end_ + player_->cameras().longest_lag() + (2 * tick)) {
    return false;
  }
  const Tracks& tracks = room.targets().tracks();
  return std::ranges::none_of(tracks.all(), [&](const auto& entry) {
    return tracks.filter_of(entry.first) != nullptr &&
           entry.second.newest().time > *table_end_ + tick;
  });
}

void Inquiry::explain(Explanation& explanation) {
  const Room& room = player_->room();
  const v1::Pose& pose = *explanation.pose;
  Account& account = explanation.account;
  if (const Account* rerun = accountant_.account_of(pose.camera(), now())) {
    account = *rerun;
  }
  account.stances[Contributor::Unexplained] = shown_stance(pose);

  Followed& followed = followed_[pose.camera()];
  account.rate = pose.rate();
  account.left_replay = std::exchange(followed.replay, pose.replay()) && !pose.replay();
  const bool follows_on = std::exchange(followed.tick, room.tick()) + 1 == room.tick();
  const std::optional<std::uint32_t> last_cut = std::exchange(followed.cut, pose.cut());
  // It is the log that says whether there was a cut.
  if (last_cut == pose.cut()) {
    account.cut.reset();
  } else if (!player_->gaps().empty() && (last_cut || account.cut == CutCause::Stall)) {
    account.cut = CutCause::Gap;  // To cameras that are run again, a gap looks like a stall.
  } else if (last_cut && !account.cut) {
    account.cut = CutCause::Unexplained;
  }
  explanation.jerk =
      followed.jerks.observe(account, room.time_of(1), !follows_on || last_cut != pose.cut());
}

}  // namespace camrig
