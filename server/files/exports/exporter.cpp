#include "files/exports/exporter.h"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "base/text.h"
#include "files/exports/gltf_export.h"
#include "files/exports/text_exports.h"
#include "files/text_file.h"

namespace camrig {
namespace {

constexpr ExportFormat kPoseTableFormat{".csv", export_pose_table};

constexpr std::array kExportFormats{
    kPoseTableFormat,
    ExportFormat{".gltf", export_gltf},
    ExportFormat{".glb", export_glb},
    ExportFormat{".chan", export_chan},
    ExportFormat{".tum", export_tum},
    ExportFormat{".txt", export_tum},
};

// The time for which each of a table's targets is there, up to `end`, summed.
Seconds total_presence(const TrackTable& tracks, Seconds end) {
  std::vector<std::optional<Seconds>> last_seen(tracks.targets.size());
  Seconds total = 0;
  for (const TrackSample& sample : tracks.samples) {
    const Seconds time = std::min(sample.time, end);
    total += time - last_seen[sample.target].value_or(time);
    last_seen[sample.target] = time;
  }
  return total;
}

}  // namespace

ExportSetup export_setup_of(const BakeJob& job, const BakePlan& plan, Frame frame) {
  const auto frames = static_cast<double>(plan.frames);
  return {.settings = job.scene.settings,
          .start = plan.start,
          .fps = plan.fps,
          .frames = plan.frames,
          .aspects = plan.aspects,
          .target_poses = (frames * static_cast<double>(plan.scene_targets)) +
                          (total_presence(job.tracks, frames / plan.fps) * plan.fps),
          .frame = frame};
}

Result<ExportFormat> export_format_of(const std::string& path,
                                      std::span<const ExportFormat> others) {
  if (path == kStandardStream) {
    return kPoseTableFormat;
  }
  std::vector<ExportFormat> formats(kExportFormats.begin(), kExportFormats.end());
  formats.insert(formats.end(), others.begin(), others.end());
  std::vector<std::string_view> endings;
  for (const ExportFormat& format : formats) {
    if (lower_case(path).ends_with(format.ending)) {
      return format;
    }
    endings.push_back(format.ending);
  }
  return invalid("the ending chooses the format, and must be {}; not {}", either_of(endings),
                 quote(path));
}

}  // namespace camrig
