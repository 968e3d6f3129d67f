#pragma once

#include <memory>

#include "report/measured_take.h"
#include "report/take.h"
#include "takes/reshoot_plan.h"

namespace camrig {

// The wanted cameras of a reshoot, as a take that starts at `plan.from`. If it changes nothing, the
// poses that are measured are the recorded ones, wherever the log has them.
Result<std::unique_ptr<MeasuredTake>> measure_log(ReshootPlan plan, bool plotted);

// All of them, up to `plan.filmed_until`.
Result<Report> report_on_log(const ReshootPlan& plan, bool plotted, const ReportProgress& progress);

}  // namespace camrig
