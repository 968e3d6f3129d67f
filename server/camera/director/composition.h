#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "camera/director/view.h"

namespace camrig::director {

inline constexpr std::size_t kMostMembers = 6;

enum class Framing : std::uint8_t { Follow, OverShoulder, TwoShot, Wide };

// As `Direction.framing` has it.
std::string_view name_of(Framing framing);

// How a shot of the director's own frames its members. It holds for the whole shot.
struct Setup {
  Framing framing = Framing::Follow;
  // From the shot's axis to the yaw at which the camera looks. A wide shot has no axis, so this is
  // that yaw.
  Radians offset = 0;
  Radians pitch = 0;
  double zoom = 0;  // The picture's height, as a share of what `lens.fov` would give.
  double size = 0;  // The most of the picture's height that the nearest member fills.
};

// A setup's members at one instant.
struct Blocking {
  std::span<const Vec3> centres;
  Vec3 facing{};  // Of the first.
  Metres height = 0;
};

Setup follow_setup(Radians offset);
// From behind the first of two, to one `side` (1 or -1) of the `way` to the second.
Setup over_shoulder_setup(double side, const Vec3& way, Metres height, const Lens& lens);
Setup two_shot_setup(double side);
Setup wide_setup(Radians yaw);

// The faster its members are, in subject heights a second, the more room they get.
Setup with_room_for(double pace, Setup setup);

// What the shot turns with, along the ground: the way its subject faces, or the line of action. It
// is of unit length, or shorter where it means little.
Vec3 axis_of(const Setup& setup, const Blocking& blocking);

// Radians a second at which a camera that looks along `yaw` should circle, to keep its angle.
double drift_of(const Setup& setup, const Vec3& axis, Radians yaw);

// How far the subject of a follow shot faces to the picture's right, from -1 to 1.
double lean_of(const Setup& setup, const Blocking& blocking, Radians yaw);

// The closest view along `yaw` that holds all the members. It varies smoothly with its arguments.
View compose(const Setup& setup, const Blocking& blocking, Radians yaw, double lean,
             const Lens& lens);

}  // namespace camrig::director
