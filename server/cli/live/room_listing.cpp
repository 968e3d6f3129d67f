#include "cli/live/room_listing.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "base/limits.h"
#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "cli/listing.h"
#include "cli/live/replay_listing.h"
#include "files/tables/cleaning_summary.h"
#include "wire/values.h"

namespace camrig {
namespace {

// In the form that `ctl set` takes.
Result<std::string> listed_params(const google::protobuf::Struct& object) {
  const auto params = read_params(object);
  CAMRIG_TRY(params);
  std::vector<std::string> assignments;
  for (const auto& [name, value] : *params) {
    assignments.push_back(printable(fmt::format("{}={}", name, to_text(value)), limits::kKiB));
  }
  return fmt::to_string(fmt::join(assignments, " "));
}

std::string listed_status(const v1::CameraInfo& camera) {
  if (!camera.has_pose()) {
    return "waiting";
  }
  switch (camera.pose().status()) {
    case v1::Pose::TRACKING:
      return "tracking";
    case v1::Pose::HOLDING:
      return "holding";
    case v1::Pose::TARGET_LOST:
      return "target lost";
    default:
      return "unknown";
  }
}

std::string listed_replay_state(const v1::CameraInfo& camera) {
  return (camera.recorded() ? ", recorded" : "") +
         (camera.pose().replay() ? ", " + playhead_text(camera.pose()) : "");
}

Result<std::string> listed_cameras(const v1::Description& room) {
  std::vector<ListingRow> rows{{"CAMERA", "RIG", "STATUS", "PARAMETERS"}};
  for (const v1::CameraInfo& camera : room.cameras()) {
    const auto params = listed_params(camera.params());
    CAMRIG_TRY(params);
    rows.push_back({printable(camera.name()), printable(camera.rig()),
                    listed_status(camera) + listed_replay_state(camera), *params});
  }
  if (room.cameras().empty() && room.has_playback()) {
    return "no cameras at this time in the log; `ctl playback --time` goes to another\n";
  }
  return room.cameras().empty() ? "no cameras\n" : aligned_listing(rows);
}

std::string listed_sources(const v1::CameraInfo& director, const v1::Description& room) {
  const auto& params = director.params().fields();
  const auto sources = params.find("sources");
  if (sources == params.end()) {
    return {};
  }
  std::vector<std::string> names;
  for (const google::protobuf::Value& item : sources->second.list_value().values()) {
    const auto& fields = item.struct_value().fields();
    const auto camera = fields.find("camera");
    const std::string& name = (camera != fields.end() ? camera->second : item).string_value();
    // It may not exist, or be hidden from spectators.
    const bool listed = std::ranges::count(room.cameras(), name, &v1::CameraInfo::name) > 0;
    names.push_back(printable(name) + (listed ? "" : " (not listed)"));
  }
  return fmt::to_string(fmt::join(names, ", "));
}

ListingRow listed_director(const v1::CameraInfo& director, const v1::Description& room) {
  const v1::Direction& shot = director.pose().direction();
  if (shot.source().empty() && shot.framing().empty()) {
    return {printable(director.name()), "(nothing)", "", "", listed_sources(director, room)};
  }
  return {
      printable(director.name()),
      printable(shot.source().empty() ? fmt::format("(own {})", shot.framing()) : shot.source()),
      listed_parties(shot.subject(), shot.other()),
      lower_case(v1::Direction::Reason_Name(shot.reason())), listed_sources(director, room)};
}

// Nothing, for a room that has none.
std::string listed_directors(const v1::Description& room) {
  std::vector<ListingRow> rows{{"DIRECTOR", "ON AIR", "SHOWING", "REASON", "SOURCES"}};
  for (const v1::CameraInfo& camera : room.cameras()) {
    if (camera.rig() == "director") {
      rows.push_back(listed_director(camera, room));
    }
  }
  return rows.size() == 1 ? "" : "\n" + aligned_listing(rows);
}

std::string listed_repairs(const v1::FeedCounts& feed) {
  return repairs_text({feed.samples(), feed.repeats(), feed.outliers(), feed.teleports(),
                       feed.gaps(), feed.reordered(), feed.dropped()});
}

Result<std::string> listed_targets(const v1::Description& room) {
  std::vector<ListingRow> rows{{"TARGET", "MOVER", "POSITION", "AGE", "FOUND", "PARAMETERS"}};
  for (const v1::TargetInfo& target : room.targets()) {
    const auto params = listed_params(target.params());
    CAMRIG_TRY(params);
    rows.push_back({printable(target.name()),
                    target.mover().empty() ? "(fed)" : printable(target.mover()),
                    fmt::format("[{:.2f}]", fmt::join(target.position(), ", ")),
                    fmt::format("{:.1f} s", target.age()), listed_repairs(target.feed()), *params});
  }
  return room.targets().empty() ? "no targets\n" : aligned_listing(rows);
}

std::string listed_carrier(const v1::Obstacle& obstacle, const v1::Description& room) {
  const std::string& name = obstacle.target();
  const bool missing =
      !name.empty() && std::ranges::count(room.targets(), name, &v1::TargetInfo::name) == 0;
  return printable(name) + (missing ? " (no such target)" : "");
}

// In the form that `ctl obstacle` takes.
std::string listed_measures(const v1::Obstacle& obstacle) {
  std::string text = obstacle.shape() == v1::Obstacle::BOX
                         ? fmt::format("size=[{:g}]", fmt::join(obstacle.size(), ", "))
                         : fmt::format("radius={:g}", obstacle.radius());
  if (obstacle.shape() == v1::Obstacle::CAPSULE) {
    text += fmt::format(" height={:g}", obstacle.height());
  }
  return text;
}

// Nothing, for a room that has none.
std::string listed_scenery(const v1::Description& room) {
  std::vector<ListingRow> rows{{"OBSTACLE", "SHAPE", "POSITION", "RIDES", "MEASURES"}};
  for (const v1::Obstacle& obstacle : room.obstacles()) {
    rows.push_back({printable(obstacle.name()),
                    lower_case(v1::Obstacle::Shape_Name(obstacle.shape())),
                    fmt::format("[{:.2f}]", fmt::join(obstacle.position(), ", ")),
                    listed_carrier(obstacle, room), listed_measures(obstacle)});
  }
  return (room.level() == 0 ? "" : fmt::format("\nlevel {:016x}\n", room.level())) +
         (room.obstacles().empty() ? "" : "\n" + aligned_listing(rows));
}

}  // namespace

Result<std::string> to_listing(const v1::Description& room) {
  const auto cameras = listed_cameras(room);
  CAMRIG_TRY(cameras);
  const auto targets = listed_targets(room);
  CAMRIG_TRY(targets);
  std::string others;
  for (const std::string& name : room.rooms()) {
    if (name != room.room()) {
      others += fmt::format("{}{}", others.empty() ? "; also open: " : ", ", quote(name));
    }
  }
  const std::string past = room.has_playback()
                               ? playback_text(room.playback())
                               : fmt::format("live, with up to {:g} s to replay", room.history());
  return fmt::format("room {} at {} Hz, tick {}{}\n{}\n\n{}\n{}", quote(room.room()),
                     room.tick_rate(), room.tick(), others, past, *cameras + listed_directors(room),
                     *targets + listed_scenery(room));
}

}  // namespace camrig
