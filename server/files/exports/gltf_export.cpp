#include "files/exports/gltf_export.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "base/limits.h"
#include "files/exports/gltf_file.h"

namespace camrig {
namespace {

// glTF's axes and units are the program's own, so nothing is converted.
class GltfExporter final : public Exporter {
 public:
  GltfExporter(const ExportSetup& setup, GltfContainer container)
      : fps_(setup.fps), container_(container) {
    for (const auto& [name, aspect] : setup.aspects) {
      cameras_[name] = {.name = name, .aspect = aspect};
    }
  }

  SightingListener target_listener() override {
    return [this](const std::string& name, const Sighting& seen) {
      targets_[name].add(
          now(), {.position = seen.position, .orientation = seen.facing(), .cut = seen.segment});
    };
  }

  Result<> add_frame(std::span<const BakedPose> poses, OutputFile& /*output*/) override {
    for (const auto& [camera, pose] : poses) {
      cameras_.find(camera)->second.keys.add(now(), {.position = pose.position,
                                                     .orientation = pose.orientation,
                                                     .fov = to_radians(pose.fov_degrees),
                                                     .cut = pose.cut});
    }
    ++frame_;
    return {};
  }

  Result<> finish(OutputFile& output) override {
    std::vector<GltfNode> nodes;
    nodes.reserve(cameras_.size() + targets_.size());
    for (auto& [name, camera] : cameras_) {
      if (!camera.keys.times().empty()) {
        nodes.push_back(std::move(camera));
      }
    }
    for (auto& [name, keys] : targets_) {
      nodes.push_back({.name = name, .keys = std::move(keys)});
    }
    return write_gltf(nodes, container_, output);
  }

 private:
  [[nodiscard]] Seconds now() const { return static_cast<double>(frame_) / fps_; }

  double fps_;
  GltfContainer container_;
  std::map<std::string, GltfNode, std::less<>> cameras_;
  std::map<std::string, GltfKeys> targets_;
  std::uint64_t frame_ = 0;
};

NewExporter export_scene(const ExportSetup& setup, GltfContainer container) {
  const double poses =
      static_cast<double>(setup.frames * setup.aspects.size()) + setup.target_poses;
  if (poses > limits::kGltfPoses) {
    return fail(ErrorCode::ResourceExhausted,
                "the cameras and targets would take {:.0f} poses, and the limit for glTF is "
                "{:.0f}; lower --fps, film less of it, or choose with --camera",
                poses, limits::kGltfPoses);
  }
  return std::make_unique<GltfExporter>(setup, container);
}

}  // namespace

NewExporter export_gltf(const ExportSetup& setup) {
  return export_scene(setup, GltfContainer::Json);
}

NewExporter export_glb(const ExportSetup& setup) {
  return export_scene(setup, GltfContainer::Binary);
}

}  // namespace camrig
