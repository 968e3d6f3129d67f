#pragma once

#include "files/exports/exporter.h"

// The formats that have a line for each pose, and so are written as the bake goes.
namespace camrig {

NewExporter export_pose_table(const ExportSetup& setup);

// These two hold one camera.
NewExporter export_chan(const ExportSetup& setup);
NewExporter export_tum(const ExportSetup& setup);

}  // namespace camrig
