#include "base/text.h"
#include "camrig/client.h"
#include "client/public_messages.h"
#include "client/replay_requests.h"
#include "client/session.h"

namespace camrig::client {
namespace {

template <typename Message>
auto public_reply(const Result<Message>& answer) -> Reply<decltype(to_public(*answer))> {
  if (!answer) {
    return {.error = to_public(answer.error())};
  }
  return {.value = to_public(*answer), .error = std::nullopt};
}

Reply<> move_playhead(Session& session, const std::string& camera, v1::SetPlayhead request) {
  request.set_camera(camera);
  v1::ClientMessage message;
  *message.mutable_set_playhead() = std::move(request);
  const auto reply =
      check_name("camera", camera).and_then([&] { return session.request(message); });
  return reply ? Reply<>() : Reply<>{.error = to_public(reply.error())};
}

// Protobuf would keep the last of two, and say nothing.
Failure refuse_both(std::string_view one, std::string_view other) {
  return invalid_field(one, "and {} do not go together", other);
}

Result<v1::SetPlayhead> playhead_request(const PlayheadChange& change) {
  if (change.back && (change.time || change.source_time)) {
    return refuse_both("back", change.time ? "time" : "source_time");
  }
  if (change.time && change.source_time) {
    return refuse_both("time", "source_time");
  }
  v1::SetPlayhead request;
  if (change.back) {
    request.set_back(*change.back);
  } else if (change.time) {
    request.set_time(*change.time);
  } else if (change.source_time) {
    request.set_source_time(*change.source_time);
  }
  if (change.speed) {
    request.set_speed(*change.speed);
  }
  if (change.duration) {
    request.set_duration(*change.duration);
  }
  return request;
}

Result<v1::Playback> change_playback(Session& session, const PlaybackChange& change) {
  if (change.time && change.step) {
    return refuse_both("time", "step");
  }
  v1::ClientMessage message;
  v1::SetPlayback& request = *message.mutable_set_playback();
  if (change.paused) {
    request.set_paused(*change.paused);
  }
  if (change.time) {
    request.set_time(*change.time);
  } else if (change.step) {
    request.set_step(*change.step);
  }
  if (change.speed) {
    request.set_speed(*change.speed);
  }
  if (change.loop) {
    request.set_loop(*change.loop);
  }
  const auto reply = session.request(message);
  CAMRIG_TRY(reply);
  return reply->playback();
}

}  // namespace
}  // namespace camrig::client

namespace camrig::inline api {

Reply<> Client::set_playhead(const std::string& camera, const PlayheadChange& change) {
  const auto request = client::playhead_request(change);
  if (!request) {
    return {.error = client::to_public(request.error())};
  }
  return client::move_playhead(*session_, camera, *request);
}

Reply<> Client::go_live(const std::string& camera) {
  v1::SetPlayhead request;
  request.set_live(true);
  return client::move_playhead(*session_, camera, request);
}

Reply<Playback> Client::set_playback(const PlaybackChange& change) {
  return client::public_reply(client::change_playback(*session_, change));
}

Reply<Timeline> Client::get_timeline(const std::string& camera, std::optional<double> from) {
  return client::public_reply(client::check_text("camera", camera).and_then([&] {
    return client::ask_whole_timeline(*session_, camera, from);
  }));
}

Reply<Recording> Client::start_recording() {
  return client::public_reply(client::ask_recorder(*session_, v1::Record::START));
}

Reply<Recording> Client::stop_recording() {
  return client::public_reply(client::ask_recorder(*session_, v1::Record::STOP));
}

Reply<Recording> Client::save_recording(std::optional<double> seconds) {
  return client::public_reply(client::ask_recorder(*session_, v1::Record::SAVE, seconds));
}

Reply<Recording> Client::get_recording() {
  return client::public_reply(client::ask_recorder(*session_, v1::Record::STATUS));
}

}  // namespace camrig::inline api
