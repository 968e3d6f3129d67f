#include "service/cut_lists.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "room/cameras.h"

namespace camrig {

void CutLists::note(const std::string& camera, const Pose& pose) {
  const auto [entry, is_first] = lists_.try_emplace(camera);
  List& list = entry->second;
  const bool has_cut = std::exchange(list.cut, pose.cut) != pose.cut && !is_first;
  const bool was_replay = std::exchange(list.replay, pose.replay);
  if (list.replay) {
    return;
  }
  const auto since = pose.direction ? std::optional(pose.direction->since) : std::nullopt;
  const bool is_new_shot = std::exchange(list.shot_since, since) != since && since;
  if (is_new_shot || (has_cut && !was_replay)) {
    add(list, pose);
  }
}

void CutLists::note_all(const Cameras& cameras) {
  glances_.resize(cameras.all().size());
  for (auto last = glances_.begin(); const auto& camera : cameras.all()) {
    const std::optional<Pose>& pose = camera->pose();
    const Glance glance = pose ? Glance{camera.get(), pose->cut, pose->replay} : Glance();
    if ((std::exchange(*last++, glance) != glance || (pose && pose->direction)) && pose) {
      note(camera->name(), *pose);
    }
  }
}

// A longer delay sends a camera back, so a cut may come before the last.
void CutLists::add(List& list, const Pose& pose) {
  if (marks_ >= limits::kTimelineKept) {
    has_overflowed_ = true;
    return;
  }
  ++marks_;
  list.marks.insert(std::ranges::upper_bound(list.marks, pose.time, {}, &CutMark::time),
                    {pose.time, pose.direction});
}

void CutLists::forget(std::string_view camera) {
  if (const auto found = lists_.find(camera); found != lists_.end()) {
    marks_ -= found->second.marks.size();
    lists_.erase(found);
  }
}

void CutLists::forget_before(Seconds time) {
  if (marks_ == 0) {
    return;
  }
  for (auto& [camera, list] : lists_) {
    marks_ -= std::erase_if(list.marks, [&](const CutMark& mark) { return mark.time < time; });
    if (list.marks.size() < list.marks.capacity() / 4) {
      list.marks.shrink_to_fit();
    }
  }
}

std::span<const CutMark> CutLists::of(std::string_view camera) const {
  const auto found = lists_.find(camera);
  return found != lists_.end() ? found->second.marks : std::span<const CutMark>();
}

}  // namespace camrig
