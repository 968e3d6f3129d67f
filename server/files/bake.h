#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "camera/pose.h"
#include "files/scenes/scene.h"
#include "files/tables/event_table.h"
#include "files/tables/input_table.h"
#include "files/tables/track_table.h"
#include "world/track.h"

namespace camrig {

// What to film. Any table may be empty. The bake covers the tracks' span; with no tracks it
// starts at time 0 if there is a duration, and otherwise covers the inputs' span.
struct BakeJob {
  Scene scene;
  TrackTable tracks;
  InputTable inputs;
  EventTable events;
  std::optional<Seconds> duration;  // In place of the length of that span.
  std::optional<double> fps;        // The tick rate if absent.
  // Those whose poses are wanted; all if empty. The others still run, as they may be watched.
  std::vector<std::string> cameras;
};

struct BakedPose {
  std::string_view camera;
  Pose pose;  // Its times are on the tables' clock.
};

// Takes the poses of one instant, in order of camera, and the fraction of the bake that is done.
// An error ends the bake.
using BakeListener = std::function<Result<>(std::span<const BakedPose> poses, double progress)>;

// Takes each target that is there at an instant, just before the poses of that instant are given.
using SightingListener = std::function<void(const std::string& target, const Sighting& seen)>;

// Hears each command that the room accepts and each tick that it runs: enough to run it again.
struct RoomListener {
  std::function<void(const Command&)> applied = [](const Command&) {};
  std::function<Result<>(const Room&)> stepped = [](const Room&) { return Result<>(); };
};

struct BakePlan;

// Runs a room under a virtual clock. Memory does not grow with the length of the output.
Result<> bake(const BakeJob& job, const BakePlan& plan, const BakeListener& listener,
              const SightingListener& target_listener = {}, const RoomListener& room_listener = {});

}  // namespace camrig
