#include "cli/live/watch_table.h"

#include <memory>

#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "files/exports/pose_table.h"

namespace camrig {
namespace {

// The schema lists the reasons in the program's order, after UNKNOWN.
static_assert(static_cast<int>(CutReason::ViewLost) + 1 == v1::Direction::Reason_MAX);

Direction direction_as_sent(const v1::Direction& sent) {
  // One that this release does not know becomes the value after the last.
  const bool known = sent.reason() > 0 && sent.reason() <= v1::Direction::Reason_MAX;
  return {
      .source = sent.source(),
      .framing = sent.framing(),
      .subject = sent.subject(),
      .other = sent.other(),
      .reason = static_cast<CutReason>(known ? sent.reason() - 1 : int{v1::Direction::Reason_MAX}),
      .event = sent.event(),
      .since = sent.since()};
}

Result<Pose> pose_as_sent(const v1::Pose& sent) {
  const auto& at = sent.position();
  const auto& turn = sent.orientation();
  if (at.size() != 3 || turn.size() != 4) {
    return invalid("the server sent a malformed pose for {}", quote(sent.camera()));
  }
  Pose pose{.time = sent.time(),
            .position = {at[0], at[1], at[2]},
            .orientation = {turn[3], turn[0], turn[1], turn[2]},
            .fov_degrees = sent.fov(),
            .cut = sent.cut()};
  if (sent.has_direction()) {
    pose.direction = std::make_shared<Direction>(direction_as_sent(sent.direction()));
  }
  return pose;
}

}  // namespace

std::string WatchTable::header() const {
  std::string line(cuts_ ? kCutTableHeader : kPoseTableHeader);
  return line.insert(line.size() - 1, playhead_ ? ",replay,rate" : "");
}

Result<> WatchTable::append_rows(std::string& rows, const v1::Frame& frame) {
  for (const v1::Pose& sent : frame.poses()) {
    const Result<Pose> pose = pose_as_sent(sent);
    CAMRIG_TRY(pose);
    const std::size_t start = rows.size();
    if (cuts_) {
      cuts_->append_row(rows, sent.camera(), *pose);
    } else {
      append_pose_row(rows, sent.camera(), *pose, Frame());  // The server has converted it.
    }
    if (playhead_ && rows.size() > start) {
      rows.back() = ',';
      rows += sent.replay() ? "1," : "0,";
      append_decimal(rows, sent.rate(), 6, '\n');
    }
  }
  return {};
}

}  // namespace camrig
