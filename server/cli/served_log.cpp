#include "cli/served_log.h"

#include <algorithm>
#include <cmath>

#include "camrig/v1/camrig.pb.h"
#include "cli/log_options.h"

namespace camrig {

ServedLog::ServedLog(const v1::Timeline& timeline, std::uint32_t tick_rate) {
  origin_.settings.tick_rate = tick_rate;
  origin_.start_unix = static_cast<mcap::Nanos>(timeline.unix_time() * mcap::kNanosPerSecond);
  span_ = {nearest_tick(timeline.start()), nearest_tick(timeline.end())};
}

Result<Seconds> ServedLog::read(std::string_view option, std::string_view text) const {
  if (origin_.start_unix == 0 && is_time_of_day(text)) {
    return no_clock_for(option, text);
  }
  const Result<Tick> tick = tick_at(option, text, origin_, span_);
  CAMRIG_TRY(tick);
  return static_cast<double>(*tick) / origin_.settings.tick_rate;
}

Result<Seconds> ServedLog::read_exactly(std::string_view option, std::string_view text) const {
  if (origin_.start_unix == 0 && is_time_of_day(text)) {
    return no_clock_for(option, text);
  }
  return time_at(option, text, origin_, span_);
}

std::string ServedLog::wall_clock(Seconds time) const {
  return wall_clock_text(origin_, nearest_tick(time));
}

Tick ServedLog::nearest_tick(Seconds time) const {
  return static_cast<Tick>(std::round(std::max(time, 0.0) * origin_.settings.tick_rate));
}

}  // namespace camrig
