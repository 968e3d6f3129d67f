#include "camera/director/scoring.h"

#include <algorithm>

#include "camera/director/sources.h"

namespace camrig::director {
namespace {

// A second of a shot whose subjects have all gone, and of one in which none of them can be seen.
constexpr double kOrphanCost = 2;
constexpr double kBlindCost = 1.5;
constexpr double kClutterCost = 1;
// How well a subject is shown through its own eyes.
constexpr double kPointOfView = 0.75;

// One option at one beat.
struct Still {
  const Option& option;
  const Forecast& forecast;
  std::size_t beat;

  [[nodiscard]] double shows(ActorId id) const {
    if (option.source != nullptr && option.source->copy->type().rides_target &&
        std::ranges::count(option.members.ids(), id) > 0) {
      return kPointOfView;
    }
    const View& view = option.views[beat];
    const Actor& actor = forecast[id];
    const Vec3& centre = actor.at[beat].centre;
    const double shown = view.shows(centre, forecast.style().subject_height);
    const bool hidden = option.walls_checked && shown > 0 &&
                        forecast.solids_round(actor, beat).blocked(view.position, centre);
    return hidden ? 0 : shown;
  }

  // Mostly by the best thing in it, and partly by how much of all the action it holds.
  [[nodiscard]] double picture() const {
    constexpr double kNegligible = 0.02;
    double best = 0;
    double held = 0;
    double all = 0;
    for (ActorId id = 0; id < forecast.actors().size(); ++id) {
      const double heat = forecast[id].at[beat].heat;
      const double value = heat > kNegligible ? heat * shows(id) : 0;
      best = std::max(best, value);
      held += value;
      all += heat;
    }
    // With nobody to look at, one view is as good as another.
    return all > 0 ? (0.7 * best) + (0.3 * held / all) : 0.5;
  }

  // One party tells most of the story, and both tell all of it.
  [[nodiscard]] double covers(const Claim& claim) const {
    const double one = shows(claim.parties[0]);
    const double other = claim.has_two_parties() ? shows(claim.parties[1]) : one;
    return (0.75 * std::max(one, other)) + (0.25 * std::min(one, other));
  }

  [[nodiscard]] double shows_subject() const {
    double best = option.members.ids().empty() ? 1 : 0;
    for (const ActorId id : option.members.ids()) {
      best = beat < forecast[id].gone ? std::max(best, shows(id)) : best;
    }
    return best;
  }

  [[nodiscard]] bool is_orphaned() const {
    if (option.source != nullptr && option.source->is_lost()) {
      return true;
    }
    const std::span<const ActorId> members = option.members.ids();
    return !members.empty() &&
           std::ranges::all_of(members, [&](ActorId id) { return beat >= forecast[id].gone; });
  }

  // What a second costs in which the camera must rush about its members to keep them framed, as it
  // must with a long lens on two who move fast.
  [[nodiscard]] double rush() const {
    constexpr double kTiringPace = 7;  // Subject heights a second.
    constexpr double kMostCost = 3;
    if (option.source != nullptr) {
      return 0;
    }
    const std::size_t next = std::min(beat + 1, forecast.beats() - 1);
    const Actor& subject = forecast[option.members.ids()[0]];
    const auto boom_at = [&](std::size_t at) {
      return option.views[at].position - subject.at[at].centre;
    };
    double speed = glm::distance(boom_at(next), boom_at(next - 1)) / kBeat;
    // A guess runs straight. In truth the others swerve, and the lens magnifies that.
    if (forecast.is_guess(beat)) {
      for (const ActorId id : option.members.ids().subspan(1)) {
        speed = std::max(speed, glm::length(forecast[id].at[beat].velocity) /
                                    (3 * option.views[beat].half_size.y));
      }
    }
    const double pace = speed / (forecast.style().subject_height * kTiringPace);
    return std::min(pace * pace, kMostCost);
  }

  // The same for a bystander who fills the foreground.
  [[nodiscard]] double clutter() const {
    double most = 0;
    for (ActorId id = 0; id < forecast.actors().size(); ++id) {
      const double looms =
          option.views[beat].looms(forecast[id].at[beat].centre, forecast.style().subject_height);
      if (looms > most && beat < forecast[id].gone &&
          std::ranges::count(option.members.ids(), id) == 0) {
        most = looms;
      }
    }
    return kClutterCost * most;
  }

  [[nodiscard]] double flaw() const {
    if (is_orphaned()) {
      return kOrphanCost;
    }
    return shows_subject() > 0 ? 0 : kBlindCost;
  }
};

// Brings a shot of the director's own in front of the walls, as the avoid stage will. Returns how
// far it has come in at each beat.
Series<Metres> pull_in(Option& option, const Forecast& forecast) {
  const Actor& subject = forecast[option.members.ids()[0]];
  const Metres height = forecast.style().subject_height;
  Series<Metres> pulled{};
  double comfort = 0;
  for (std::size_t beat = 0; beat < forecast.beats(); ++beat) {
    const Vec3& centre = subject.at[beat].centre;
    Vec3& position = option.views[beat].position;
    const Vec3 boom = position - centre;
    const std::optional<Hit> hit =
        forecast.solids_round(subject, beat).sweep(centre, position, height / 6);
    const double kept = hit ? hit->fraction : 1;
    position = centre + (boom * kept);
    pulled[beat] = glm::length(boom) * (1 - kept);
    // A long boom is likely to meet a wall when the subject does what was not foreseen.
    constexpr double kRiskyBoom = 14;  // Subject heights.
    const double risk = forecast.is_guess(beat) ? glm::length(boom) / (kRiskyBoom * height) : 0;
    comfort += (0.6 + (0.4 * kept)) / (1 + (risk * risk));
  }
  option.appeal *= comfort / static_cast<double>(forecast.beats());
  return pulled;
}

}  // namespace

void score(Option& option, const Forecast& forecast, std::span<const Claim> claims) {
  const Style& style = forecast.style();
  option.forfeit.fill(0);
  for (std::size_t beat = 0; beat < forecast.beats(); ++beat) {
    const Still still{option, forecast, beat};
    double worth = still.picture();
    double flaw = still.flaw();
    for (const Claim& claim : claims) {
      const double at_stake = claim.worth_at(beat, style);
      const double gained = at_stake > 0 ? at_stake * still.covers(claim) : 0;
      worth += gained;
      if (gained > 0 && claim.is_unfolding(beat, style)) {
        flaw *= 1 - (gained / at_stake);  // Whatever else it lacks, it shows the event.
        // A build-up is worth nothing without its pay-off.
        option.forfeit[beat] += gained * std::max(seconds_of(beat) - claim.ahead + style.lead, 0.0);
      }
    }
    option.worth[beat] = (option.appeal * worth) - flaw - still.rush() - still.clutter();
  }
  for (std::size_t at = 0; at < claims.size(); ++at) {
    option.covers.at(at) =
        Still{option, forecast, forecast.beat_at(claims[at].ahead - kBeat)}.covers(claims[at]);
  }
  const std::size_t second = forecast.beat_at(1);
  option.shows_subject = 0;
  for (std::size_t beat = 0; beat < second; ++beat) {
    option.shows_subject +=
        Still{option, forecast, beat}.shows_subject() / static_cast<double>(second);
  }
}

void score_among_walls(Option& option, const Forecast& forecast, std::span<const Claim> claims) {
  option.walls_checked = true;
  const Series<Metres> pulled =
      option.source == nullptr ? pull_in(option, forecast) : Series<Metres>{};
  score(option, forecast, claims);
  // A cut is better than a lunge. With foresight, the avoid stage starts one ahead of time.
  constexpr double kLungeCost = 0.3;  // For each subject height.
  constexpr std::size_t kLungeBeats = 4;
  for (std::size_t beat = 1; beat < forecast.beats(); ++beat) {
    const double lunge =
        std::max(pulled[beat] - pulled[beat - 1], 0.0) / forecast.style().subject_height;
    option.worth[beat - std::min(beat, kLungeBeats)] -= kLungeCost * lunge / kBeat;
  }
}

void score_as_blind(Option& option) {
  option.worth.fill(-kBlindCost);
  option.forfeit.fill(0);
  option.shows_subject = 0;
}

}  // namespace camrig::director
