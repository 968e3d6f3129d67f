#include "files/scenes/scene_obstacles.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "files/scenes/scene_keys.h"

namespace camrig {
namespace {

Result<> set_obstacle_text(Obstacle& obstacle, const std::string& key, const Value& value) {
  static constexpr std::array<std::string_view, 3> kShapes{"box", "sphere", "capsule"};
  const auto text = text_of({.key = key, .value = value});
  CAMRIG_TRY(text);
  if (key == "target") {
    obstacle.target = *text;
    return {};
  }
  const auto* const shape = std::ranges::find(kShapes, lower_case(*text));
  if (shape == kShapes.end()) {
    return invalid_field(key, "must be {}, not {}", either_of(kShapes), quote(*text));
  }
  obstacle.shape = static_cast<Obstacle::Shape>(1 + (shape - kShapes.begin()));
  return {};
}

Result<> set_obstacle_key(Obstacle& obstacle, const std::string& key, const Value& value) {
  static constexpr std::array<std::string_view, 7> kKeys{
      "shape", "position", "orientation", "size", "radius", "height", "target"};
  CAMRIG_TRY(check_key("an obstacle", key, kKeys));
  if (key == "shape" || key == "target") {
    return set_obstacle_text(obstacle, key, value);
  }
  if (key == "orientation") {
    return numbers_of<4>(key, value).map([&](const auto& q) {
      obstacle.orientation = Quat(q[3], q[0], q[1], q[2]);
    });
  }
  if (key == "position" || key == "size") {
    Vec3& vector = key == "size" ? obstacle.size : obstacle.position;
    return numbers_of<3>(key, value).map([&](const auto& v) { vector = {v[0], v[1], v[2]}; });
  }
  if (value.as<double>() == nullptr) {
    return invalid_field(key, "must be a number, not {}", to_text(value));
  }
  (key == "radius" ? obstacle.radius : obstacle.height) = *value.as<double>();
  return {};
}

}  // namespace

Result<Action> parse_obstacle(const std::string& name, const Params& params, Frame frame) {
  Obstacle obstacle{.name = name};
  for (const auto& [key, value] : params) {
    CAMRIG_TRY(set_obstacle_key(obstacle, key, value));
  }
  if (obstacle.shape == Obstacle::Shape::Unknown) {
    return invalid_field("shape", "is required: box, sphere or capsule");
  }
  return SetObstacle{.obstacle = obstacle_in(frame, std::move(obstacle))};
}

}  // namespace camrig
