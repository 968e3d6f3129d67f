#include <cmath>
#include <utility>

#include "base/limits.h"
#include "camrig/client.h"
#include "client/public_messages.h"
#include "client/session.h"

namespace camrig::client {
namespace {

// The server would refuse such a change too, but by then it would have spoilt a total for good.
bool accept_change(Session& session, std::string_view field, double one, double other = 0) {
  const bool usable =
      std::abs(one) <= limits::kInputTotal && std::abs(other) <= limits::kInputTotal;
  if (!usable) {
    session.report(
        invalid_field(field, "must be finite and within {}", limits::kInputTotal).value());
  }
  return usable;
}

void add_to_pair(double first, double second, google::protobuf::RepeatedField<double>& totals) {
  totals.Resize(2, 0);
  totals[0] += first;
  totals[1] += second;
}

}  // namespace
}  // namespace camrig::client

namespace camrig::inline api {

Controls::Controls(client::Session& session, Controlled controlled)
    : session_(&session), controlled_(std::move(controlled)) {}

void Controls::look(double yaw, double pitch) {
  if (client::accept_change(*session_, "look", yaw, pitch)) {
    client::add_to_pair(yaw, pitch, *session_->input(controlled_).mutable_look());
  }
}

void Controls::roll(double degrees) {
  if (client::accept_change(*session_, "roll", degrees)) {
    v1::Input& input = session_->input(controlled_);
    input.set_roll(input.roll() + degrees);
  }
}

void Controls::zoom(double halvings) {
  if (client::accept_change(*session_, "zoom", halvings)) {
    v1::Input& input = session_->input(controlled_);
    input.set_zoom(input.zoom() + halvings);
  }
}

void Controls::pan(double right, double up) {
  if (client::accept_change(*session_, "pan", right, up)) {
    client::add_to_pair(right, up, *session_->input(controlled_).mutable_pan());
  }
}

void Controls::move(double right, double up, double forward) {
  const auto axes = {right, up, forward};
  session_->input(controlled_).mutable_move()->Assign(axes.begin(), axes.end());
}

void Controls::send() {
  const Result<> named = client::check_text("camera", controlled_.camera).and_then([&] {
    return client::check_text("target", controlled_.target);
  });
  if (!named) {
    session_->report(named.error());
    return;
  }
  v1::Input& input = session_->input(controlled_);
  input.set_camera(controlled_.camera);
  input.set_target(controlled_.target);
  input.set_sequence(input.sequence() + 1);
  v1::ClientMessage message;
  *message.mutable_input() = input;
  session_->send(message);
}

std::uint32_t Controls::sequence() const {
  return session_->input(controlled_).sequence();
}

}  // namespace camrig::inline api
