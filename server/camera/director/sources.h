#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "camera/camera.h"

namespace camrig::director {

// A camera that a director may show.
struct Source {
  std::string name;
  double weight = 0;  // 0 if only an operator may choose it.
  Boxed<Camera> copy;
  Seconds copied_at = 0;    // Room time.
  Seconds cut_at = -1;      // When its picture last jumped.
  bool has_filmed = false;  // Until then, the copy's pose is the original's, from another time.

  [[nodiscard]] bool has_picture() const { return copy && has_filmed; }

  // These need a picture.
  [[nodiscard]] const Pose& pose() const { return copy->pose().value(); }  // NOLINT(*-optional-*)
  [[nodiscard]] bool is_lost() const { return pose().status == PoseStatus::TargetLost; }

  void keep(Archive& archive);
};

// Runs a copy of each source at the director's playhead, so that no cut repeats or skips action.
class Sources {
 public:
  // Those already running carry on. `on_air` is kept, listed or not, so that it can see its shot
  // out.
  void list(std::vector<Source> sources, std::string_view on_air);
  // Drops one that was only kept for that.
  void retire();

  void step(const Moment& moment);

  [[nodiscard]] std::span<const Source> all() const { return sources_; }
  // Null, unless it has a picture.
  [[nodiscard]] const Source* ready(std::string_view name) const;

  void keep(Archive& archive);

 private:
  std::vector<Source> sources_;
  std::size_t listed_ = 0;
};

}  // namespace camrig::director
