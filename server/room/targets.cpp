#include "room/targets.h"

#include <algorithm>

#include "movers/catalogue.h"
#include "room/cameras.h"
#include "room/checks.h"

namespace camrig {

const Track* Targets::live_track(std::string_view name) const {
  const Track* track = tracks_.find(name);
  return track != nullptr && !track->removed() ? track : nullptr;
}

bool Targets::empty() const {
  const auto removed = [](const auto& entry) { return entry.second.removed(); };
  return movers_.empty() && std::ranges::all_of(tracks_.all(), removed);
}

const SourceClock* Targets::clock(std::string_view name) const {
  const auto found = clocks_.find(name);
  return found == clocks_.end() ? nullptr : &found->second;
}

std::optional<Seconds> Targets::shared_clock_lead() const {
  const SourceClock* shared = clock("");
  return shared == nullptr ? std::nullopt : std::optional(shared->to_source(0));
}

Failure Targets::not_found(std::string_view name) const {
  std::vector<std::string_view> names;
  for (const auto& [known, track] : tracks_.all()) {
    if (!track.removed()) {
      names.push_back(known);
    }
  }
  return no_such("target", name, names);
}

Result<> Targets::check_room_for(std::size_t new_targets) const {
  if (new_targets > 0 && size() + new_targets > limits::kTargetsPerRoom) {
    return over_limit("targets",
                      "the room is at its limit of {} targets, counting those removed lately",
                      limits::kTargetsPerRoom);
  }
  return {};
}

Result<> Targets::check_feed(const FeedTargets& command) const {
  // Looking names up is much of a feed's cost, and needless if all could be new.
  const bool may_overflow = size() + command.updates.size() > limits::kTargetsPerRoom;
  std::size_t new_targets = 0;
  for (const TargetUpdate& update : command.updates) {
    if (movers_.contains(update.name)) {
      return fail(ErrorCode::FailedPrecondition,
                  "target {} is driven by a mover; remove it before feeding it",
                  quote(update.name));
    }
    new_targets += may_overflow && tracks_.find(update.name) == nullptr ? 1 : 0;
  }
  return check_room_for(new_targets);
}

Result<Sample> Targets::stamp(const std::string& clock_name, std::optional<Seconds> time,
                              Seconds arrival) {
  if (!time) {
    return Sample{.time = arrival};
  }
  if (clocks_.size() >= limits::kClocksPerRoom && !clocks_.contains(clock_name)) {
    return over_limit("clocks", "the room is at its limit of {} source clocks",
                      limits::kClocksPerRoom);
  }
  const auto [entry, is_new] = clocks_.try_emplace(clock_name, clocks_made_);
  clocks_made_ += is_new ? 1 : 0;
  SourceClock& clock = entry->second;
  const Seconds mapped = clock.map(*time, arrival);
  return Sample{.time = mapped, .stamp = time, .mapping = clock.mapping()};
}

Result<> Targets::feed(const FeedTargets& command, Seconds arrival) {
  CAMRIG_TRY(check_feed(command));
  Result<Sample> stamped = stamp(command.clock, command.time, arrival);
  CAMRIG_TRY(stamped);
  Sample& sample = *stamped;
  for (const TargetUpdate& update : command.updates) {
    sample.position = update.position;
    sample.orientation =
        update.orientation ? std::optional(glm::normalize(*update.orientation)) : std::nullopt;
    sample.teleport = update.teleport;
    tracks_.feed(update.name, sample, arrival, update.interest);
    remember(update.name, sample);
    history_.add(update.interest);
  }
  return {};
}

void Targets::remember(const std::string& name, const Sample& sample) {
  history_.add(std::string_view(name), sample.time, sample.position, sample.orientation,
               sample.teleport);
}

Result<> Targets::set(const SetTarget& command) {
  CAMRIG_TRY(check_name("name", command.name));
  const auto existing = movers_.find(command.name);
  const bool is_new = existing == movers_.end();
  if (command.mover.empty() && is_new) {
    if (command.params.contains("interest")) {
      return refuse_fed_interest();
    }
    return invalid_field("mover", "is required, since target {} has none yet", quote(command.name));
  }
  const Result<const MoverType*> type =
      command.mover.empty() ? &existing->second.type() : find_mover(command.mover);
  CAMRIG_TRY(type);
  const Kind& kind = (*type)->kind;
  Params current =
      is_new ? Params() : carry_over(existing->second.type().kind, existing->second.params(), kind);
  Result<Tuning> tuning = retune(kind, std::move(current), command.params, command.frame);
  CAMRIG_TRY(tuning);
  if (!is_new) {
    return existing->second.change(**type, std::move(*tuning));
  }

  const std::size_t new_tracks = tracks_.find(command.name) == nullptr ? 1 : 0;
  CAMRIG_TRY(check_room_for(new_tracks));
  CAMRIG_TRY(MovedTarget(std::nullopt)
                 .change(**type, *tuning));  // A trial, so that a refusal changes nothing.
  tracks_.end_feed(command.name);
  const Track* fed = live_track(command.name);
  MovedTarget target(fed != nullptr
                         ? std::optional(Body{fed->newest().position, fed->newest_heading()})
                         : std::nullopt);
  CAMRIG_TRY(target.change(**type, std::move(*tuning)));
  movers_.emplace(command.name, std::move(target));
  unstarted_movers_ += new_tracks;
  return {};
}

Result<> Targets::remove(const std::string& name, Seconds time) {
  const bool had_mover = movers_.erase(name) > 0;
  if (live_track(name) != nullptr) {
    tracks_.remove(name, time);
  } else if (!had_mover) {
    return not_found(name);
  }
  history_.add(std::string_view(name), time);
  return {};
}

Result<> Targets::drive(std::string_view name, ClientId client, const InputState& state,
                        Seconds now) {
  if (const auto found = movers_.find(name); found != movers_.end()) {
    found->second.driver().report(client, state, now);
    return {};
  }
  if (live_track(name) != nullptr) {
    return fail(ErrorCode::FailedPrecondition, "target {} has no mover to take input", quote(name));
  }
  return not_found(name);
}

void Targets::leave(ClientId client) {
  for (auto& [name, target] : movers_) {
    target.driver().leave(client);
  }
}

void Targets::step(Seconds now, Seconds dt, Seconds horizon, const Cameras& cameras,
                   const Scenery& scenery) {
  tracks_.advance(now, horizon);
  for (auto& [name, target] : movers_) {
    const Pose* view = cameras.pose_of(target.relative_to());
    target.step(now, dt,
                view != nullptr ? std::optional(twist_of(view->orientation)) : std::nullopt,
                {scenery, scenery.at(tracks_, now, name)});
  }
  // Only now, so that every mover meets the obstacles that the others carry in the same places.
  for (const auto& [name, target] : movers_) {
    place(name, target.sample(), target.interest());
  }
  end_step(now, horizon);
}

void Targets::retrace(Seconds now, Seconds horizon, std::span<const TargetUpdate> moved) {
  tracks_.advance(now, horizon);
  for (const TargetUpdate& update : moved) {
    place(update.name,
          {.time = now,
           .position = update.position,
           .orientation = update.orientation,
           .teleport = update.teleport},
          update.interest);
  }
  end_step(now, horizon);
}

void Targets::place(const std::string& name, const Sample& sample, std::optional<double> interest) {
  tracks_.place(name, sample, interest);
  remember(name, sample);
  history_.add(interest);
}

void Targets::end_step(Seconds now, Seconds horizon) {
  unstarted_movers_ = 0;

  if (now >= next_sweep_) {
    next_sweep_ = now + 1;

    // A long silence can be a pause in a feed. The shared clock is kept for when it resumes.
    std::erase_if(clocks_, [&](const auto& entry) {
      return !entry.first.empty() && entry.second.last_heard() < horizon;
    });
  }
}

void Targets::keep(Archive& archive) {
  archive.keep(tracks_, movers_, clocks_, clocks_made_, unstarted_movers_, next_sweep_, history_);
}

}  // namespace camrig
