#include "service/quota.h"

#include <algorithm>

#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "service/served_room.h"

namespace camrig {
namespace {

// Counts `value` and all within it off `left`, and stops as soon as that runs out.
bool count_off(const google::protobuf::Value& value, std::size_t& left) {
  if (left-- == 0) {
    return false;
  }
  return std::ranges::all_of(value.list_value().values(),
                             [&](const auto& item) { return count_off(item, left); }) &&
         std::ranges::all_of(value.struct_value().fields(),
                             [&](const auto& field) { return count_off(field.second, left); });
}

// Parameters are read on the tick's thread, and a binary message could hold half a million.
Result<> check_param_values(const google::protobuf::Struct& params) {
  std::size_t left = limits::kJsonValues;
  for (const auto& [name, value] : params.fields()) {
    if (!count_off(value, left)) {
      return over_limit("param_values", "params has over {} values", limits::kJsonValues);
    }
  }
  return {};
}

class Quota {
 public:
  Quota(const Session& session, const Limits& limits) : session_(session), limits_(limits) {}

  [[nodiscard]] Result<> name(std::string_view field, std::string_view text) const {
    if (text.size() > limits_.name_bytes) {
      return naming_limit("name_bytes", invalid_field(field, "is {} bytes long; the limit is {}",
                                                      text.size(), limits_.name_bytes));
    }
    return {};
  }

  [[nodiscard]] Result<> camera(const v1::SetCamera& set) const {
    CAMRIG_TRY(name("name", set.name()));
    CAMRIG_TRY(check_param_values(set.params()));
    CAMRIG_TRY(lag(set, "delay", limits::kDelaySeconds));
    CAMRIG_TRY(lag(set, "foresight", limits::kForesightSeconds));
    // A spectator's cameras are not the room's.
    const Show& show = session_.room->show();
    if (session_.role != Role::Spectator && show.camera_count() >= limits_.cameras &&
        show.world().cameras().find(set.name()) == nullptr && show.pose_of(set.name()) == nullptr) {
      return over_limit("cameras", "the room is at its limit of {} cameras", limits_.cameras);
    }
    return {};
  }

  [[nodiscard]] Result<> mover(const v1::SetTarget& set) const {
    CAMRIG_TRY(name("name", set.name()));
    CAMRIG_TRY(check_param_values(set.params()));
    return room_for(is_new(set.name()) ? 1 : 0);
  }

  [[nodiscard]] Result<> feed(const v1::Targets& feed) const {
    const auto count = static_cast<std::size_t>(feed.updates_size());
    if (count > limits_.targets) {
      return over_limit("targets", "the message has {} updates; the limit is {} targets", count,
                        limits_.targets);
    }
    for (const auto& update : feed.updates()) {
      CAMRIG_TRY(name("name", update.name()));
    }
    // Far from the limit, a steady feed pays for no lookups.
    if (targets().size() + count <= limits_.targets) {
      return {};
    }
    return room_for(std::ranges::count_if(
        feed.updates(), [this](const auto& update) { return is_new(update.name()); }));
  }

 private:
  [[nodiscard]] const Targets& targets() const { return session_.room->world().targets(); }

  [[nodiscard]] bool is_new(const std::string& target) const {
    return targets().tracks().find(target) == nullptr && !targets().movers().contains(target);
  }

  [[nodiscard]] Result<> room_for(std::size_t new_targets) const {
    if (new_targets > 0 && targets().size() + new_targets > limits_.targets) {
      return over_limit("targets",
                        "the room is at its limit of {} targets, counting those removed lately",
                        limits_.targets);
    }
    return {};
  }

  // A room keeps as much history as its cameras look back. Where the parameter's own range is the
  // tighter, the camera refuses it.
  [[nodiscard]] Result<> lag(const v1::SetCamera& set, const std::string& param,
                             Seconds own_limit) const {
    const auto found = set.params().fields().find(param);
    if (limits_.history < own_limit && found != set.params().fields().end() &&
        found->second.number_value() > limits_.history) {
      return naming_limit("history", invalid_field(param, "must be at most {:g} s, not {:g}",
                                                   limits_.history, found->second.number_value()));
    }
    return {};
  }

  const Session& session_;
  const Limits& limits_;
};

}  // namespace

Result<> check_quota(const v1::ClientMessage& message, const Session& session,
                     const Limits& limits) {
  const Quota quota(session, limits);
  if (session.room == nullptr) {
    CAMRIG_TRY(quota.name("room", message.hello().room()));
    return quota.name("clock", message.hello().clock());
  }
  switch (message.body_case()) {
    case v1::ClientMessage::kSetCamera:
      return quota.camera(message.set_camera());
    case v1::ClientMessage::kSetTarget:
      return quota.mover(message.set_target());
    case v1::ClientMessage::kTargets:
      return quota.feed(message.targets());
    case v1::ClientMessage::kSetObstacle:
      return quota.name("name", message.set_obstacle().obstacle().name());
    case v1::ClientMessage::kEvent:
      CAMRIG_TRY(quota.name("kind", message.event().kind()));
      CAMRIG_TRY(quota.name("subject", message.event().subject()));
      return quota.name("other", message.event().other());
    default:
      return {};
  }
}

Result<> check_history(std::string_view room, const RoomSettings& settings, const Limits& limits) {
  if (settings.history > limits.history) {
    return over_limit(
        "history",
        "room {} would keep {:g} s of history, and the limit is {:g}; set less with --history",
        quote(room), settings.history, limits.history);
  }
  return {};
}

}  // namespace camrig
