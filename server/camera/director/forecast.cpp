#include "camera/director/forecast.h"

#include <algorithm>
#include <tuple>

namespace camrig::director {
namespace {

constexpr std::size_t kLargestCast = 32;

// A feed that has missed several samples has most likely stopped.
bool is_silent(const Track& track, Seconds time) {
  constexpr Seconds kGrace = 0.3;
  return track.silence_at(time) > kGrace + (2 * track.suggested_delay());
}

}  // namespace

void Forecast::open(const Moment& moment, const Style& style, std::span<const Listed> cast) {
  moment_ = &moment;
  style_ = &style;
  cast_ = cast;
  // Even with no foresight, a cut is judged by the whole of the shot that it commits to.
  constexpr Seconds kLeastHorizon = 2.8;
  const Seconds horizon = std::max({moment.reach, style.min_shot + (4 * kBeat), kLeastHorizon});
  beats_ = std::min(static_cast<std::size_t>(std::lround(horizon / kBeat)) + 1, kMostBeats);

  candidates_.clear();
  for (const Listed& listed : cast) {
    consider(listed.name, moment.room.tracks.find(listed.name), listed.weight);
  }
  if (cast.empty()) {
    for (const auto& [name, track] : moment.room.tracks.all()) {
      consider(name, &track, 1);
    }
  }
  const std::size_t count = std::min(candidates_.size(), kLargestCast);
  std::ranges::partial_sort(
      candidates_, candidates_.begin() + static_cast<std::ptrdiff_t>(count), {},
      [](const Candidate& candidate) { return std::tuple(-candidate.liveliness, candidate.name); });
  // In order of name, so that which of two equals wins does not hang on the noise in their speeds.
  candidates_.resize(count);
  std::ranges::sort(candidates_, {}, &Candidate::name);
  actors_.clear();
  for (const Candidate& candidate : candidates_) {
    add(candidate.name);
  }
}

void Forecast::consider(std::string_view name, const Track* track, double weight) {
  const Seconds time = moment_->time;
  const std::optional<Sighting> seen = track != nullptr ? track->at(time) : std::nullopt;
  if (!seen) {
    return;
  }
  const double interest =
      weight * std::max(track->interest_at(time), track->interest_at(time + moment_->reach));
  const double pace = glm::length(seen->velocity) / style_->subject_height;
  if (interest > 0) {
    const double life = is_silent(*track, time) ? 0.05 : 1 + (pace / (1 + pace));
    candidates_.push_back({interest * life, name});
  }
}

std::optional<ActorId> Forecast::add(std::string_view name) {
  const auto& tracks = moment_->room.tracks.all();
  const auto found = tracks.find(name);
  const std::optional<Sighting> seen =
      found != tracks.end() ? found->second.at(moment_->time) : std::nullopt;
  if (!seen) {
    return std::nullopt;
  }
  const auto known = std::ranges::find(actors_, name, &Actor::name);
  if (known != actors_.end()) {
    return static_cast<ActorId>(known - actors_.begin());
  }
  Actor& actor = actors_.emplace_back();
  actor.name = found->first;
  actor.weight = weight_of(name);
  guess(actor, read(actor, found->second, seen->segment));
  return actors_.size() - 1;
}

ActorId Forecast::add_place(const Vec3& centre) {
  actors_.emplace_back().at.fill({.centre = centre});
  return actors_.size() - 1;
}

// Returns how many beats are known, which is at least one.
std::size_t Forecast::read(Actor& actor, const Track& track, std::uint32_t segment) const {
  actor.gone = beats_;
  Track::Cursor cursor;
  std::size_t beat = 0;
  for (; beat < beats_ && !is_guess(beat); ++beat) {
    const Seconds time = moment_->time + seconds_of(beat);
    const std::optional<Sighting> seen = track.at(time, cursor);
    actor.leaves = !seen || seen->segment != segment;
    if (actor.leaves || is_silent(track, time)) {
      actor.gone = std::min(actor.gone, beat);
    }
    if (!seen || actor.leaves) {
      break;
    }
    actor.at[beat] = {.centre = seen->position + (kUp * (style_->subject_height / 2)),
                      .velocity = seen->velocity,
                      .facing = ground_direction(seen->heading),
                      .interest = track.interest_at(time)};
  }
  return beat;
}

void Forecast::guess(Actor& actor, std::size_t known) const {
  Glimpse last = actor.at[known - 1];
  if (actor.leaves) {
    last.velocity = Vec3(0);
  }
  Seconds longest_run = expected_run(seconds_of(beats_ - known));
  if (has_walls()) {
    const Vec3 end = last.centre + (last.velocity * longest_run);
    const Metres girth = style_->subject_height / 4;
    longest_run *=
        solids_round(actor, known).sweep(last.centre, end, girth).value_or(Hit{1}).fraction;
  }
  for (std::size_t beat = known; beat < beats_; ++beat) {
    actor.at[beat] = last;
    actor.at[beat].centre +=
        last.velocity * std::min(expected_run(seconds_of(beat + 1 - known)), longest_run);
  }
}

double Forecast::weight_of(std::string_view name) const {
  const auto billed = std::ranges::find(cast_, name, &Listed::name);
  if (billed != cast_.end()) {
    return billed->weight;
  }
  return cast_.empty() ? 1 : 0;
}

std::size_t Forecast::beat_at(Seconds ahead) const {
  return static_cast<std::size_t>(
      std::lround(std::clamp(ahead, 0.0, seconds_of(beats_ - 1)) / kBeat));
}

bool Forecast::is_guess(std::size_t beat) const {
  constexpr Seconds kRounding = 1e-6;
  return seconds_of(beat) > moment_->reach + kRounding;
}

Solids Forecast::solids_round(const Actor& actor, std::size_t beat) const {
  const Surroundings& room = moment_->room;
  return room.scenery.at(room.tracks, moment_->time + std::min(seconds_of(beat), moment_->reach),
                         actor.name);
}

}  // namespace camrig::director
