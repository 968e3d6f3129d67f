#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "camera/director/verdict.h"
#include "camera/witness.h"
#include "replay/explain/stance.h"
#include "world/controls.h"
#include "world/track.h"

namespace camrig {

inline constexpr std::array<std::string_view, 12> kContributorNames{
    "playhead", "feed",  "rig",        "input",      "avoid", "lens",
    "aim",      "shake", "transition", "last_check", "hold",  "unexplained"};

inline std::string_view name_of(Contributor contributor) {
  return kContributorNames.at(static_cast<std::size_t>(contributor));
}

inline constexpr auto kContributors = [] {
  std::array<Contributor, kContributorNames.size()> all{};
  for (std::size_t at = 0; at < all.size(); ++at) {
    all.at(at) = static_cast<Contributor>(at);
  }
  return all;
}();

template <typename T>
class ByContributor {
 public:
  T& operator[](Contributor one) { return values_.at(static_cast<std::size_t>(one)); }
  const T& operator[](Contributor one) const { return values_.at(static_cast<std::size_t>(one)); }

 private:
  std::array<T, kContributors.size()> values_{};
};

// Why a camera cut. docs/debugging.md explains each.
enum class CutCause : std::uint8_t {
  Start,
  Stall,
  Gap,
  Director,
  Return,
  Teleport,
  Playhead,
  Rig,
  Avoid,
  Change,
  LastCheck,
  Unexplained,
};

inline std::string_view name_of(CutCause cause) {
  constexpr std::array<std::string_view, 12> kNames{
      "start",    "stall", "gap",   "director", "return",     "teleport",
      "playhead", "rig",   "avoid", "change",   "last_check", "unexplained"};
  return kNames.at(static_cast<std::size_t>(cause));
}

inline std::string_view name_of(Evidence evidence) {
  constexpr std::array<std::string_view, 3> kNames{"measured", "coasting", "stale"};
  return kNames.at(static_cast<std::size_t>(evidence));
}

inline bool is_idle(const Controls& controls) {
  return controls.yaw == 0 && controls.pitch == 0 && controls.roll == 0 && controls.zoom == 0 &&
         controls.pan == Vec2(0) && controls.move == Vec3(0);
}

// A change in how a subject moves, from one tick to the next.
struct Swerve {
  double speed = 0;      // Metres a second, of the change in its velocity.
  double turn_rate = 0;  // Radians a second, likewise of its heading.
  Seconds ago = 0;
};

// A camera's subject, as the camera read it.
struct SubjectAccount {
  std::string name;  // Empty for a group.
  Vec3 pivot{};
  Evidence evidence = Evidence::Measured;
  Metres easing = 0;  // How far it is shown from its track, after late samples put that right.
  Swerve swerve;      // In this tick.
  Swerve sharpest;    // Lately.
};

// How one camera came by one pose.
struct Account {
  // The pose as it stood after each contributor.
  ByContributor<Stance> stances;
  // How far the rig's shot is from where it would be, had its subject carried on as it was going.
  Motion news;
  bool changed = false;  // A transition began.
  bool held = false;
  double rate = 1;  // As `Pose.rate`.
  bool left_replay = false;

  // The camera whose rig filmed: this one, or the source that a director shows.
  std::string filmed_by;
  std::string_view rig;
  std::optional<SubjectAccount> subject;
  Controls controls;
  Metres focus_distance = 0;

  std::optional<CutCause> cut;
  std::optional<director::Verdict> verdict;

  // Until a later contributor has its say.
  void set_from(Contributor first, const Stance& stance) {
    for (const Contributor one : kContributors) {
      if (one >= first) {
        stances[one] = stance;
      }
    }
  }

  [[nodiscard]] Stance part_of(Contributor one) const {
    const auto number = static_cast<std::size_t>(one);
    return difference(number == 0 ? Stance() : stances[kContributors.at(number - 1)], stances[one]);
  }
};

}  // namespace camrig
