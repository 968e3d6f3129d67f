#pragma once

#include <memory>

#include "files/tables/pose_table_reader.h"
#include "report/measured_take.h"

namespace camrig {

// The rows of `table` within `span`, as a take that starts at `origin`. Only motion and shots can
// be measured, at each camera's usual interval between rows. `cameras` are those wanted; all if
// empty. If there is one, a table that names none is of that camera.
Result<std::unique_ptr<MeasuredTake>> measure_table(PoseTable table, ActionSpan span,
                                                    Seconds origin,
                                                    const std::vector<std::string>& cameras);

}  // namespace camrig
