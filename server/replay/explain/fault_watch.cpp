#include "replay/explain/fault_watch.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace camrig {

std::vector<Fault> FaultWatch::observe() {
  end_ = inquiry_->now();
  watch_ticks();
  watch_feeds();
  watch_cameras();
  start_ = start_.value_or(end_);
  return std::exchange(found_, {});
}

void FaultWatch::watch_ticks() {
  const LogPlayer& player = inquiry_->player();
  const Room& room = player.room();
  for (const v1::LogGap& gap : player.gaps()) {
    found_.push_back(
        {FaultKind::Gap, room.time_of(gap.first_tick()), room.time_of(gap.ticks()), "",
         fmt::format("{} ticks are missing: {}", gap.ticks(), printable(gap.cause()))});
  }
  const std::optional<Tick>& before = inquiry_->tick_before();
  if (player.gaps().empty() && before && room.tick() > *before + 1) {
    const Tick skipped = room.tick() - *before - 1;
    found_.push_back({FaultKind::Stall, room.time_of(*before + 1), room.time_of(skipped), "",
                      fmt::format("the server fell behind, and skipped {} ticks", skipped)});
  }
}

void FaultWatch::watch_feeds() {
  const FeedWatch& feeds = inquiry_->feeds();
  if (start_) {
    found_.insert(found_.end(), feeds.found().begin(), feeds.found().end());
    return;
  }
  // Samples can come ahead of their time, and a camera shows them after it.
  Seconds shown = end_;
  for (const Explanation& explanation : inquiry_->explanations()) {
    shown = std::min(shown, explanation.pose->time());
  }
  for (const Fault& fault : feeds.recent()) {
    if (fault.time + fault.length >= shown) {
      found_.push_back(fault);
    }
  }
}

void FaultWatch::watch_cameras() {
  for (const auto& camera : inquiry_->player().cameras().all()) {
    if (!camera->pose() && inquiry_->terms().cameras.has(camera->name())) {
      suffer(camera->name(), FaultKind::NoPose, 0);
    }
  }
  for (const auto& [pose, account, jerk] : inquiry_->explanations()) {
    if (pose->status() == v1::Pose::TARGET_LOST) {
      suffer(pose->camera(), FaultKind::TargetLost, pose->time());
    } else if (pose->status() == v1::Pose::HOLDING && !account.held) {
      suffer(pose->camera(), FaultKind::Starved, pose->time());
    }
    if (account.cut == CutCause::Avoid || account.cut == CutCause::LastCheck) {
      found_.push_back({FaultKind::WalledOff, end_, 0, pose->camera(),
                        quote(pose->camera()) + " was walled off, and had to cut"});
    }
  }
  std::erase_if(spells_, [&](const auto& entry) {
    const bool is_over = entry.second.last != end_;
    if (is_over) {
      end_spell(entry.first, entry.second);
    }
    return is_over;
  });
}

void FaultWatch::suffer(const std::string& camera, FaultKind kind, Seconds shown) {
  const Spell fresh{kind, end_, end_, shown};
  Spell& spell = spells_.try_emplace(camera, fresh).first->second;
  if (spell.kind != kind) {
    end_spell(camera, std::exchange(spell, fresh));
  }
  spell.last = end_;
}

void FaultWatch::end_spell(const std::string& camera, const Spell& spell) {
  const Seconds length = spell.last - spell.first + inquiry_->player().room().time_of(1);
  std::string_view what = "had no fresh sample of its subject";
  if (spell.kind == FaultKind::NoPose) {
    // Every camera waits for its playhead to reach its target's first sample.
    constexpr Seconds kUsualWait = 1;
    const Camera* waiting = inquiry_->player().cameras().find(camera);
    if (length < kUsualWait + (waiting != nullptr ? waiting->lag() : 0)) {
      return;
    }
    what = "had nothing to film, and no pose,";
  } else if (spell.kind == FaultKind::TargetLost) {
    what = "had lost its target";
  }
  found_.push_back({spell.kind, spell.first, length, camera,
                    fmt::format("{} {} for {:.2f} s", quote(camera), what, length)});
}

std::vector<Fault> FaultWatch::finish(const std::optional<Error>& damage) {
  const LogPlayer& player = inquiry_->player();
  found_ = inquiry_->feeds().ongoing(end_);
  for (const auto& [camera, spell] : spells_) {
    if (!inquiry_->is_past_table(spell.first_shown)) {
      end_spell(camera, spell);
    }
  }
  std::ranges::stable_sort(found_, {}, &Fault::time);
  if (const std::optional<Divergence>& divergence = player.divergence()) {
    found_.push_back({FaultKind::Differs, player.room().time_of(divergence->tick), 0, "",
                      fmt::format("run again, it differs{}: {}",
                                  player.origin().is_this_build() ? "" : ", as another build's may",
                                  divergence->how)});
  }
  if (damage) {
    found_.push_back({FaultKind::Damage, end_, 0, "", damage->message});
  } else if (player.cut_short()) {
    found_.push_back({FaultKind::CutShort, player.room().time_of(player.room().tick()), 0, "",
                      "the log is cut short, or is still being written"});
  }
  return std::exchange(found_, {});
}

}  // namespace camrig
