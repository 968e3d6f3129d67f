#pragma once

#include <cstdint>
#include <map>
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
  // For a format that holds the whole room. `output` must outlive the exporter's work.
  virtual RoomListener room_listener(OutputFile& /*output*/) { return {}; }

  // Call this for every frame, even one with no poses, and then `finish`.
  virtual Result<> add_frame(std::span<const BakedPose> poses, OutputFile& output) = 0;
  virtual Result<> finish(OutputFile& /*output*/) { return {}; }
};

// What an exporter is about to be given.
struct ExportSetup {
  RoomSettings settings;
  Seconds start = 0;  // Room time 0, on the poses' clock.
  double fps = 0;
  std::uint64_t frames = 0;
  std::map<std::string, double> aspects;  // By camera.
  double target_poses = 0;                // About how many, over all frames.
  Frame frame;                            // For formats that have none of their own.
};

ExportSetup export_setup_of(const BakeJob& job, const BakePlan& plan, Frame frame);

using NewExporter = Result<std::unique_ptr<Exporter>>;

struct ExportFormat {
  std::string_view ending;
  // Refuses a bake that the format cannot hold.
  NewExporter (*make)(const ExportSetup& setup);
};

// By the ending of `path`, in any letter case. Standard output takes a pose table. `others` are
// formats of higher layers.
Result<ExportFormat> export_format_of(const std::string& path,
                                      std::span<const ExportFormat> others = {});

}  // namespace camrig
