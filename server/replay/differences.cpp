#include "replay/differences.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <google/protobuf/text_format.h>

#include "base/text.h"
#include "camrig/v1/log.pb.h"
#include "wire/commands.h"

namespace camrig {
namespace {

// Protobuf prints enough digits to tell any two numbers apart, 0 and -0 included.
std::string pose_field_text(const v1::Pose& pose, const google::protobuf::FieldDescriptor* field) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  printer.SetHideUnknownFields(true);
  const auto text_at = [&](int index) {
    std::string text;
    printer.PrintFieldValueToString(pose, field, index, &text);
    return text;
  };
  const auto& reflection = *v1::Pose::GetReflection();
  if (!field->is_repeated()) {
    return field->has_presence() && !reflection.HasField(pose, field) ? "absent" : text_at(-1);
  }
  std::vector<std::string> items(reflection.FieldSize(pose, field));
  for (int index = 0; std::string & item : items) {
    item = text_at(index++);
  }
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::optional<std::string> field_difference(const v1::Pose& logged, const v1::Pose& now) {
  const auto& fields = *v1::Pose::descriptor();
  for (int i = 0; i < fields.field_count(); ++i) {
    const std::string before = pose_field_text(logged, fields.field(i));
    const std::string after = pose_field_text(now, fields.field(i));
    if (before != after) {
      return fmt::format("camera {} has {} {} in the log and {} now", quote(logged.camera()),
                         fields.field(i)->name(), printable(before), printable(after));
    }
  }
  return std::nullopt;
}

}  // namespace

// Both lists are in order of name.
std::optional<std::string> pose_difference(const v1::Frame& logged, const v1::Frame& now) {
  auto before = logged.poses().begin();
  for (const v1::Pose& pose : now.poses()) {
    if (before == logged.poses().end() || before->camera() > pose.camera()) {
      return fmt::format("camera {} has no pose in the log and has one now", quote(pose.camera()));
    }
    if (before->camera() != pose.camera()) {
      break;
    }
    if (auto difference = field_difference(*before++, pose)) {
      return difference;
    }
  }
  if (before != logged.poses().end()) {
    return fmt::format("camera {} has a pose in the log and none now", quote(before->camera()));
  }
  return std::nullopt;
}

std::optional<std::string> imprint_difference(const v1::LogTick& logged, const Imprint& now) {
  if (logged.history() != now.history) {
    return fmt::format(
        "the poses agree, but the room keeps {} s of history in the log and {} s now",
        logged.history(), now.history);
  }
  v1::LogTick written;
  write_imprint(now, written);
  const auto bytes = [](v1::TargetUpdate update) {
    update.DiscardUnknownFields();
    return update.SerializeAsString();
  };
  if (!std::ranges::equal(logged.moved(), written.moved(), {}, bytes, bytes)) {
    return "the poses agree, but the log has the movers' targets elsewhere";
  }
  return std::nullopt;
}

std::optional<std::string> state_difference(const v1::LogCheckpoint& logged, const Room& now) {
  if (logged.world() != now.save_world()) {
    return "the poses agree, but the checkpoint has other targets, clocks, events or obstacles";
  }
  if (logged.cameras() == now.save_cameras()) {
    return std::nullopt;
  }
  if (Cameras before; load_state(logged.cameras(), before)) {
    for (const auto& camera : before.all()) {
      const Camera* same = now.cameras().find(camera->name());
      if (same == nullptr || save_state(*same) != save_state(*camera)) {
        return fmt::format("the poses agree, but camera {} has another state in the checkpoint",
                           quote(camera->name()));
      }
    }
  }
  return "the poses agree, but the checkpoint has other cameras";
}

}  // namespace camrig
