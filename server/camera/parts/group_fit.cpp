#include "camera/parts/group_fit.h"

#include <algorithm>
#include <cmath>

namespace camrig {
namespace {

// The largest `measure(across, towards, radius, stretch)` over the members and the picture's two
// axes. `across` is from the middle along that axis, `towards` is towards the camera, and `stretch`
// is the picture's size along that axis over its height.
template <typename Measure>
double most_over_members(const GroupFit& fit, Measure measure) {
  const Member alone{.point = fit.subject.pivot};
  const std::span<const Member> members = fit.subject.group != nullptr
                                              ? std::span<const Member>(fit.subject.group->members)
                                              : std::span<const Member>(&alone, 1);
  const Quat to_view = glm::conjugate(fit.rotation);
  double most = 0;
  for (const Member& member : members) {
    const double share = member.*fit.share;
    const Vec3 place = to_view * ((member.point - fit.middle) * share);
    const Metres radius = member.radius.value_or(fit.radius) * share;
    most = std::max({most, measure(std::abs(place.x), place.z, radius, fit.aspect),
                     measure(std::abs(place.y), place.z, radius, 1.0)});
  }
  return most;
}

}  // namespace

Metres GroupFit::distance_for(double half_height) const {
  return most_over_members(*this, [&](Metres across, Metres towards, Metres size, double stretch) {
    const double slope = half_height * stretch;
    return towards + ((across + (size * std::sqrt(1 + (slope * slope)))) / slope);
  });
}

double GroupFit::half_height_from(Metres distance) const {
  return most_over_members(*this, [&](Metres across, Metres towards, Metres size, double stretch) {
    const Metres depth = distance - towards;
    if (depth <= size) {
      return kUnlimited;
    }
    // The slope of the outer tangent from the camera to the sphere.
    const double clear = (depth - size) * (depth + size);
    return ((across * depth) + (size * std::sqrt((across * across) + clear))) / (clear * stretch);
  });
}

}  // namespace camrig
