#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "math/frame.h"
#include "math/types.h"
#include "params/value.h"
#include "world/controls.h"
#include "world/events.h"
#include "world/level.h"
#include "world/obstacle.h"

// Everything that can change a room. The messages of the same names in camrig.proto say what each
// means. Values are in the program's own frame, except parameters: their units depend on the rig,
// which only the room knows, so they carry their frame with them.
namespace camrig {

struct TargetUpdate {
  std::string name;
  Vec3 position{};
  std::optional<Quat> orientation;
  bool teleport = false;
  std::optional<double> interest;
};

struct FeedTargets {
  std::string clock;            // Empty for the clock that feeders share.
  std::optional<Seconds> time;  // On that clock. If absent, the samples are at `Command::time`.
  std::vector<TargetUpdate> updates;
};

struct SetTarget {
  std::string name;
  std::string mover;
  Params params;
  Frame frame;
};

struct RemoveTarget {
  std::string name;
};

struct SetCamera {
  std::string name;
  std::string rig;
  Params params;
  Frame frame;
  bool cut = false;
};

struct RemoveCamera {
  std::string name;
};

struct SetPlayhead {
  std::string camera;
  // At most one of these four.
  std::optional<Seconds> time;
  std::optional<Seconds> source_time;  // On `clock`.
  std::optional<Seconds> back;
  bool live = false;
  std::optional<double> speed;
  std::optional<Seconds> duration;
  std::string clock;
};

// For exactly one of a camera and a target.
struct ApplyInput {
  std::string camera;
  std::string target;
  InputState state;
};

struct SetLevel {
  std::shared_ptr<const Level> level;  // Null for none.
};

struct SetObstacle {
  Obstacle obstacle;
  std::string clock;
  std::optional<Seconds> time;  // As in `FeedTargets`.
};

struct RemoveObstacle {
  std::string name;
};

struct AddEvent {
  Event event;  // The room fills in its time and stamp.
  std::string clock;
  std::optional<Seconds> time;  // As in `FeedTargets`.
};

struct ClientLeft {};

using Action =
    std::variant<FeedTargets, SetTarget, RemoveTarget, SetCamera, RemoveCamera, ApplyInput,
                 SetLevel, SetObstacle, RemoveObstacle, AddEvent, SetPlayhead, ClientLeft>;

struct Command {
  Action action;
  ClientId client = 0;
  // Room time of arrival. A bake, which knows the future, gives samples ahead of the room's time.
  Seconds time = 0;
};

}  // namespace camrig
