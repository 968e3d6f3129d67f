#include "camera/director/proposals.h"

#include <algorithm>
#include <tuple>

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

// The members' places at one beat.
class Marks {
 public:
  Marks(const Troupe& members, const Forecast& forecast, std::size_t beat)
      : count_(members.ids().size()),
        facing_(forecast[members.ids()[0]].at[beat].facing),
        height_(forecast.style().subject_height) {
    std::ranges::transform(members.ids(), centres_.begin(),
                           [&](ActorId id) { return forecast[id].at[beat].centre; });
  }

  [[nodiscard]] Blocking blocking() const {
    return {std::span(centres_).first(count_), facing_, height_};
  }

 private:
  std::array<Vec3, kMostMembers> centres_{};
  std::size_t count_;
  Vec3 facing_;
  Metres height_;
};

void foresee_own_shot(Option& option, const Forecast& forecast) {
  Radians yaw = option.yaw;
  for (std::size_t beat = 0; beat < forecast.beats(); ++beat) {
    const Marks marks(option.members, forecast, beat);
    const Blocking blocking = marks.blocking();
    option.views[beat] = compose(option.setup, blocking, yaw, lean_of(option.setup, blocking, yaw),
                                 forecast.moment().lens);
    yaw += drift_of(option.setup, axis_of(option.setup, blocking), yaw) * kBeat;
  }
}

// A source is not run ahead. It is taken to keep its subject where it has it now.
void foresee_source(Option& option, const Forecast& forecast) {
  const Camera& camera = *option.source->copy;
  const Shot shot = camera.shot();
  const View now = View::of(shot, forecast.moment().lens.aspect);
  const std::span<const ActorId> subject = option.members.ids();
  for (std::size_t beat = 0; beat < forecast.beats(); ++beat) {
    View& view = option.views[beat] = now;
    if (subject.empty()) {
      view.position += option.source->pose().velocity * expected_run(seconds_of(beat));
      continue;
    }
    const Vec3& from = forecast[subject[0]].at[0].centre;
    const Vec3& to = forecast[subject[0]].at[beat].centre;
    if (!camera.type().placed || camera.type().rides_target) {
      view.position += to - from;
    } else if (from != now.position && to != now.position) {
      const Quat turn = rotation_between(glm::normalize(from - now.position),
                                         glm::normalize(to - now.position), now.up);
      view = {now.position, turn * now.right, turn * now.up, turn * now.forward, now.half_size};
    }
  }
}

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
    // Over a second, since a player's head flicks about.
    Vec3 axis{};
    for (std::size_t beat = 0; beat < forecast_->beat_at(1); ++beat) {
      axis += axis_of(setup, Marks(members, *forecast_, beat).blocking());
    }
    double speed = 0;
    for (const ActorId id : members.ids()) {
      for (std::size_t beat = 0; beat < forecast_->beats(); ++beat) {
        speed = std::max(speed, glm::length((*forecast_)[id].at[beat].velocity));
      }
    }
    Option& option = options_->emplace_back();
    option.setup = with_room_for(speed / height(), setup);
    option.yaw = yaw_of(axis).value_or(0) + setup.offset;
    option.members = members;
    option.appeal = appeal;
    foresee_own_shot(option, *forecast_);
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

Option option_of(const Source& source, Forecast& forecast) {
  Option option{.source = &source, .appeal = source.weight};
  if (const std::optional<ActorId> subject = forecast.add(source.copy->subject_name())) {
    option.members.add(*subject);
  }
  foresee_source(option, forecast);
  return option;
}

Option option_of(const OwnShot& on_air, Forecast& forecast) {
  Option option{.setup = on_air.setup(), .yaw = on_air.yaw()};
  for (const Figure& member : on_air.members()) {
    const std::optional<ActorId> id = member.is_gone() ? std::nullopt : forecast.add(member.name());
    option.members.add(id ? *id : forecast.add_place(member.centre()));
  }
  foresee_own_shot(option, forecast);
  return option;
}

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
