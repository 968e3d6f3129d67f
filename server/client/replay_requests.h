#pragma once

#include <optional>
#include <string>

#include "base/limits.h"
#include "base/result.h"
#include "camrig/v1/camrig.pb.h"
#include "client/connection.h"

// The requests that take more than one plain round trip. `Requester` is a Connection or a Session.
namespace camrig::client {

// Asks until the server has no more. All but the cuts and events are as of the last reply.
template <typename Requester>
Result<v1::Timeline> ask_whole_timeline(Requester& server, const std::string& camera,
                                        std::optional<double> from) {
  v1::ClientMessage message;
  v1::GetTimeline& request = *message.mutable_get_timeline();
  request.set_camera(camera);
  if (from) {
    request.set_from(*from);
  }
  v1::Timeline marks;
  while (true) {
    auto reply = server.request(message);
    CAMRIG_TRY(reply);
    v1::Timeline& page = *reply->mutable_timeline();
    marks.mutable_cuts()->MergeFrom(page.cuts());
    marks.mutable_events()->MergeFrom(page.events());
    if (!page.has_more_from()) {
      page.mutable_cuts()->Swap(marks.mutable_cuts());
      page.mutable_events()->Swap(marks.mutable_events());
      return std::move(page);
    }
    request.set_from(page.more_from());
  }
}

// The reply waits for the server's disk.
template <typename Requester>
Result<v1::Recording> ask_recorder(Requester& server, v1::Record::Action action,
                                   std::optional<double> seconds = std::nullopt) {
  v1::ClientMessage message;
  message.mutable_record()->set_action(action);
  if (seconds) {
    message.mutable_record()->set_seconds(*seconds);
  }
  const auto reply = server.request(message, Duration(limits::kLogReplySeconds));
  CAMRIG_TRY(reply);
  return reply->recording();
}

}  // namespace camrig::client
