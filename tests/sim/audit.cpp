#include "sim/audit.h"

#include <algorithm>

namespace camrig::test {
namespace {

// Steps are measured from positions alone, and not from the velocities that poses claim.
void audit_motion(Audit& found, const Geometry& level, const std::vector<Pose>& poses,
                  std::size_t index, Seconds dt) {
  const Pose& pose = poses[index];
  const Pose& last = poses[index - 1];
  if (pose.cut != last.cut) {
    ++found.cuts;
    return;
  }
  const Vec3 step = pose.position - last.position;
  found.crossings += level.crossing(last.position, pose.position) ? 1 : 0;
  found.peak_speed = std::max(found.peak_speed, glm::length(step) / dt);
  if (index < 2 || poses[index - 2].cut != pose.cut) {
    return;
  }
  const double acceleration =
      glm::distance(step, last.position - poses[index - 2].position) / (dt * dt);
  if (acceleration > found.peak_acceleration &&
      level.distance(last.position, kNearWalls) < kNearWalls) {
    found.peak_acceleration = acceleration;
  }
}

}  // namespace

void Audit::add(const Audit& other) {
  poses += other.poses;
  too_close += other.too_close;
  crossings += other.crossings;
  hidden += other.hidden;
  crowding += other.crowding;
  cuts += other.cuts;
  distances += other.distances;
  least_clearance = std::min(least_clearance, other.least_clearance);
  peak_speed = std::max(peak_speed, other.peak_speed);
  peak_acceleration = std::max(peak_acceleration, other.peak_acceleration);
}

Audit audit(const Geometry& level, const std::vector<Pose>& poses,
            const std::function<Vec3(Seconds)>& subject_at, const Bulk& bulk, Seconds dt) {
  constexpr std::size_t kBatch = 30;
  constexpr Metres kRounding = 1e-5;
  const Metres margin = kNearWalls + bulk.clearance + (20 * bulk.near);
  Audit found;
  for (std::size_t first = 0; first < poses.size(); first += kBatch) {
    const std::size_t end = std::min(first + kBatch, poses.size());
    std::vector<Vec3> points;
    for (std::size_t index = first > 0 ? first - 1 : 0; index < end; ++index) {
      points.insert(points.end(), {poses[index].position, subject_at(poses[index].time)});
    }
    const Geometry nearby = level.around(points, margin);
    for (std::size_t index = first; index < end; ++index) {
      const Pose& pose = poses[index];
      const Metres clearance = nearby.clearance(pose, bulk.near, bulk.aspect, 2 * bulk.clearance);
      ++found.poses;
      found.least_clearance = std::min(found.least_clearance, clearance);
      found.too_close += clearance >= bulk.clearance - kRounding ? 0 : 1;
      found.hidden += nearby.crossing(pose.position, subject_at(pose.time)) ? 1 : 0;
      const Metres distance = glm::distance(pose.position, subject_at(pose.time));
      found.distances += distance;
      found.crowding += distance < 0.5 ? 1 : 0;
      if (index > 0) {
        audit_motion(found, nearby, poses, index, dt);
      }
    }
  }
  return found;
}

}  // namespace camrig::test
