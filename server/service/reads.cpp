#include "service/reads.h"

#include <cmath>

#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "wire/description.h"
#include "wire/scenery.h"

namespace camrig {

bool is_read(const v1::ClientMessage& message) {
  return message.has_describe() || message.has_get_level() || message.has_get_timeline();
}

Result<> check_timeline_request(const v1::GetTimeline& request, const ShowView& show) {
  if (!request.camera().empty()) {
    CAMRIG_TRY(check_name("camera", request.camera()));
    CAMRIG_TRY(show.check_camera(request.camera()));
  }
  if (!std::isfinite(request.from())) {
    return invalid_field("from", "must be finite");
  }
  return {};
}

Result<> answer_read(const v1::ClientMessage& message, const ShowView& show, Frame frame,
                     v1::ServerMessage& reply) {
  if (message.has_get_level()) {
    return write_level_part(show.world().scenery().level().get(), message.get_level().part(), frame,
                            *reply.mutable_level_part());
  }
  if (message.has_get_timeline()) {
    const v1::GetTimeline& request = message.get_timeline();
    CAMRIG_TRY(check_timeline_request(request, show));
    write_timeline_page(show.timeline(request.camera()),
                        request.has_from() ? request.from() : -kUnlimited, frame,
                        *reply.mutable_timeline());
    return {};
  }
  show.describe(frame, *reply.mutable_description());
  if (!message.describe().skip_catalogue()) {
    describe_catalogue(frame, *reply.mutable_description());
  }
  return {};
}

}  // namespace camrig
