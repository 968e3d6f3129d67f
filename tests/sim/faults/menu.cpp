#include "sim/faults/menu.h"

#include <array>

namespace camrig::faults {
namespace {

constexpr std::array<std::string_view, 5> kCameras{"tv", "live", "extra0", "extra1", "extra2"};

// One that may be remade or removed: "tv" and "live" stay as they are, to be judged.
std::string spare_camera(Run& run) {
  return fmt::format("extra{}", run.below(3));
}

std::string draw_read(Run& run) {
  switch (run.below(4)) {
    case 0:
      return fmt::format(R"("describe":{{"skipCatalogue":{}}})", run.chance(0.97));
    case 1:
      return R"("getLevel":{})";
    case 2:
      return R"("getTimeline":{})";
    default:
      return R"("ping":{"clientTime":1})";
  }
}

// Names are reused now and then, so that removals find something.
std::string draw_world_change(Run& run) {
  const std::string name = run.chance(0.5) ? stamp(run.now) : "prop";
  const double x = run.between(-50, -10);
  switch (run.below(8)) {
    case 0:
      return fmt::format(R"("targets":{{"updates":[{{"name":"{}","position":[{},0,0]}}]}})", name,
                         x);
    case 1:
      return fmt::format(R"("setTarget":{{"name":"{}","mover":"steer"}})", name);
    case 2:
      return R"("removeTarget":{"name":"prop"})";
    case 3:
      return fmt::format(R"("event":{{"kind":"{}","subject":"hero"}})", stamp(run.now));
    case 4:
      return fmt::format(R"("setLevel":{{"mesh":{{"vertices":[{},0,-9,-9,0,-9,-9,5,-9],)"
                         R"("triangles":[0,1,2]}}}})",
                         x);
    case 5:
      return fmt::format(R"("setObstacle":{{"obstacle":{{"name":"{}","shape":"SPHERE",)"
                         R"("radius":1,"position":[{},0,0]}}}})",
                         name, x);
    case 6:
      return R"("removeObstacle":{"name":"prop"})";
    default:
      return fmt::format(R"("input":{{"target":"prop","sequence":{},"move":[-1,0,0]}})",
                         1 + static_cast<int>(run.now * 100));
  }
}

std::string draw_camerawork(Run& run, const Story& story) {
  constexpr std::array<std::string_view, 4> kRigs{"follow", "chase", "orbit", "director"};
  const std::string_view rig = run.one_of(kRigs);
  const std::string_view camera = run.one_of(kCameras);
  switch (run.below(7)) {
    case 0:
    case 1:
      return fmt::format(R"("setCamera":{{"name":"{}","rig":"{}","params":{{{}"delay":{}}}}})",
                         spare_camera(run), rig, rig == "director" ? "" : R"("target":"hero",)",
                         run.between(0, 2 * story.spectator_delay));
    case 2:
      return fmt::format(R"("setCamera":{{"name":"kept{}","rig":"turntable"}})", run.below(1000));
    case 3:
      return fmt::format(R"("removeCamera":{{"name":"{}"}})", spare_camera(run));
    case 4:
      return fmt::format(R"("input":{{"camera":"{}","sequence":{},"look":[{},0]}})", camera,
                         1 + static_cast<int>(run.now * 100), run.now);
    case 5:
      return fmt::format(R"("setPlayhead":{{"camera":"{}","back":{},"speed":{}}})", camera,
                         run.between(0, 3), run.between(-1, 4));
    default:
      return fmt::format(R"("setPlayhead":{{"camera":"{}","live":true}})", camera);
  }
}

// A room that was not being recorded cannot be expected back after a restart.
std::string draw_operation(Run& run, const Story& story) {
  constexpr std::array<std::string_view, 4> kActions{"STATUS", "START", "SAVE", "STOP"};
  return run.chance(0.2) ? R"("setPlayback":{"paused":true})"
                         : fmt::format(R"("record":{{"action":"{}"}})",
                                       kActions.at(run.below(story.restarts ? 3 : 4)));
}

Right granted_if(bool may) {
  return may ? Right::Granted : Right::Denied;
}

}  // namespace

Request draw_request(Run& run, const Story& story, Role role) {
  const double draw = run.between(0, 1);
  if (draw < 0.3) {
    return {draw_read(run), Right::Granted};
  }
  if (draw < 0.6) {
    return {draw_world_change(run), granted_if(role != Role::Spectator)};
  }
  if (draw < 0.95) {
    // A spectator's may be for a camera of its own. The host sees to it that the room's are safe.
    return {draw_camerawork(run, story),
            role == Role::Spectator ? Right::Depends : granted_if(role == Role::Operator)};
  }
  return {draw_operation(run, story), granted_if(role == Role::Operator)};
}

}  // namespace camrig::faults
