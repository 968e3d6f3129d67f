#include "replay/verify.h"

#include <optional>
#include <vector>

#include <fmt/format.h>
#include <google/protobuf/text_format.h>

#include "base/text.h"
#include "base/version.h"
#include "camrig/v1/log.pb.h"
#include "wire/commands.h"
#include "wire/poses.h"

namespace camrig {
namespace {

// Protobuf prints enough digits to tell any two numbers apart, 0 and -0 included.
std::string pose_field_text(const v1::Pose& pose, const google::protobuf::FieldDescriptor* field) {
  const auto text_at = [&](int index) {
    std::string text;
    google::protobuf::TextFormat::PrintFieldValueToString(pose, field, index, &text);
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

// Runs a room from logged ticks. Each error says how the room and the log disagree.
class Rerun {
 public:
  explicit Rerun(const RoomSettings& settings) : room_(settings) {}

  Result<> run(const v1::LogTick& tick, const std::shared_ptr<const Level>& level) {
    CAMRIG_TRY(apply_commands(tick, level));
    room_.step(tick.tick());
    CAMRIG_TRY(compare_poses(tick));
    if (room_.state_hash() != tick.state_hash()) {
      return invalid("the poses agree, but the state hash is {:016x} in the log and {:016x} now",
                     tick.state_hash(), room_.state_hash());
    }
    return {};
  }

 private:
  Result<> apply_commands(const v1::LogTick& tick, const std::shared_ptr<const Level>& level) {
    for (int number = 1; const v1::LogCommand& logged : tick.commands()) {
      const auto applied = read_logged(logged, level).and_then([this](const Command& command) {
        return room_.apply(command);
      });
      if (!applied) {
        const auto* body = v1::LogCommand::descriptor()->FindFieldByNumber(logged.body_case());
        return invalid("command {} ({}) was accepted in the log and is refused now: {}", number,
                       body == nullptr ? "unknown" : body->name(), applied.error().message);
      }
      ++number;
    }
    return {};
  }

  // Both lists are in order of name.
  Result<> compare_poses(const v1::LogTick& tick) {
    auto logged = tick.poses().begin();
    for (const auto& camera : room_.cameras().all()) {
      const std::optional<Pose>& pose = camera->pose();
      if (!pose) {
        continue;
      }
      if (logged == tick.poses().end() || logged->camera() > camera->name()) {
        return invalid("camera {} has no pose in the log and has one now", quote(camera->name()));
      }
      if (logged->camera() != camera->name()) {
        break;
      }
      write_pose(camera->name(), *pose, Frame{}, pose_);
      CAMRIG_TRY(compare_with_pose(*logged++));
    }
    if (logged != tick.poses().end()) {
      return invalid("camera {} has a pose in the log and none now", quote(logged->camera()));
    }
    return {};
  }

  Result<> compare_with_pose(const v1::Pose& logged) {
    logged.SerializeToString(&logged_bytes_);
    pose_.SerializeToString(&pose_bytes_);
    if (logged_bytes_ == pose_bytes_) {
      return {};
    }
    const auto& fields = *v1::Pose::descriptor();
    for (int i = 0; i < fields.field_count(); ++i) {
      const std::string before = pose_field_text(logged, fields.field(i));
      const std::string now = pose_field_text(pose_, fields.field(i));
      if (before != now) {
        return invalid("camera {} has {} {} in the log and {} now", quote(logged.camera()),
                       fields.field(i)->name(), printable(before), now);
      }
    }
    return {};  // The log has only fields that a later release added.
  }

  Room room_;
  // Kept from pose to pose for their memory.
  v1::Pose pose_;
  std::string pose_bytes_;
  std::string logged_bytes_;
};

// Empty for a log from this release.
std::string release_note(const LogOrigin& origin) {
  if (origin.release == version()) {
    return "";
  }
  return fmt::format("\nThe log is from camrig {} and this is {}, whose rigs may differ.",
                     printable(origin.release), version());
}

std::string progress_note(const Verified& verified) {
  return verified.ticks == 0 ? "" : fmt::format("; it verifies up to tick {}", verified.last_tick);
}

}  // namespace

Result<Verified> verify_log(std::istream& log) {
  LogReader reader(log);
  const auto origin = reader.read_header();
  CAMRIG_TRY(origin);
  Verified verified{.origin = *origin};
  Rerun rerun(origin->settings);
  v1::LogTick tick;
  while (true) {
    const auto more = reader.read_tick(tick);
    if (!more) {
      return fail(more.error().code, "{}{}", more.error().message, progress_note(verified));
    }
    if (!*more) {
      verified.cut_short = reader.cut_short();
      return verified;
    }
    if (const auto same = rerun.run(tick, reader.level()); !same) {
      return fail(ErrorCode::FailedPrecondition, "tick {} differs: {}{}", tick.tick(),
                  same.error().message, release_note(*origin));
    }
    ++verified.ticks;
    verified.last_tick = tick.tick();
    verified.commands += tick.commands_size();
    verified.poses += tick.poses_size();
  }
}

std::string to_report(const Verified& verified) {
  const double seconds = static_cast<double>(verified.ticks) / verified.origin.settings.tick_rate;
  std::string report = fmt::format(
      "Room {} verified bit for bit: {} ticks ({:.1f} s), {} commands, {} poses.",
      quote(verified.origin.room), verified.ticks, seconds, verified.commands, verified.poses);
  if (verified.cut_short) {
    report += fmt::format("\nThe log is cut short{}.", progress_note(verified));
  }
  return report + release_note(verified.origin);
}

}  // namespace camrig
