#include "replay/log_format.h"

#include "base/limits.h"
#include "base/text.h"
#include "base/version.h"
#include "camrig/v1/log.pb.h"
#include "room/spectator_rules.h"

namespace camrig {

mcap::Nanos LogOrigin::nanos_of(Tick tick) const {
  const Tick rate = settings.tick_rate;
  return start_unix + (tick / rate * mcap::kNanosPerSecond) +
         (tick % rate * mcap::kNanosPerSecond / rate);
}

Tick LogOrigin::latest_tick() const {
  return static_cast<Tick>(limits::kClockSeconds) * settings.tick_rate;
}

std::string write_origin(const LogOrigin& origin) {
  v1::LogHeader header;
  header.set_format_version(kLogFormatVersion);
  header.set_server_version(origin.release);
  header.set_room(origin.room);
  header.set_tick_rate(origin.settings.tick_rate);
  header.set_start_unix_nanos(origin.start_unix);
  header.set_history(origin.settings.history);
  header.set_build(origin.build);
  header.set_resumes(origin.resumes);
  header.set_first_tick(origin.first_tick);
  header.set_opening(origin.lineage.opening);
  header.set_series(origin.lineage.series);
  header.set_spectator_delay(origin.spectator_delay);
  return header.SerializeAsString();
}

Result<LogOrigin> read_origin(std::string_view header) {
  v1::LogHeader read;
  if (!parse_logged(header, read) || read.format_version() == 0) {
    return invalid("damaged: its header is malformed");
  }
  if (read.format_version() > kLogFormatVersion) {
    return fail(ErrorCode::FailedPrecondition,
                "written by camrig {} in log format {}, but camrig {} reads only up to format {}",
                printable(read.server_version()), read.format_version(), version(),
                kLogFormatVersion);
  }
  const RoomSettings settings{.tick_rate = read.tick_rate(), .history = read.history()};
  const Result<> checked = check_settings(settings).and_then(
      [&] { return check_spectator_delay(read.spectator_delay()); });
  if (!checked) {
    return invalid("damaged: in its header, {}", checked.error().message);
  }
  if (read.first_tick() > LogOrigin{.settings = settings}.latest_tick()) {
    return invalid("damaged: in its header, the first tick is out of range");
  }
  const std::uint64_t opening = read.opening() != 0 ? read.opening() : read.start_unix_nanos();
  return LogOrigin{.room = read.room(),
                   .settings = settings,
                   .release = read.server_version(),
                   .build = read.build(),
                   .start_unix = read.start_unix_nanos(),
                   .resumes = read.resumes(),
                   .first_tick = read.first_tick(),
                   .lineage = {read.series(), opening},
                   .spectator_delay = read.spectator_delay()};
}

bool parse_logged(std::string_view bytes, google::protobuf::MessageLite& out) {
  return bytes.size() <= limits::kLogTickBytes &&
         out.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

}  // namespace camrig
