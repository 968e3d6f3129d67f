#pragma once

#include <functional>

#include "base/result.h"
#include "files/bake_plan.h"
#include "report/report.h"

namespace camrig {

// Takes the fraction of the work that is done. An error ends it.
using ReportProgress = std::function<Result<>(double fraction)>;

// Turns a camera's parameters into those of its twin, which has the wanted framing.
void make_rigid(const RigType& type, Params& params);

// Whether a camera can be blamed for missing it.
bool is_to_be_caught(const Event& event);

// Films `job` as a bake does, and measures the cameras that it wants at every tick. The wanted
// framing is that of a second room, which has the same samples and input but whose cameras are
// rigid.
Result<Report> measure_take(const BakeJob& job, const BakePlan& plan, bool plotted,
                            const ReportProgress& progress);

}  // namespace camrig
