#include "service/requests.h"

#include <algorithm>
#include <cmath>

#include "base/version.h"
#include "camrig/v1/camrig.pb.h"
#include "wire/codec.h"
#include "wire/description.h"
#include "wire/scenery.h"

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
  const Result<LiveRoom*> room =
      rooms.join(request.room().empty() ? std::string(kMainRoom) : request.room(),
                 request.has_tick_rate() ? std::optional(request.tick_rate()) : std::nullopt, now);
  CAMRIG_TRY(room);
  session.room = *room;
  session.dialect = {*frame, request.clock()};

  v1::Welcome& welcome = *reply.mutable_welcome();
  welcome.set_tick_rate(session.room->room().settings().tick_rate);
  welcome.set_client(session.id);
  welcome.set_udp_key(session.udp.key());
  welcome.set_server_version(std::string(version()));
  return {};
}

Result<> subscribe(const v1::Subscribe& request, Session& session) {
  if (static_cast<std::size_t>(request.cameras_size()) > limits::kCamerasPerRoom) {
    return fail(ErrorCode::ResourceExhausted, "cameras lists {} names; the limit is {}",
                request.cameras_size(), limits::kCamerasPerRoom);
  }
  const Cameras& cameras = session.room->room().cameras();
  for (const std::string& name : request.cameras()) {
    CAMRIG_TRY(check_name("cameras", name));
    if (!request.allow_missing() && cameras.find(name) == nullptr) {
      return cameras.not_found(name);
    }
  }
  const Delivery on_link = session.encoding == Encoding::Json ? Delivery::Json : Delivery::Binary;
  Subscription subscription{.all = request.all(),
                            .targets = request.targets(),
                            .frame = session.dialect.frame,
                            .delivery = request.udp() ? Delivery::Datagrams : on_link};
  if (!request.all()) {
    std::vector<std::string>& names = subscription.cameras;
    names.assign(request.cameras().begin(), request.cameras().end());
    std::ranges::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
  }
  const std::size_t poses = request.all() ? cameras.all().size() : subscription.cameras.size();
  const std::size_t targets = things_to_see(session.room->room());
  if (request.targets() && poses * targets > limits::kTargetsPerFrame) {
    return fail(
        ErrorCode::ResourceExhausted,
        "{} cameras with {} targets and obstacles each are over the limit of {} targets in a frame",
        poses, targets, limits::kTargetsPerFrame);
  }
  session.room->audiences().subscribe(session, std::move(subscription));
  return {};
}

void describe(const v1::Describe& request, const Session& session, const Rooms& rooms,
              v1::Description& out) {
  out.set_room(session.room->name());
  describe_room(session.room->room(), session.dialect.frame, out);
  if (!request.skip_catalogue()) {
    describe_catalogue(session.dialect.frame, out);
  }
  for (const auto& [name, room] : rooms.all()) {
    out.add_rooms(name);
  }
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

Result<> command(const v1::ClientMessage& message, Session& session, Seconds now) {
  Result<Action> action = read_action(message, session.dialect);
  CAMRIG_TRY(action);
  CAMRIG_TRY(session.room->apply(std::move(*action), session.id, now));
  session.has_driven = session.has_driven || message.has_input();
  return {};
}

}  // namespace

Result<> handle_request(const v1::ClientMessage& message, Session& session, Rooms& rooms,
                        Seconds now, v1::ServerMessage& reply) {
  if (message.has_hello()) {
    return hello(message.hello(), session, rooms, now, reply);
  }
  if (session.room == nullptr) {
    return fail(ErrorCode::FailedPrecondition,
                R"(send a hello first: {{"hello":{{"version":{}}}}})", kProtocolVersion);
  }
  switch (message.body_case()) {
    case v1::ClientMessage::kSubscribe:
      return subscribe(message.subscribe(), session);
    case v1::ClientMessage::kDescribe:
      describe(message.describe(), session, rooms, *reply.mutable_description());
      return {};
    case v1::ClientMessage::kGetLevel:
      return write_level_part(session.room->room().scenery().level().get(),
                              message.get_level().part(), session.dialect.frame,
                              *reply.mutable_level_part());
    case v1::ClientMessage::kPing:
      return ping(message.ping(), session, now, reply);
    case v1::ClientMessage::kAttach:
      return fail(ErrorCode::FailedPrecondition, "attach must be sent by UDP");
    default:
      return command(message, session, now);
  }
}

}  // namespace camrig
