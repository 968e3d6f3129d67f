#include "camera/director/proposals.h"

#include <algorithm>
#include <tuple>

#include "camera/director/preview.h"

namespace camrig::director {
namespace {

constexpr std::size_t kHottestFeatured = 3;
constexpr std::size_t kMostOwnShots = 128;

struct FollowAngle {
  Degrees from_behind;
  double appeal;
};

// From behind one sees what the subject sees, and from the front only the subject.
constexpr std::array<FollowAngle, 3> kFollowAngles{{{25, 1}, {80, 0.97}, {145, 0.92}}};
constexpr double kPairAppeal = 1.03;

class Proposer {
 public:
  Proposer(const Forecast& forecast, std::vector<Option>& options)
      : forecast_(&forecast), options_(&options), first_(options.size()) {}

  void follow(ActorId id) {
    if (has(Framing::Follow, id, id)) {
      return;
    }
    for (const auto& [angle, appeal] : kFollowAngles) {
      for (const double side : {1, -1}) {
        add(follow_setup(to_radians(side * angle)), troupe_of({id}), appeal);
      }
    }
  }

  // `beat` is when the two matter most.
  void pair(ActorId one, ActorId other, std::size_t beat) {
    if (one == other || has(Framing::TwoShot, one, other) || has(Framing::TwoShot, other, one)) {
      return;
    }
    const Vec3 way = centre(other, beat) - centre(one, beat);
    const Lens& lens = forecast_->moment().lens;
    for (const double side : {1, -1}) {
      add(two_shot_setup(side), troupe_of({one, other}), kPairAppeal);
      add(over_shoulder_setup(side, way, height(), lens), troupe_of({one, other}), kPairAppeal);
      add(over_shoulder_setup(side, -way, height(), lens), troupe_of({other, one}), 1);
    }
  }

  // From either side of the longest way across them, and obliquely from either end.
  void wide(const Troupe& members, std::size_t beat) {
    if (members.ids().size() < 3) {
      return;
    }
    Vec3 longest{};
    for (const ActorId one : members.ids()) {
      for (const ActorId other : members.ids()) {
        const Vec3 way = centre(other, beat) - centre(one, beat);
        longest = one < other && glm::length(way) > glm::length(longest) ? way : longest;
      }
    }
    for (const Degrees angle : {90, -90, 35, -145}) {
      add(wide_setup(yaw_of(longest).value_or(0) + to_radians(angle)), members, 1);
    }
  }

  // Shots that hold two events which leave no time for a cut between them.
  void bridge(const Claim& one, const Claim& other) {
    const std::size_t beat = forecast_->beat_at((one.ahead + other.ahead) / 2);
    std::tuple nearest{kUnlimited, ActorId{}, ActorId{}};
    for (const ActorId a : one.parties) {
      for (const ActorId b : other.parties) {
        nearest = std::min(nearest, {glm::distance(centre(a, beat), centre(b, beat)), a, b});
      }
    }
    pair(std::get<1>(nearest), std::get<2>(nearest), beat);
    wide(troupe_of({one.parties[0], one.parties[1], other.parties[0], other.parties[1]}), beat);
  }

  // The actor, and those nearest to it that are in the same piece of action.
  void surroundings_of(ActorId id) {
    const Metres range = 9 * height();
    const std::size_t beat = forecast_->beat_at(1);
    Troupe members = troupe_of({id});
    for (std::size_t place = 1; place < kMostMembers; ++place) {
      std::tuple nearest{range, id};
      for (ActorId other = 0; other < forecast_->actors().size(); ++other) {
        const Actor& actor = (*forecast_)[other];
        if (beat < actor.gone && actor.at[beat].heat > 0 &&
            std::ranges::count(members.ids(), other) == 0) {
          nearest =
              std::min(nearest, {glm::distance(centre(id, beat), centre(other, beat)), other});
        }
      }
      members.add(std::get<1>(nearest));
    }
    wide(members, beat);
  }

 private:
  static Troupe troupe_of(std::initializer_list<ActorId> ids) {
    Troupe troupe;
    for (const ActorId id : ids) {
      troupe.add(id);
    }
    return troupe;
  }

  [[nodiscard]] Metres height() const { return forecast_->style().subject_height; }
  [[nodiscard]] const Vec3& centre(ActorId id, std::size_t beat) const {
    return (*forecast_)[id].at[beat].centre;
  }

  [[nodiscard]] bool has(Framing framing, ActorId first, ActorId last) const {
    return std::ranges::any_of(std::span(*options_).subspan(first_), [&](const Option& option) {
      return option.setup.framing == framing && option.members.ids().front() == first &&
             option.members.ids().back() == last;
    });
  }

  void add(const Setup& setup, const Troupe& members, double appeal) {
    if (options_->size() - first_ >= kMostOwnShots) {
      return;
    }
    Option& option = options_->emplace_back();
    option.members = members;
    option.appeal = appeal;
    stage(option, setup, *forecast_);
  }

  const Forecast* forecast_;
  std::vector<Option>* options_;
  std::size_t first_;  // Of those that it has added.
};

// Over the whole forecast, the hottest first.
Troupe hottest_of(const Forecast& forecast) {
  Troupe hottest;
  for (std::size_t place = 0; place < kHottestFeatured; ++place) {
    std::optional<ActorId> best;
    double most = 0;
    for (ActorId id = 0; id < forecast.actors().size(); ++id) {
      double heat = 0;
      for (std::size_t beat = 0; beat < forecast.beats(); ++beat) {
        heat += forecast[id].at[beat].heat;
      }
      constexpr double kClearly = 1.001;
      if (heat > most * kClearly && std::ranges::count(hottest.ids(), id) == 0) {
        most = heat;
        best = id;
      }
    }
    if (best) {
      hottest.add(*best);
    }
  }
  return hottest;
}

}  // namespace

void propose_own_shots(const Forecast& forecast, std::span<const Claim> claims,
                       std::vector<Option>& options) {
  Proposer proposer(forecast, options);
  const Troupe hottest = hottest_of(forecast);
  for (const ActorId id : hottest.ids()) {
    proposer.follow(id);
  }
  for (std::size_t at = 0; at < claims.size(); ++at) {
    const Claim& claim = claims[at];
    proposer.pair(claim.parties[0], claim.parties[1], forecast.beat_at(claim.ahead - 0.5));
    proposer.follow(claim.parties[0]);
    proposer.follow(claim.parties[1]);
    for (const Claim& weightier : claims.first(at)) {
      if (std::abs(weightier.ahead - claim.ahead) < forecast.style().shortest() + (2 * kBeat)) {
        proposer.bridge(weightier, claim);
      }
    }
  }
  for (const ActorId id : hottest.ids()) {
    proposer.pair(id, forecast[id].rival.value_or(id), forecast.beat_at(1));
  }
  if (!hottest.ids().empty()) {
    proposer.surroundings_of(hottest.ids()[0]);
  }
}

}  // namespace camrig::director
