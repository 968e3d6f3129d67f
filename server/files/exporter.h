#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/result.h"
#include "files/bake.h"
#include "files/bake_plan.h"
#include "files/output_file.h"
#include "math/frame.h"

namespace camrig {

// Turns the frames of one bake into one file.
class Exporter {
 public:
  Exporter() = default;
  Exporter(const Exporter&) = delete;
  Exporter(Exporter&&) = delete;
  Exporter& operator=(const Exporter&) = delete;
  Exporter& operator=(Exporter&&) = delete;
  virtual ~Exporter() = default;

  // Empty if the format has no place for targets.
  virtual SightingListener target_listener() { return {}; }

  // Call this for every frame, even one with no poses, and then `finish`.
  virtual Result<> add_frame(std::span<const BakedPose> poses, OutputFile& output) = 0;
  virtual Result<> finish(OutputFile& /*output*/) { return {}; }
};

struct ExportSetup {
  const BakeJob& job;
  const BakePlan& plan;
  Frame frame;  // That of the input tables.
};

using NewExporter = Result<std::unique_ptr<Exporter>>;

struct ExportFormat {
  std::string_view ending;
  // Refuses a bake that the format cannot hold.
  NewExporter (*make)(const ExportSetup& setup);
};

// By the ending of `path`, in any letter case. Standard output takes a pose table.
Result<ExportFormat> export_format_of(const std::string& path);

}  // namespace camrig
