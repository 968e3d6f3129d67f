#include "camera/director/claims.h"

#include <algorithm>

namespace camrig::director {
namespace {

constexpr double kEventWorth = 4;
constexpr Seconds kMomentLasts = 0.4;
constexpr Seconds kAftermathLasts = 1.4;
constexpr double kAftermathShare = 0.3;

// One that a game has announced ahead of time is known from when it was announced.
bool is_known(const Event& event, const Moment& moment) {
  return std::min(event.time, event.stamp ? event.stamp->arrival : event.time) <=
         moment.time + moment.reach;
}

bool is_wanted(std::string_view name, const Event& event, const Forecast& forecast) {
  const Moment& moment = forecast.moment();
  const Track* track = moment.room.tracks.find(name);
  return track != nullptr && track->at(moment.time) &&
         track->interest_at(std::min(event.time, moment.time + moment.reach)) > 0;
}

bool can_be_shown(const Event& event, const Forecast& forecast) {
  const auto is_cast = [&](std::string_view name) {
    return is_wanted(name, event, forecast) && forecast.weight_of(name) > 0;
  };
  return is_cast(event.subject) || is_cast(event.other) || (event.position && !forecast.has_cast());
}

// Nothing, for one that will have left, or be somewhere else, by the time of the event.
std::optional<ActorId> add_party(std::string_view name, const Claim& claim, Forecast& forecast) {
  constexpr Seconds kLastSeenBefore = 0.5;
  const std::optional<ActorId> id =
      is_wanted(name, *claim.event, forecast) ? forecast.add(name) : std::nullopt;
  const bool is_away =
      id && forecast[*id].leaves && seconds_of(forecast[*id].gone) < claim.ahead - kLastSeenBefore;
  return is_away ? std::nullopt : id;
}

bool add_parties(Claim& claim, Forecast& forecast) {
  const Event& event = *claim.event;
  std::optional<ActorId> first = add_party(event.subject, claim, forecast);
  const std::optional<ActorId> second = add_party(event.other, claim, forecast);
  if (!first) {
    first = second;
  }
  if (!first && event.position) {
    first = forecast.add_place(*event.position);
  }
  if (first) {
    claim.parties = {*first, second.value_or(*first)};
  }
  return first.has_value();
}

}  // namespace

bool Claim::is_unfolding(std::size_t beat, const Style& style) const {
  const Seconds after = seconds_of(beat) - ahead;
  return after > -style.lead - kBeat && after < kMomentLasts;
}

double Claim::worth_at(std::size_t beat, const Style& style) const {
  if (is_unfolding(beat, style)) {
    return kEventWorth * event->priority;
  }
  const Seconds after = seconds_of(beat) - ahead;
  return after > 0 && after < kAftermathLasts ? kAftermathShare * kEventWorth * event->priority : 0;
}

void gather_claims(Forecast& forecast, std::vector<Claim>& claims) {
  const Moment& moment = forecast.moment();
  const Seconds last = moment.time + seconds_of(forecast.beats()) + forecast.style().lead;
  claims.clear();
  for (const Event& event : moment.room.events.between(moment.time - kAftermathLasts, last)) {
    const double to_beat = claims.size() < kMostClaims ? 0 : claims.back().event->priority;
    if (event.priority <= to_beat || !is_known(event, moment) || !can_be_shown(event, forecast)) {
      continue;
    }
    const auto place = std::ranges::find_if(
        claims, [&](const Claim& claim) { return claim.event->priority < event.priority; });
    claims.insert(place, {.event = &event, .ahead = event.time - moment.time});
    claims.resize(std::min(claims.size(), kMostClaims));
  }
  std::size_t kept = 0;
  for (Claim claim : claims) {
    if (add_parties(claim, forecast)) {
      claims[kept++] = claim;
    }
  }
  claims.resize(kept);
}

}  // namespace camrig::director
