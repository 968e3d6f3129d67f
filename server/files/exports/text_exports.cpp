#include "files/exports/text_exports.h"

#include <cstdint>
#include <functional>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "files/exports/euler_angles.h"
#include "files/exports/pose_table.h"

namespace camrig {
namespace {

constexpr std::string_view kTumHeader = "# timestamp tx ty tz qx qy qz qw\n";

class LineExporter final : public Exporter {
 public:
  // The bake's first frame has the number 1.
  using Append = std::function<void(std::string& text, const BakedPose&, std::uint64_t number)>;

  LineExporter(std::string_view header, Append append)
      : text_(header), append_(std::move(append)) {}

  Result<> add_frame(std::span<const BakedPose> poses, OutputFile& output) override {
    ++frames_;
    for (const BakedPose& baked : poses) {
      append_(text_, baked, frames_);
    }
    // The header is held back until there is a pose to put under it.
    return poses.empty() ? Result<>() : output.write(std::exchange(text_, {}));
  }

 private:
  std::string text_;
  Append append_;
  std::uint64_t frames_ = 0;
};

Result<> check_one_camera(std::string_view format, const ExportSetup& setup) {
  if (setup.aspects.size() > 1) {
    return invalid("a {} file holds one camera, not {}; choose one, as in --camera {}", format,
                   setup.aspects.size(), quote(setup.aspects.begin()->first));
  }
  return {};
}

void append_chan_line(std::string& text, std::uint64_t number, const Pose& pose,
                      const EulerAngles& angles) {
  fmt::format_to(std::back_inserter(text), "{}\t", number);
  for (const double value :
       {pose.position.x, pose.position.y, pose.position.z, to_degrees(angles.pitch),
        to_degrees(angles.yaw), to_degrees(angles.roll), pose.fov_degrees}) {
    append_decimal(text, value, 6, '\t');
  }
  text.back() = '\n';
}

void append_tum_line(std::string& text, const Pose& pose, Frame frame) {
  append_decimal(text, pose.time, 6, ' ');
  append_placement(text, pose, frame, ' ');
  text.back() = '\n';
}

}  // namespace

NewExporter export_pose_table(const ExportSetup& setup) {
  return std::make_unique<LineExporter>(
      kPoseTableHeader,
      [frame = setup.frame](std::string& text, const BakedPose& baked, std::uint64_t /*number*/) {
        append_pose_row(text, baked.camera, baked.pose, frame);
      });
}

// Nuke's axes are the program's own, and its rotation order ZXY is yaw, pitch and roll.
NewExporter export_chan(const ExportSetup& setup) {
  CAMRIG_TRY(check_one_camera(".chan", setup));
  return std::make_unique<LineExporter>(
      "", [angles = std::optional<EulerAngles>()](std::string& text, const BakedPose& baked,
                                                  std::uint64_t number) mutable {
        const Quat& orientation = baked.pose.orientation;
        angles = angles ? euler_angles_near(orientation, *angles) : euler_angles_of(orientation);
        append_chan_line(text, number, baked.pose, *angles);
      });
}

NewExporter export_tum(const ExportSetup& setup) {
  CAMRIG_TRY(check_one_camera("TUM", setup));
  return std::make_unique<LineExporter>(
      kTumHeader,
      [frame = setup.frame](std::string& text, const BakedPose& baked, std::uint64_t /*number*/) {
        append_tum_line(text, baked.pose, frame);
      });
}

}  // namespace camrig
