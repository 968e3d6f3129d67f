#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "camera/director/style.h"
#include "camera/rig.h"

namespace camrig::director {

inline constexpr std::size_t kMostBeats = 41;

// A value for each beat from the playhead on.
template <typename T>
using Series = std::array<T, kMostBeats>;

using ActorId = std::size_t;

// An actor at one beat.
struct Glimpse {
  Vec3 centre{};  // Of its body, which stands on the target's origin.
  Vec3 velocity{};
  Vec3 facing = kForward;  // Along the ground.
  double interest = 0;
  double heat = 0;  // How much it deserves the picture, as a share of the most deserving.
};

// A target, or a nameless place, that a shot could be of.
struct Actor {
  std::string_view name;
  double weight = 0;             // 0 for one that is only there to be in others' shots.
  std::size_t gone = 0;          // The first beat at which it has left or fallen silent.
  bool leaves = false;           // By removal or a teleport. The glimpses stay where it last was.
  std::optional<ActorId> rival;  // Whom it has most to do with.
  Series<Glimpse> at;
};

// Where everyone who matters will be: read as far as foresight reaches, and guessed from there.
class Forecast {
 public:
  // Starts afresh with the liveliest of `cast`, or of the whole room if that is empty. The
  // arguments must outlive its use.
  void open(const Moment& moment, const Style& style, std::span<const Listed> cast);

  // Nothing, if there is no such target at the playhead.
  std::optional<ActorId> add(std::string_view name);
  ActorId add_place(const Vec3& centre);

  [[nodiscard]] double weight_of(std::string_view name) const;
  [[nodiscard]] bool has_cast() const { return !cast_.empty(); }

  [[nodiscard]] const Moment& moment() const { return *moment_; }
  [[nodiscard]] const Style& style() const { return *style_; }
  [[nodiscard]] std::size_t beats() const { return beats_; }
  // The beat nearest to a time from the playhead, within the forecast.
  [[nodiscard]] std::size_t beat_at(Seconds ahead) const;
  [[nodiscard]] bool is_guess(std::size_t beat) const;

  [[nodiscard]] std::span<Actor> actors() { return actors_; }
  [[nodiscard]] std::span<const Actor> actors() const { return actors_; }
  [[nodiscard]] const Actor& operator[](ActorId id) const { return actors_[id]; }

  // What stands in the way of seeing `actor` at `beat`.
  [[nodiscard]] Solids solids_round(const Actor& actor, std::size_t beat) const;
  [[nodiscard]] bool has_walls() const { return !moment_->room.scenery.empty(); }

 private:
  struct Candidate {
    double liveliness = 0;
    std::string_view name;
  };

  void consider(std::string_view name, const Track* track, double weight);
  std::size_t read(Actor& actor, const Track& track, std::uint32_t segment) const;
  void guess(Actor& actor, std::size_t known) const;

  const Moment* moment_ = nullptr;
  const Style* style_ = nullptr;
  std::span<const Listed> cast_;
  std::size_t beats_ = 0;
  std::vector<Candidate> candidates_;
  std::vector<Actor> actors_;
};

inline Seconds seconds_of(std::size_t beats) {
  return static_cast<double>(beats) * kBeat;
}

// For how many seconds' worth of its present velocity something is expected to move in `ahead`. It
// falls short of `ahead`, since nothing keeps its course for long.
inline Seconds expected_run(Seconds ahead) {
  constexpr Seconds kMemory = 3;
  return ahead * kMemory / (kMemory + ahead);
}

// The direction along the ground that has this yaw.
inline Vec3 ground_direction(Radians yaw) {
  const exact::SinCos turn = exact::sin_cos(yaw);
  return {-turn.sin, 0, -turn.cos};
}

}  // namespace camrig::director
