#include "service/remote_show.h"

#include "camrig/v1/camrig.pb.h"
#include "wire/codec.h"

namespace camrig {

void RemoteShow::tell_stream(const Session& session) const {
  v1::ServerMessage message;
  message.mutable_stream()->set_stale(!stale_cause().empty());
  message.mutable_stream()->set_cause(stale_cause());
  session.link.send_reply(encode(session.encoding, message));
}

}  // namespace camrig
