#pragma once

#include "cli/filming/take_options.h"
#include "cli/logs/log_options.h"
#include "takes/reshoot_plan.h"

namespace camrig {

// For the log that `options.tracks` names. Reads it and the other files, and prints what there is
// to say of them to standard error.
Result<ReshootPlan> load_reshoot(const TakeOptions& options, const LogStretch& stretch);

}  // namespace camrig
