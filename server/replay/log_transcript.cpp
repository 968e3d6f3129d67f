#include "replay/log_transcript.h"

#include <utility>

#include "base/version.h"

namespace camrig {

LogTranscript::LogTranscript(mcap::Sink sink, std::string room, const RoomSettings& settings,
                             mcap::Nanos start_unix)
    : origin_{.room = std::move(room),
              .settings = settings,
              .release = std::string(version()),
              .build = std::string(build_digest()),
              .start_unix = start_unix},
      composer_(std::move(sink), write_origin(origin_)) {}

Result<> LogTranscript::stepped(const Room& room) {
  const Seconds now = room.time_of(room.tick());
  const bool with_checkpoint = now >= checkpoint_at_;
  if (with_checkpoint) {
    checkpoint_at_ = now + kCheckpointSeconds;
  }
  const auto entry = scribe_.finish_tick(room, with_checkpoint);
  CAMRIG_TRY(entry);
  return composer_.add(**entry, origin_.nanos_of(room.tick()));
}

}  // namespace camrig
