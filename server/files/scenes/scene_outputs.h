#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "base/result.h"
#include "files/scenes/destination.h"
#include "math/frame.h"
#include "params/value.h"

// What a scene's [outputs.NAME] says (docs/studio.md). bridges/studio does the sending.
namespace camrig {

// Samples a second, in lowest terms.
struct SampleRate {
  [[nodiscard]] double hertz() const { return static_cast<double>(samples) / seconds; }

  std::uint32_t samples = 0;
  std::uint32_t seconds = 1;
};

// Where the receiver's axes lie in the room.
struct StudioAxes {
  Vec3 origin{};
  Radians yaw = 0;   // Of the receiver's forward.
  double scale = 1;  // Of the receiver's metres to one of the room's.
};

struct FreedSettings {
  std::uint32_t camera_id = 1;
  // The ends of a zoom ring, and what its encoder reads at each.
  Degrees wide_fov = 120;
  Degrees tight_fov = 2;
  std::uint32_t wide_count = 0;
  std::uint32_t tight_count = 0xFFFF;
  std::uint32_t focus = 0;
};

struct OpenTrackIoSettings {
  std::uint32_t source_number = 1;
  std::string source_id;      // A UUID in lower case. If empty, one is made from the names.
  Vec2 sensor_mm{36, 20.25};  // Width and height.
};

struct StudioOutput {
  std::string name;
  std::string room;
  std::string place;  // "file:line: outputs.NAME", for what fails only as the server starts.
  std::string camera;
  Destination to;
  std::optional<SampleRate> rate;  // Absent for every tick.
  StudioAxes axes;
  std::variant<FreedSettings, OpenTrackIoSettings> format;
};

// All but its `name`, `room` and `place`. It looks up no name and opens no socket.
Result<StudioOutput> parse_output(const Params& keys, Frame frame, std::uint32_t tick_rate);

}  // namespace camrig
