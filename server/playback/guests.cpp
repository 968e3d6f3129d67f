#include "playback/guests.h"

#include <algorithm>
#include <set>

#include "base/text.h"

namespace camrig {
namespace {

Failure refuse_link(const std::string& field, std::string_view why) {
  return Failure(Error{ErrorCode::FailedPrecondition, fmt::format("{} {}", field, why), field});
}

}  // namespace

Result<> Guests::apply(const Command& command) {
  const auto* set = std::get_if<SetCamera>(&command.action);
  CAMRIG_TRY(set != nullptr ? set_camera(*set)
                            : player_.room().apply_to_cameras(command, cameras_));
  if (set != nullptr || std::holds_alternative<RemoveCamera>(command.action)) {
    guests_.clear();
    for (const auto& camera : cameras_.all()) {
      if (!stand_ins_.contains(camera->name())) {
        guests_.push_back(camera.get());
      }
    }
  }
  return {};
}

const std::string* Guests::host_named(const SetCamera& set, std::string_view param) const {
  const auto found = set.params.find(param);
  const auto* name = found != set.params.end() ? found->second.as<std::string>() : nullptr;
  return name != nullptr && hosts_.contains(*name) ? name : nullptr;
}

Result<> Guests::set_camera(const SetCamera& set) {
  if (const std::string* watched = host_named(set, "watch")) {
    return refuse_link("watch", fmt::format("must name an added camera, and {} is the log's own",
                                            quote(*watched)));
  }
  if (const std::string* taken = host_named(set, "take");
      taken != nullptr && !stand_in_for(*taken)) {
    return refuse_link("take",
                       fmt::format("cannot run the log's own camera {} again: it directs or "
                                   "watches others, or does not exist at this time",
                                   quote(*taken)));
  }
  return cameras_.set(set);
}

void Guests::step(const Surroundings& room) {
  renew_stand_ins();
  StateHash unused;
  cameras_.step(room, unused);
}

void Guests::renew_stand_ins() {
  std::set<std::string> wanted;
  for (const Camera* guest : guests_) {
    for (const std::string& source : guest->sources()) {
      if (!wanted.contains(source) && hosts_.contains(source) && stand_in_for(source)) {
        wanted.insert(source);
      }
    }
  }
  for (auto next = stand_ins_.begin(); next != stand_ins_.end();) {
    if (const std::string& name = (next++)->first; !wanted.contains(name)) {
      dismiss(std::string(name));
    }
  }
}

bool Guests::stand_in_for(const std::string& name) {
  const Camera* host = player_.cameras().find(name);
  if (host == nullptr || host->reads_cameras()) {
    return false;
  }
  if (const Camera* old = cameras_.find(name); old != nullptr && &old->type() != &host->type()) {
    dismiss(name);
  }
  const auto given = stand_ins_.find(name);
  if (given != stand_ins_.end() && given->second == host->params()) {
    return true;
  }
  SetCamera set{name, std::string(host->type().kind.name), host->params()};
  if (given != stand_ins_.end()) {
    for (const auto& [param, value] : given->second) {
      set.params.try_emplace(param);  // Null, which restores the default.
    }
  }
  if (!cameras_.set(set)) {
    return false;
  }
  stand_ins_[name] = host->params();
  return true;
}

void Guests::dismiss(const std::string& stand_in) {
  std::ignore = cameras_.remove(stand_in);
  stand_ins_.erase(stand_in);
}

const Camera* Guests::find(std::string_view name) const {
  return hosts_.contains(name) ? nullptr : cameras_.find(name);
}

void Guests::end_replays() {
  for (const Camera* guest : guests_) {
    if (guest->replay() != nullptr) {
      cameras_.cue(guest->name(), Cue::live());
    }
  }
}

// A playhead can run back faster than history could be made for it, so it is given all at once.
Seconds Guests::history_needed() const {
  const bool has_replay =
      std::ranges::any_of(guests_, [](const Camera* guest) { return guest->replay() != nullptr; });
  return std::max(cameras_.longest_lag(), has_replay ? player_.room().settings().history : 0);
}

}  // namespace camrig
