#pragma once

#include "math/frame.h"
#include "replay/explain/inquiry.h"

namespace camrig {

class JsonWriter;

// Adds the field `explain` to a pose's object. docs/debugging.md has its layout.
void write_explanation_json(const Explanation& explanation, const Narrator& narrator, Frame frame,
                            JsonWriter& json);

// Both convert from the program's own frame.
void write_point_json(std::string_view key, const Vec3& point, Frame frame, JsonWriter& json);
void write_rotation_json(std::string_view key, const Quat& rotation, Frame frame, JsonWriter& json);

}  // namespace camrig
