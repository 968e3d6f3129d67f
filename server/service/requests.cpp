#include "service/requests.h"

#include <algorithm>
#include <cmath>

#include "base/version.h"
#include "camrig/v1/camrig.pb.h"
#include "service/access/gate.h"
#include "service/quota.h"
#include "wire/codec.h"

namespace camrig {
namespace {

Result<> hello(const v1::Hello& request, Session& session, Rooms& rooms, Seconds now,
               v1::ServerMessage& reply) {
  if (session.room != nullptr) {
    return fail(ErrorCode::FailedPrecondition, "this connection has already said hello");
  }
  if (request.version() != kProtocolVersion) {
    return invalid_field("version", "must be {}, not {}", kProtocolVersion, request.version());
  }
  const Result<Frame> frame = request.frame().empty() ? Frame() : Frame::named(request.frame());
  CAMRIG_TRY(frame);
  if (!request.clock().empty()) {
    CAMRIG_TRY(check_name("clock", request.clock()));
  }
  const Result<ServedRoom*> room =
      rooms.join(room_named_in(request),
                 request.has_tick_rate() ? std::optional(request.tick_rate()) : std::nullopt, now);
  CAMRIG_TRY(room);
  session.room = *room;
  session.dialect = {*frame, request.clock()};

  v1::Welcome& welcome = *reply.mutable_welcome();
  welcome.set_tick_rate(session.room->world().settings().tick_rate);
  welcome.set_client(session.id);
  welcome.set_udp_key(session.udp.key());
  welcome.set_role(static_cast<v1::Role>(session.role));
  if (session.role == Role::Spectator) {
    welcome.set_spectator_delay(session.room->spectator_delay());
    welcome.set_spectator_cameras(session.room->gallery().rules().cameras);
  }
  welcome.set_relay(session.room->remote() != nullptr);
  welcome.set_idle_time(rooms.limits().idle_time);
  welcome.set_server_version(std::string(version()));
  return {};
}

Result<> subscribe(const v1::Subscribe& request, Session& session, const Limits& limits) {
  if (static_cast<std::size_t>(request.cameras_size()) > limits.cameras) {
    return over_limit("cameras", "cameras lists {} names; the limit is {}", request.cameras_size(),
                      limits.cameras);
  }
  const ShowView& show = session.room->view_for(session);
  for (const std::string& name : request.cameras()) {
    CAMRIG_TRY(check_name("cameras", name));
    CAMRIG_TRY(request.allow_missing() ? show.check_not_withheld(name) : show.check_camera(name));
  }
  const Result<Pacing> pacing = Pacing::of(request.pose_rate(), request.batch_time(),
                                           session.room->world().settings().tick_rate);
  CAMRIG_TRY(pacing);
  const Delivery on_link = session.encoding == Encoding::Json ? Delivery::Json : Delivery::Binary;
  Subscription subscription{.is_spectators = session.role == Role::Spectator,
                            .all = request.all(),
                            .targets = request.targets(),
                            .frame = session.dialect.frame,
                            .delivery = request.udp() ? Delivery::Datagrams : on_link,
                            .pacing = *pacing,
                            .vantage = session.room->vantage_of(session)};
  if (!request.all()) {
    std::vector<std::string>& names = subscription.cameras;
    names.assign(request.cameras().begin(), request.cameras().end());
    std::ranges::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
  }
  const std::size_t poses = request.all() ? show.camera_count() : subscription.cameras.size();
  const std::size_t targets = show.things_to_see();
  if (request.targets() && poses * targets > limits::kTargetsPerFrame) {
    return over_limit(
        "frame_targets",
        "{} cameras with {} targets and obstacles each are over the limit of {} targets in a frame",
        poses, targets, limits::kTargetsPerFrame);
  }
  if (session.role == Role::Spectator &&
      poses * (request.targets() ? 1 + targets : 1) > limits.spectator_frame_items) {
    return over_limit("spectator_frame_items",
                      "a spectator's frame may have at most {} poses, targets and obstacles",
                      limits.spectator_frame_items);
  }
  session.wants_udp_frames = request.udp() && (request.all() || poses > 0);
  session.room->audiences().subscribe(session, std::move(subscription));
  return {};
}

Result<> ping(const v1::Ping& request, const Session& session, Seconds now,
              v1::ServerMessage& reply) {
  if (!std::isfinite(request.client_time())) {
    return invalid_field("client_time", "must be finite");
  }
  reply.mutable_pong()->set_client_time(request.client_time());
  reply.mutable_pong()->set_room_time(session.room->room_time(now));
  return {};
}

Result<> add_own_camera(const Command& command, Gallery& gallery, Rooms& rooms) {
  const std::size_t most = rooms.limits().own_cameras;
  const Result<> added =
      rooms.post_own_cameras(1) > most
          ? over_limit("own_cameras", "the server is at its limit of {} spectators' own cameras",
                       most)
          : gallery.apply(command);
  if (!added) {
    rooms.post_own_cameras();
  }
  return added;
}

// It never reaches the show.
Result<> command_own_camera(Action action, const Session& session, Rooms& rooms, Seconds now) {
  ServedRoom& room = *session.room;
  Gallery& gallery = room.gallery();
  const Command command{std::move(action), session.id, room.room_time(now)};
  const auto* set = std::get_if<SetCamera>(&command.action);
  const bool is_new =
      set != nullptr && gallery.rules().cameras > 0 && !gallery.owns(session.id, set->name);
  CAMRIG_TRY(is_new ? add_own_camera(command, gallery, rooms) : gallery.apply(command));
  room.audiences().move_to(session, room.vantage_of(session));
  return {};
}

Result<> command(const v1::ClientMessage& message, Session& session, Rooms& rooms, Seconds now) {
  Result<Action> action = read_action(message, session.dialect);
  CAMRIG_TRY(action);
  if (session.role == Role::Spectator) {
    return command_own_camera(std::move(*action), session, rooms, now);
  }
  CAMRIG_TRY(session.room->apply(std::move(*action), session.id, now));
  session.has_driven = session.has_driven || message.has_input();
  return {};
}

}  // namespace

Result<> handle_request(const v1::ClientMessage& message, Session& session, Rooms& rooms,
                        Seconds now, v1::ServerMessage& reply) {
  CAMRIG_TRY(check_quota(message, session, rooms.limits()));
  if (message.has_hello()) {
    return hello(message.hello(), session, rooms, now, reply);
  }
  if (session.room == nullptr) {
    return fail(ErrorCode::FailedPrecondition,
                R"(send a hello first: {{"hello":{{"version":{}}}}})", kProtocolVersion);
  }
  switch (message.body_case()) {
    case v1::ClientMessage::kSubscribe:
      return subscribe(message.subscribe(), session, rooms.limits());
    case v1::ClientMessage::kSetPlayback:
      return session.room->show().set_playback(message.set_playback(), *reply.mutable_playback());
    case v1::ClientMessage::kPing:
      return ping(message.ping(), session, now, reply);
    case v1::ClientMessage::kAttach:
      return fail(ErrorCode::FailedPrecondition, "attach must be sent by UDP");
    default:
      return command(message, session, rooms, now);
  }
}

}  // namespace camrig
