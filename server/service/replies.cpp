#include "service/replies.h"

#include "service/metrics.h"
#include "wire/codec.h"

namespace camrig {
namespace {

// In binary. As JSON, this much takes about a turn to write.
constexpr std::size_t kLongReplyBytes = 4 * limits::kKiB;

}  // namespace

RequestId id_of(const v1::ClientMessage& message) {
  return message.has_id() ? RequestId(message.id()) : std::nullopt;
}

void answer(const Session& session, RequestId id, const Result<>& outcome,
            v1::ServerMessage reply) {
  if (!outcome) {
    session.metrics->count_refusal(outcome.error());
    reply = error_message(outcome.error());
  } else if (reply.body_case() == v1::ServerMessage::BODY_NOT_SET) {
    if (!id) {
      return;
    }
    reply.mutable_ok();
  }
  if (id) {
    reply.set_id(*id);
  }
  const bool is_long = session.encoding == Encoding::Json && !reply.has_error() &&
                       reply.ByteSizeLong() > kLongReplyBytes;
  if (!is_long || !session.link.take_long_reply(reply)) {
    session.link.send_reply(encode(session.encoding, reply));
  }
}

}  // namespace camrig
