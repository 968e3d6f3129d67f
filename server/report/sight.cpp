#include "report/sight.h"

#include <cmath>

#include "math/rotation.h"

namespace camrig {
namespace {

constexpr Metres kPersonHeight = 1.8;
constexpr double kReadableShare = 0.075;  // Of the picture's height.

template <typename T>
const T* given_as(const Params& params, std::string_view name) {
  const auto found = params.find(name);
  return found != params.end() ? found->second.as<T>() : nullptr;
}

const Camera* camera_on_air(const Room& room, const Camera* camera, const Pose& pose) {
  const Camera* const source =
      pose.direction ? room.cameras().find(pose.direction->source) : nullptr;
  return source != nullptr ? source : camera;
}

// A director's own setting holds for all its sources.
Metres figure_height(const Camera& camera, const Camera& on_air) {
  for (const Camera* each : {&camera, &on_air}) {
    if (const auto* const height = given_as<double>(each->params(), "lens.subject_height")) {
      return *height;
    }
  }
  return kPersonHeight;
}

// Those that have a weight. A group that lists nobody is every target in the room.
std::vector<std::string_view> names_in_group(const Camera& camera, const Tracks& tracks) {
  std::vector<std::string_view> names;
  const auto* const listed = given_as<Value::List>(camera.params(), "targets");
  if (listed == nullptr || listed->empty()) {
    for (const auto& [name, track] : tracks.all()) {
      names.emplace_back(name);
    }
    return names;
  }
  for (const Value& item : *listed) {
    const Params& member = *item.as<Value::Table>();
    const auto* const weight = given_as<double>(member, "weight");
    if (weight == nullptr || *weight > 0) {
      names.emplace_back(*given_as<std::string>(member, "target"));
    }
  }
  return names;
}

std::optional<Vec3> last_position(const Track& track, Seconds time, Seconds grace) {
  if (const std::optional<Sighting> seen = track.at(time)) {
    return seen->position;
  }
  const bool just_gone =
      track.size() > 0 && track.gone_by(time) && time - track.newest().time <= grace;
  return just_gone ? std::optional(track.newest().position) : std::nullopt;
}

}  // namespace

Sight::Sight(const Room& room, const Camera& camera, const Pose& pose)
    : room_(&room),
      camera_(&camera),
      on_air_(camera_on_air(room, &camera, pose)),
      pose_(&pose),
      picture_(pose.fov_degrees, camera.lens().aspect) {}

std::vector<PointOfInterest> Sight::points_of_interest() const {
  const std::optional<Vec3>& subject = camera_->subject();
  if (!subject || on_air_->type().rides_target) {
    return {};
  }
  // A director of directors does not say whose group it is, which leaves only the centre.
  if (camera_->subject_name().empty() && !on_air_->type().directs) {
    return members();
  }
  return {{*subject, camera_->subject_name()}};
}

bool Sight::in_frame(const Vec3& point) const {
  const Vec3 seen = in_view_space(point);
  const Vec2 half = picture_.size() * (-seen.z / 2);
  return seen.z < 0 && std::abs(seen.x) <= half.x && std::abs(seen.y) <= half.y;
}

bool Sight::hidden(const PointOfInterest& point) const {
  // So that the floor does not hide feet that were measured a little below it.
  constexpr Metres kShortBy = 0.05;
  const Vec3 line = point.position - pose_->position;
  const Metres length = glm::length(line);
  return length > kShortBy &&
         solids_around(point.target)
             .blocked(pose_->position, point.position - (line * (kShortBy / length)));
}

bool Sight::shows(std::string_view target, Seconds grace) const {
  const Track* const track = room_->targets().tracks().find(target);
  if (track == nullptr || (on_air_->type().rides_target && target == camera_->subject_name())) {
    return false;
  }
  const std::optional<Vec3> feet = last_position(*track, pose_->time, grace);
  if (!feet) {
    return false;
  }
  const Metres height = figure_height(*camera_, *on_air_);
  const Vec3 middle = *feet + (kUp * (height / 2));
  const Metres picture_height = picture_.size().y * -in_view_space(middle).z;
  return in_frame(middle) && height >= kReadableShare * picture_height && !hidden({middle, target});
}

std::vector<PointOfInterest> Sight::members() const {
  const auto* const given = given_as<Value::List>(on_air_->params(), "pivot");
  const auto axis = [&](std::size_t at) { return *given->at(at).as<double>(); };
  const Vec3 pivot = given != nullptr ? Vec3{axis(0), axis(1), axis(2)} : Vec3(0);

  const Tracks& tracks = room_->targets().tracks();
  std::vector<PointOfInterest> points;
  for (const std::string_view name : names_in_group(*on_air_, tracks)) {
    const Track* const track = tracks.find(name);
    if (const auto seen = track != nullptr ? track->at(pose_->time) : std::nullopt) {
      points.push_back({seen->position + (yaw_rotation(seen->heading) * pivot), name});
    }
  }
  return points;
}

Solids Sight::solids_around(std::string_view target) const {
  return room_->scenery().at(room_->targets().tracks(), pose_->time, target);
}

Vec3 Sight::in_view_space(const Vec3& point) const {
  return glm::conjugate(pose_->orientation) * (point - pose_->position);
}

}  // namespace camrig
