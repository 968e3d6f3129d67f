#include "wire/frame_json.h"

#include "camrig/v1/camrig.pb.h"
#include "wire/json_writer.h"

namespace camrig {
namespace {

void write_direction_json(const v1::Direction& direction, JsonWriter& json) {
  json.open("direction", '{');
  json.text("source", direction.source());
  json.text("framing", direction.framing());
  json.text("subject", direction.subject());
  json.text("other", direction.other());
  json.text("reason", v1::Direction::Reason_Name(direction.reason()));
  json.text("event", direction.event());
  json.number("since", direction.since());
  json.close('}');
}

void write_obstacle_json(const v1::Obstacle& obstacle, JsonWriter& json) {
  json.open("", '{');
  json.text("name", obstacle.name());
  json.text("shape", v1::Obstacle::Shape_Name(obstacle.shape()));
  json.numbers("position", obstacle.position());
  json.numbers("orientation", obstacle.orientation());
  json.numbers("size", obstacle.size());
  json.number("radius", obstacle.radius());
  json.number("height", obstacle.height());
  json.text("target", obstacle.target());
  json.close('}');
}

}  // namespace

void write_pose_json(const v1::Pose& pose, JsonWriter& json) {
  json.text("camera", pose.camera());
  json.number("time", pose.time());
  json.numbers("position", pose.position());
  json.numbers("orientation", pose.orientation());
  json.number("fov", pose.fov());
  json.number("cut", pose.cut());
  json.text("status", v1::Pose::Status_Name(pose.status()));
  json.numbers("velocity", pose.velocity());
  json.numbers("angularVelocity", pose.angular_velocity());
  json.number("rate", pose.rate());
  json.flag("replay", pose.replay());
  if (pose.has_source_time()) {
    json.number("sourceTime", pose.source_time());
  }
  json.number("driver", pose.driver());
  json.number("inputSequence", pose.input_sequence());
  json.open("targets", '[');
  for (const v1::TargetPose& target : pose.targets()) {
    json.open("", '{');
    json.text("name", target.name());
    json.numbers("position", target.position());
    json.numbers("orientation", target.orientation());
    json.number("cut", target.cut());
    json.close('}');
  }
  json.close(']');
  json.numbers("localOrientation", pose.local_orientation());
  if (pose.has_direction()) {
    write_direction_json(pose.direction(), json);
  }
  json.open("obstacles", '[');
  for (const v1::Obstacle& obstacle : pose.obstacles()) {
    write_obstacle_json(obstacle, json);
  }
  json.close(']');
}

// `part` and `parts` are for datagrams, which are never JSON.
void write_frame_fields_json(const v1::Frame& frame, std::string& out) {
  JsonWriter json;
  json.text("tick", fmt::format_int(frame.tick()).c_str());
  json.open("poses", '[');
  for (const v1::Pose& pose : frame.poses()) {
    json.open("", '{');
    write_pose_json(pose, json);
    json.close('}');
  }
  json.close(']');
  out = json.view();
}

}  // namespace camrig
