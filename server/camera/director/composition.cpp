#include "camera/director/composition.h"

#include <algorithm>
#include <array>

#include "camera/director/forecast.h"

namespace camrig::director {
namespace {

// About 44 degrees with the default lens, which flatters a figure more than 60 does.
constexpr double kNormalZoom = 0.7;

// The larger of two, with the corner rounded off over `width`, so that no move starts with a jolt.
double soft_max(double one, double other, double width) {
  const double overlap = std::max(width - std::abs(one - other), 0.0);
  return std::max(one, other) + (overlap * overlap / (4 * width));
}

// The members in the camera's axes: right, up and ahead, in subject heights from the first.
struct Layout {
  std::array<Vec3, kMostMembers> points{};
  std::size_t count = 0;

  template <typename Measure>
  [[nodiscard]] double most(double width, Measure measure) const {
    double largest = measure(points[0]);
    for (std::size_t at = 1; at < count; ++at) {
      largest = soft_max(largest, measure(points[at]), width);
    }
    return largest;
  }
};

struct Fit {
  double middle = 0;  // Across the axis that was fitted.
  double back = 0;    // How far behind the first member the camera must be.
};

// Pushes the picture's two edges up against the outermost members.
Fit fit_edges(const Layout& layout, int axis, double half_size) {
  constexpr double kSafeShare = 0.8;
  constexpr double kBodyRadius = 0.6;
  const double slope = half_size * kSafeShare;
  const auto reach = [&](double sign) {
    return kBodyRadius + layout.most(0.5, [&](const Vec3& point) {
      return (sign * point[axis]) - (slope * point.z);
    });
  };
  return {(reach(1) - reach(-1)) / 2, (reach(1) + reach(-1)) / (2 * slope)};
}

// Equal margins in metres are unequal on the picture, where the near members spread out more.
double centred(const Layout& layout, int axis, double middle, double back, double nearest) {
  constexpr int kRounds = 3;
  for (int round = 0; round < kRounds && layout.count > 1; ++round) {
    const auto reach = [&](double sign) {
      return layout.most(0.3 / nearest, [&](const Vec3& point) {
        return sign * (point[axis] - middle) / (point.z + back);
      });
    };
    middle += nearest * (reach(1) - reach(-1)) / 2;
  }
  return middle;
}

}  // namespace

std::string_view name_of(Framing framing) {
  constexpr std::array kNames{"follow", "over_shoulder", "two_shot", "wide"};
  return kNames.at(static_cast<std::size_t>(framing));
}

Setup follow_setup(Radians offset) {
  return {Framing::Follow, offset, to_radians(-15), kNormalZoom, 0.3};
}

Setup over_shoulder_setup(double side, const Vec3& way, Metres height, const Lens& lens) {
  // The further apart the two are, the longer the lens that gives them these sizes.
  constexpr double kNearSize = 0.42;
  constexpr double kFarSize = 0.12;
  constexpr double kLongestLens = 0.08;
  const double apart = std::max(glm::length(way) / height, 1.0);
  const double widest = half_height(lens.fov_degrees);
  const double half =
      std::min(std::max(((1 / kFarSize) - (1 / kNearSize)) / (2 * apart), kLongestLens),
               kNormalZoom * widest);
  // The camera stands aside and above by enough to part them by a third of the picture's width, and
  // a fifth of its height.
  const double picture_heights = ((2 / kNearSize) + (2 * half * apart)) / 2;
  const Radians aside = exact::atan2(lens.aspect * picture_heights / 3, apart);
  const Radians above = exact::atan2(picture_heights / 5, apart);
  const Radians pitch = pitch_of(way) - std::min(above, to_radians(12));
  return {Framing::OverShoulder, side * std::min(aside, to_radians(30)),
          std::clamp(pitch, to_radians(-60), to_radians(-2)), half / widest, kNearSize};
}

Setup two_shot_setup(double side) {
  return {Framing::TwoShot, side * to_radians(72), to_radians(-14), kNormalZoom, 0.3};
}

Setup wide_setup(Radians yaw) {
  return {Framing::Wide, yaw, to_radians(-26), kNormalZoom, 0.15};
}

Setup with_room_for(double pace, Setup setup) {
  constexpr double kSmallest = 0.13;
  constexpr double kHalvingPace = 10;
  setup.size = std::max(setup.size / (1 + (pace / kHalvingPace)), kSmallest);
  return setup;
}

Vec3 axis_of(const Setup& setup, const Blocking& blocking) {
  if (setup.framing == Framing::Follow) {
    return blocking.facing;
  }
  if (setup.framing == Framing::Wide) {
    return Vec3(0);
  }
  const Vec3 way = (blocking.centres[1] - blocking.centres[0]) / blocking.height;
  const Vec3 flat{way.x, 0, way.z};
  return flat / std::sqrt(glm::dot(flat, flat) + 1);
}

double drift_of(const Setup& setup, const Vec3& axis, Radians yaw) {
  constexpr double kFastest = to_radians(30);
  const Vec3 held = ground_direction(yaw - setup.offset);
  // The sine has no jump behind the camera, where either way round is as good.
  double error = glm::cross(held, axis).y;
  if (setup.framing == Framing::TwoShot) {
    error *= glm::dot(held, axis);  // Two that change places are still seen from the side.
  }
  const double rate = error * (setup.framing == Framing::OverShoulder ? 1.2 : 0.4);
  return rate * kFastest / glm::length(Vec2{rate, kFastest});
}

double lean_of(const Setup& setup, const Blocking& blocking, Radians yaw) {
  return setup.framing == Framing::Follow ? glm::cross(blocking.facing, ground_direction(yaw)).y
                                          : 0;
}

View compose(const Setup& setup, const Blocking& blocking, Radians yaw, double lean,
             const Lens& lens) {
  const Vec3 ahead = ground_direction(yaw);
  const exact::SinCos tilt = exact::sin_cos(setup.pitch);
  View view{.right = glm::cross(ahead, kUp),
            .up = (kUp * tilt.cos) - (ahead * tilt.sin),
            .forward = (ahead * tilt.cos) + (kUp * tilt.sin),
            .half_size = Vec2{lens.aspect, 1} * (setup.zoom * half_height(lens.fov_degrees))};
  Layout layout;
  for (const Vec3& centre : blocking.centres) {
    const Vec3 way = (centre - blocking.centres[0]) / blocking.height;
    layout.points.at(layout.count++) = {glm::dot(way, view.right), glm::dot(way, view.up),
                                        glm::dot(way, view.forward)};
  }

  const Fit across = fit_edges(layout, 0, view.half_size.x);
  const Fit upright = fit_edges(layout, 1, view.half_size.y);
  const double foremost = layout.most(0.5, [](const Vec3& point) { return -point.z; });
  const double closest = 1 / (2 * setup.size * view.half_size.y);
  const double back = soft_max(soft_max(across.back, upright.back, 1), foremost + closest, 1);
  const double nearest = back - foremost;

  constexpr double kLeadRoom = 0.25;  // Of the picture's half width.
  const double right = centred(layout, 0, across.middle, back, nearest) +
                       (lean * kLeadRoom * view.half_size.x * back);
  const double up = centred(layout, 1, upright.middle, back, nearest);
  view.position =
      blocking.centres[0] +
      (((view.right * right) + (view.up * up) - (view.forward * back)) * blocking.height);
  return view;
}

}  // namespace camrig::director
