#include "camera/director/cut_rules.h"

#include <algorithm>

namespace camrig::director {
namespace {

constexpr double kRepeatCost = 0.5;
constexpr double kJumpCutCost = 6;
constexpr double kCrossingCost = 3;
constexpr double kReversalCost = 1.5;

// The pictures on either side of a cut.
struct Join {
  const View& before;
  const View& after;
  const Forecast& forecast;

  [[nodiscard]] const Vec3& centre(ActorId id) const { return forecast[id].at[0].centre; }
  [[nodiscard]] bool shows(const View& view, ActorId id) const {
    return view.shows(centre(id), forecast.style().subject_height) > 0.1;
  }

  // The same figure at much the same angle and size seems to jump. The rule of thumb is 30 degrees.
  [[nodiscard]] bool jumps(ActorId id) const {
    constexpr double kCosineOf35 = 0.82;
    constexpr double kNewSize = 1.7;
    const double growth = after.size_of(centre(id), 1) / before.size_of(centre(id), 1);
    return std::max(growth, 1 / growth) < kNewSize &&
           glm::dot(glm::normalize(centre(id) - before.position),
                    glm::normalize(centre(id) - after.position)) > kCosineOf35;
  }

  // Whether the cameras are on opposite sides of a line, each by an angle of over this sine.
  [[nodiscard]] bool crosses(const Vec3& from, const Vec3& way, double sine) const {
    const auto side = [&](const View& view) {
      const Vec3 off = view.position - from;
      const double across = glm::cross(way, off).y;
      const double least = sine * glm::length(way) * glm::length(off);
      return std::abs(across) > least ? across : 0;
    };
    return side(before) * side(after) < 0;
  }

  // Left and right would change places between two who face each other.
  [[nodiscard]] bool crosses_line_of(ActorId one, ActorId other) const {
    const auto has_either = [&](const View& view) {
      return shows(view, one) || shows(view, other);
    };
    return has_either(before) && has_either(after) &&
           crosses(centre(one), centre(other) - centre(one), 0.02);
  }

  // It would seem to turn round and go back.
  [[nodiscard]] bool reverses(ActorId id) const {
    const Vec3& velocity = forecast[id].at[0].velocity;
    return glm::length(velocity) > forecast.style().subject_height / 2 &&
           crosses(centre(id), velocity, 0.2);
  }
};

bool is_subject_of(const Option& option, ActorId id) {
  return !option.members.ids().empty() && option.members.ids()[0] == id;
}

}  // namespace

Breaches continuity_breaches(const Option& on_air, const View& shown, const Option& next,
                             const Forecast& forecast, std::span<const Claim> claims) {
  const Join join{shown, next.views[0], forecast};
  bool jumps = false;
  bool reverses = false;
  for (ActorId id = 0; id < forecast.actors().size(); ++id) {
    const bool is_subject = is_subject_of(on_air, id) || is_subject_of(next, id);
    if ((is_subject || forecast[id].at[0].heat > 0.8) && !forecast[id].name.empty() &&
        join.shows(join.before, id) && join.shows(join.after, id)) {
      jumps = jumps || join.jumps(id);
      reverses = reverses || (is_subject && join.reverses(id));
    }
  }
  const auto crosses_in = [&](const Option& option) {
    return option.is_of_two() &&
           join.crosses_line_of(option.members.ids()[0], option.members.ids()[1]);
  };
  const bool crosses = crosses_in(on_air) || crosses_in(next) ||
                       std::ranges::any_of(claims, [&](const Claim& claim) {
                         return join.crosses_line_of(claim.parties[0], claim.parties[1]);
                       });
  return {.jump_cut = jumps, .crossing = crosses, .reversal = reverses};
}

double cost_of(const Breaches& breaches) {
  return (breaches.repeat ? kRepeatCost : 0) + (breaches.jump_cut ? kJumpCutCost : 0) +
         (breaches.crossing ? kCrossingCost : 0) + (breaches.reversal ? kReversalCost : 0);
}

}  // namespace camrig::director
