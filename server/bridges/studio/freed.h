#pragma once

#include <string>

#include "bridges/studio/sample.h"

namespace camrig {

struct FreedMessage {
  std::string bytes;
  // What lay outside its field's range, and was sent as the nearest value within it.
  bool position_clamped = false;
  bool zoom_clamped = false;
};

// The 29-byte D1 message of the free-d manual.
FreedMessage encode_freed(const StudioTransform& transform, Degrees fov,
                          const FreedSettings& settings);

}  // namespace camrig
