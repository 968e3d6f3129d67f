#include "camrig/client.h"

#include <utility>

#include "base/text.h"
#include "client/level_sender.h"
#include "client/public_messages.h"
#include "client/session.h"

namespace camrig::client {
namespace {

template <typename T = std::monostate>
Reply<T> failed(const Error& error) {
  return {.error = to_public(error)};
}

// Sends the request that `write` fills in, unless that fails.
template <typename Write>
Reply<> ask(Session& session, Write write) {
  v1::ClientMessage message;
  const auto reply = write(message).and_then([&] { return session.request(message); });
  return reply ? Reply<>() : failed(reply.error());
}

// The same for a message that has no reply.
template <typename Write>
void tell(Session& session, Write write) {
  v1::ClientMessage message;
  if (const Result<> written = write(message); !written) {
    session.report(written.error());
    return;
  }
  session.send(message);
}

}  // namespace
}  // namespace camrig::client

namespace camrig::inline api {

Client::Client(const ClientOptions& options)
    : session_(std::make_unique<client::Session>(options)) {}

Client::Client(Client&& other) noexcept = default;

Client& Client::operator=(Client&& other) noexcept = default;

Client::~Client() = default;

Events Client::poll(double timeout) {
  return session_->poll(client::Duration(timeout));
}

std::optional<Pose> Client::sample(std::string_view camera) const {
  return session_->sample(camera);
}

Reply<> Client::set_camera(const std::string& name, const std::string& rig, const Params& params,
                           bool cut) {
  return client::ask(*session_, [&](v1::ClientMessage& message) -> Result<> {
    CAMRIG_TRY(check_name("name", name));
    CAMRIG_TRY(client::check_text("rig", rig));
    v1::SetCamera& request = *message.mutable_set_camera();
    request.set_name(name);
    request.set_rig(rig);
    request.set_cut(cut);
    return client::write_params(params, *request.mutable_params());
  });
}

Reply<> Client::remove_camera(const std::string& name) {
  Reply<> reply = client::ask(*session_, [&](v1::ClientMessage& message) {
    message.mutable_remove_camera()->set_name(name);
    return check_name("name", name);
  });
  if (reply) {
    session_->forget_input({.camera = name});
  }
  return reply;
}

Reply<> Client::take(const std::string& director, const std::string& camera, double blend) {
  return set_camera(director, "", {{"take", camera}, {"take_blend", blend}});
}

Reply<> Client::set_target(const std::string& name, const std::string& mover,
                           const Params& params) {
  return client::ask(*session_, [&](v1::ClientMessage& message) -> Result<> {
    CAMRIG_TRY(check_name("name", name));
    CAMRIG_TRY(client::check_text("mover", mover));
    v1::SetTarget& request = *message.mutable_set_target();
    request.set_name(name);
    request.set_mover(mover);
    return client::write_params(params, *request.mutable_params());
  });
}

Reply<> Client::remove_target(const std::string& name) {
  Reply<> reply = client::ask(*session_, [&](v1::ClientMessage& message) {
    message.mutable_remove_target()->set_name(name);
    return check_name("name", name);
  });
  if (reply) {
    session_->forget_input({.target = name});
  }
  return reply;
}

Reply<> Client::set_level(std::span<const Vec3> vertices,
                          std::span<const std::uint32_t> triangles) {
  const Result<> sent = session_->level_sender().send(*session_, vertices, triangles);
  return sent ? Reply<>() : client::failed(sent.error());
}

void Client::set_obstacle(const Obstacle& obstacle, std::optional<double> time) {
  client::tell(*session_, [&](v1::ClientMessage& message) {
    v1::SetObstacle& request = *message.mutable_set_obstacle();
    if (time) {
      request.set_time(*time);
    }
    return client::write_plain_obstacle(obstacle, *request.mutable_obstacle());
  });
}

Reply<> Client::remove_obstacle(const std::string& name) {
  return client::ask(*session_, [&](v1::ClientMessage& message) {
    message.mutable_remove_obstacle()->set_name(name);
    return check_name("name", name);
  });
}

Reply<> Client::subscribe(const Subscription& subscription) {
  return client::ask(*session_, [&](v1::ClientMessage& message) -> Result<> {
    v1::Subscribe& request = *message.mutable_subscribe();
    for (const std::string& camera : subscription.cameras) {
      CAMRIG_TRY(check_name("cameras", camera));
      request.add_cameras(camera);
    }
    request.set_all(subscription.all);
    request.set_allow_missing(subscription.allow_missing);
    request.set_targets(subscription.targets);
    request.set_pose_rate(subscription.pose_rate);
    request.set_batch_time(subscription.batch_time);
    return {};
  });
}

Reply<Description> Client::describe(bool skip_catalogue) {
  v1::ClientMessage message;
  message.mutable_describe()->set_skip_catalogue(skip_catalogue);
  const auto reply = session_->request(message);
  if (!reply) {
    return client::failed<Description>(reply.error());
  }
  return {.value = client::to_public(reply->description())};
}

Reply<Latency> Client::ping() {
  const auto times = session_->ping();
  if (!times) {
    return client::failed<Latency>(times.error());
  }
  return {.value = {.round_trip = times->round_trip.count(), .room_time = times->room_time}};
}

void Client::send_targets(const std::vector<TargetUpdate>& updates, std::optional<double> time) {
  client::tell(*session_, [&](v1::ClientMessage& message) -> Result<> {
    v1::Targets& targets = *message.mutable_targets();
    if (time) {
      targets.set_time(*time);
    }
    for (const TargetUpdate& update : updates) {
      CAMRIG_TRY(client::write_update(update, *targets.add_updates()));
    }
    return {};
  });
}

void Client::send_event(const GameEvent& event) {
  client::tell(*session_, [&](v1::ClientMessage& message) {
    return client::write_game_event(event, *message.mutable_event());
  });
}

Controls Client::controls(const Controlled& controlled) {
  return {*session_, controlled};
}

ClientState Client::state() const {
  return session_->state();
}

bool Client::stale() const {
  return session_->stream().stale;
}

std::string Client::stale_cause() const {
  return session_->stream().cause;
}

std::uint32_t Client::id() const {
  return session_->welcome().client();
}

std::uint32_t Client::tick_rate() const {
  return session_->welcome().tick_rate();
}

ClientRole Client::role() const {
  const v1::Role role = session_->welcome().role();
  return v1::Role_IsValid(role) ? static_cast<ClientRole>(role) : ClientRole::Unknown;
}

double Client::spectator_delay() const {
  return session_->welcome().spectator_delay();
}

std::uint32_t Client::spectator_cameras() const {
  return session_->welcome().spectator_cameras();
}

}  // namespace camrig::inline api
