#include "files/tables/day_clock.h"

#include <algorithm>
#include <cmath>

namespace camrig {

Result<Seconds> DayClock::place(Seconds time_of_day) {
  constexpr Seconds kHour = 3600;
  constexpr Seconds kDay = 24 * kHour;
  // A longer table could as well be one day's rows, out of order or with a long pause.
  constexpr double kMostHoursOverMidnight = 6;

  const double day = std::round((previous_.value_or(time_of_day) - time_of_day) / kDay);
  const Seconds time = time_of_day + (day * kDay);
  previous_ = time;
  first_day_ = first_day_.value_or(day);
  crossed_midnight_ = crossed_midnight_ || first_day_ != day;
  earliest_ = std::min(earliest_, time);
  latest_ = std::max(latest_, time);
  if (crossed_midnight_ && latest_ - earliest_ > kMostHoursOverMidnight * kHour) {
    return invalid(
        "the times may cross midnight, but they span over {:g} hours, so their days cannot be "
        "told; write each with its date, as 2024-03-05T23:59:50",
        kMostHoursOverMidnight);
  }
  return time;
}

}  // namespace camrig
