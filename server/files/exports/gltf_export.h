#pragma once

#include "files/exports/exporter.h"

// Cameras and targets as animated nodes. The keys are held in memory until the bake ends.
namespace camrig {

NewExporter export_gltf(const ExportSetup& setup);
NewExporter export_glb(const ExportSetup& setup);

}  // namespace camrig
