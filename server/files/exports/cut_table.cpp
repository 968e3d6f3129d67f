#include "files/exports/cut_table.h"

#include <utility>

#include "files/exports/pose_table.h"

namespace camrig {
namespace {

std::string_view reason_name(CutReason reason) {
  switch (reason) {
    case CutReason::Opening:
      return "opening";
    case CutReason::Take:
      return "take";
    case CutReason::Event:
      return "event";
    case CutReason::Interest:
      return "interest";
    case CutReason::Variety:
      return "variety";
    case CutReason::SubjectGone:
      return "subject_gone";
    case CutReason::ViewLost:
      return "view_lost";
  }
  return "unknown";
}

}  // namespace

std::optional<ShotStart> ShotSpotter::next(const Pose& pose) {
  const Direction* const direction = pose.direction.get();
  const auto last_cut = std::exchange(cut_, pose.cut);
  const auto last_since =
      std::exchange(since_, direction != nullptr ? std::optional(direction->since) : std::nullopt);
  const bool chosen = direction != nullptr && last_since != since_;
  if (!chosen && last_cut == cut_) {
    return std::nullopt;
  }
  ShotStart start{.time = pose.time,
                  .reason = last_cut ? "jump" : "opening",
                  .blended = last_cut == cut_,
                  .direction = direction != nullptr ? *direction : Direction()};
  if (chosen) {
    start.time = direction->since;
    start.reason = reason_name(direction->reason);
  }
  return start;
}

void CutTable::append_row(std::string& table, std::string_view camera, const Pose& pose) {
  auto spotter = cameras_.find(camera);
  if (spotter == cameras_.end()) {
    spotter = cameras_.emplace(camera, ShotSpotter()).first;
  }
  const std::optional<ShotStart> start = spotter->second.next(pose);
  if (!start) {
    return;
  }
  const Direction& shown = start->direction;
  append_decimal(table, start->time, 6, ',');
  for (const std::string_view cell : std::initializer_list<std::string_view>{
           camera, start->transition(), start->reason, shown.event, shown.source, shown.framing,
           shown.subject, shown.other}) {
    append_name(table, cell);
  }
  table.back() = '\n';
}

}  // namespace camrig
