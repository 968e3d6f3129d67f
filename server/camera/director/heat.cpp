#include "camera/director/heat.h"

#include <algorithm>

#include "math/ramp.h"

namespace camrig::director {
namespace {

// What each sign of action adds to an actor's heat.
constexpr double kPresent = 0.25;
constexpr double kMoving = 0.25;
constexpr double kFasterThanTheRest = 0.8;
constexpr double kDuelling = 1.2;
constexpr double kWatchedByAll = 2.5;
constexpr double kAboutToFall = 1.5;
constexpr double kJustInvolved = 0.5;
// The share that one which has gone keeps, so that a room of still things is filmed too.
constexpr double kLeftWhenGone = 0.05;

// 1 for a direction straight ahead, and 0 from 40 degrees off.
double faces(const Glimpse& actor, const Vec3& direction) {
  return ramp_between(0.77, 1, glm::dot(actor.facing, direction));
}

// Two actors at one beat, as one of them has it. Each is from 0 to 1.
struct Encounter {
  double nearness = 0;
  double outward = 0;  // It faces the other.
  double inward = 0;   // The other faces it.

  [[nodiscard]] Encounter reversed() const { return {nearness, inward, outward}; }
};

Encounter encounter_of(const Glimpse& self, const Glimpse& other, Metres height) {
  // In subject heights: the distance at which two have half as much to do with each other.
  constexpr double kRange = 16;
  const Vec3 way = (other.centre - self.centre) / height;
  const double squared = glm::dot(way, way);
  // Softened, since two that touch have no direction between them.
  const Vec3 direction = Vec3{way.x, 0, way.z} / std::sqrt(squared + 0.01);
  return {1 / (1 + (squared / (kRange * kRange))), faces(self, direction),
          faces(other, -direction)};
}

inline void add_encounter(Regard& regard, const Encounter& met, ActorId other_id,
                          const Glimpse& other) {
  const auto [nearness, outward, inward] = met;
  if (inward > 0) {
    regard.attention += inward * std::sqrt(nearness);  // A ball draws players from afar.
    regard.threat = std::max(regard.threat, inward * nearness);
  }
  const double bond = nearness * (0.1 + (0.2 * (outward + inward)) + (0.5 * outward * inward));
  if (bond > regard.bond && other.interest > 0) {
    regard.bond = bond;
    regard.partner = other_id;
    regard.duel = outward * inward * nearness;
  }
}

// Two with a wall between them are not fighting yet.
double duel_of(const Actor& actor, const Regard& regard, const Forecast& forecast,
               std::size_t beat) {
  if (regard.duel <= 0.1 || !forecast.has_walls()) {
    return regard.duel;
  }
  const Actor& partner = forecast[regard.partner];
  const Vec3 middle = (actor.at[beat].centre + partner.at[beat].centre) / 2.0;
  const auto is_walled_off = [&](const Actor& one) {
    return forecast.solids_round(one, beat).blocked(one.at[beat].centre, middle);
  };
  return is_walled_off(actor) || is_walled_off(partner) ? regard.duel * 0.3 : regard.duel;
}

// In subject heights a second.
double mean_pace(const Forecast& forecast, std::size_t beat) {
  double sum = 0;
  double count = 0;
  for (const Actor& actor : forecast.actors()) {
    if (beat < actor.gone) {
      sum += glm::length(actor.at[beat].velocity);
      count += 1;
    }
  }
  return sum / (std::max(count, 1.0) * forecast.style().subject_height);
}

// Whoever has just had a part in an event is likely to have one in the next.
double involvement_of(const Actor& actor, const Moment& moment) {
  constexpr Seconds kRemembered = 6;
  constexpr std::size_t kMostRemembered = 64;
  const std::span<const Event> recent =
      moment.room.events.between(moment.time - kRemembered, moment.time);
  double most = 0;
  for (const Event& event : recent.last(std::min(recent.size(), kMostRemembered))) {
    if (event.subject == actor.name || event.other == actor.name) {
      const double left = 1 - ((moment.time - event.time) / kRemembered);
      most = std::max(most, left * std::min(event.priority, 1.0));
    }
  }
  return most;
}

void warm(Forecast& forecast, ActorId id, const Series<Regard>& regards,
          const Series<double>& mean_paces) {
  constexpr Seconds kLastMoments = 2.5;
  Actor& actor = forecast.actors()[id];
  const double involvement = involvement_of(actor, forecast.moment());
  double closest_bond = 0.15;
  for (std::size_t beat = 0; beat < forecast.beats(); ++beat) {
    Glimpse& glimpse = actor.at[beat];
    const double wanted = actor.weight * glimpse.interest;
    if (beat >= actor.gone) {
      glimpse.heat = wanted * kPresent * kLeftWhenGone;
      continue;
    }
    const Regard& regard = regards[beat];
    if (regard.bond > closest_bond) {
      closest_bond = regard.bond;
      actor.rival = regard.partner;
    }
    const double pace = glm::length(glimpse.velocity) / forecast.style().subject_height;
    const bool falls =
        actor.gone < forecast.beats() && seconds_of(actor.gone - beat) < kLastMoments;
    glimpse.heat =
        wanted *
        (kPresent + (kMoving * ramp_between(0, 2, pace)) +
         (kFasterThanTheRest * ramp_between(1, 3, pace / (mean_paces[beat] + 1))) +
         (kDuelling * duel_of(actor, regard, forecast, beat)) + (kWatchedByAll * regard.attention) +
         (falls ? kAboutToFall * regard.threat : 0) + (kJustInvolved * involvement));
  }
}

}  // namespace

// This is most of a decision's work, so each pair is looked at once, for both.
void HeatJudge::find_regards(const Forecast& forecast, std::size_t beat) {
  const std::span<const Actor> actors = forecast.actors();
  const Metres height = forecast.style().subject_height;
  const auto is_present = [beat](const Actor& actor) { return beat < actor.gone; };
  const auto present = static_cast<double>(std::ranges::count_if(actors, is_present));
  for (ActorId id = 0; id < actors.size(); ++id) {
    if (!is_present(actors[id])) {
      continue;
    }
    const Glimpse& self = actors[id].at[beat];
    Regard& regard = regards_[id][beat];
    for (ActorId other_id = id + 1; other_id < actors.size(); ++other_id) {
      if (is_present(actors[other_id])) {
        const Glimpse& other = actors[other_id].at[beat];
        const Encounter met = encounter_of(self, other, height);
        add_encounter(regard, met, other_id, other);
        add_encounter(regards_[other_id][beat], met.reversed(), id, self);
      }
    }
    regard.attention /= present + 1;
  }
}

void HeatJudge::judge(Forecast& forecast) {
  regards_.assign(forecast.actors().size(), {});
  Series<double> mean_paces{};
  for (std::size_t beat = 0; beat < forecast.beats(); ++beat) {
    mean_paces[beat] = mean_pace(forecast, beat);
    find_regards(forecast, beat);
  }
  for (ActorId id = 0; id < forecast.actors().size(); ++id) {
    if (forecast[id].weight > 0) {
      warm(forecast, id, regards_[id], mean_paces);
    }
  }
  // Squared, so that one hot actor outweighs several lukewarm ones.
  for (std::size_t beat = 0; beat < forecast.beats(); ++beat) {
    double hottest = 0;
    for (const Actor& actor : forecast.actors()) {
      hottest = std::max(hottest, actor.at[beat].heat);
    }
    for (Actor& actor : forecast.actors()) {
      const double share = hottest > 0 ? actor.at[beat].heat / hottest : 0;
      actor.at[beat].heat = share * share;
    }
  }
}

}  // namespace camrig::director
