#include "files/exporter.h"

#include <array>
#include <vector>

#include "base/text.h"
#include "files/gltf_export.h"
#include "files/text_exports.h"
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

}  // namespace

Result<ExportFormat> export_format_of(const std::string& path) {
  if (path == kStandardStream) {
    return kPoseTableFormat;
  }
  std::vector<std::string_view> endings;
  for (const ExportFormat& format : kExportFormats) {
    if (lower_case(path).ends_with(format.ending)) {
      return format;
    }
    endings.push_back(format.ending);
  }
  return invalid("the ending chooses the format, and must be {}; not {}", either_of(endings),
                 quote(path));
}

}  // namespace camrig
