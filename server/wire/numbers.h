#pragma once

#include <initializer_list>

#include <google/protobuf/repeated_field.h>

#include "math/types.h"

// Vectors and rotations as the schema's lists of numbers. Not for headers.
namespace camrig {

using Numbers = google::protobuf::RepeatedField<double>;

inline void set_numbers(Numbers& out, std::initializer_list<double> numbers) {
  out.Clear();
  out.Add(numbers.begin(), numbers.end());
}

inline void set_numbers(Numbers& out, const Vec2& vector) {
  set_numbers(out, {vector.x, vector.y});
}

inline void set_numbers(Numbers& out, const Vec3& vector) {
  set_numbers(out, {vector.x, vector.y, vector.z});
}

inline void set_numbers(Numbers& out, const Quat& rotation) {
  set_numbers(out, {rotation.x, rotation.y, rotation.z, rotation.w});
}

}  // namespace camrig
