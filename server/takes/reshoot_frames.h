#pragma once

#include "files/exports/exporter.h"
#include "takes/reshoot.h"

namespace camrig {

// Refuses a reshoot that would run for too long. `fps` is the tick rate if absent.
Result<ExportSetup> export_setup_of(const ReshootPlan& plan, std::optional<double> fps);

// As `bake`, on the log's room time. Each pose is stamped with `Reshoot::time_in_take`. A camera
// has none in frames where it was not there.
Result<> film_frames(const ReshootPlan& plan, const ExportSetup& setup,
                     const BakeListener& listener, const SightingListener& target_listener);

// Writes `plan.on_air` as a log. `listener` is given the wanted poses of each of its ticks.
Result<> film_log(const ReshootPlan& plan, mcap::Sink sink, const BakeListener& listener);

// Fails if a camera that was asked for by name is not among `filmed`, or if none is.
Result<> check_filmed(const ReshootPlan& plan, const NameSet& filmed);

}  // namespace camrig
