#include "wire/frame_json.h"

#include <iterator>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "camrig/v1/camrig.pb.h"
#include "wire/numbers.h"

namespace camrig {
namespace {

// Each value is followed by a comma, which `close` takes back from the last.
class JsonWriter {
 public:
  void open(std::string_view key, char bracket) {
    start(key);
    out_.push_back(bracket);
  }

  void close(char bracket) {
    if (out_[out_.size() - 1] == ',') {
      out_.resize(out_.size() - 1);
    }
    out_.push_back(bracket);
    out_.push_back(',');
  }

  // Poses are always finite, so there is no NaN to spell.
  template <typename Number>
  void number(std::string_view key, Number value) {
    start(key);
    fmt::format_to(std::back_inserter(out_), FMT_COMPILE("{},"), value);
  }

  void numbers(std::string_view key, const Numbers& values) {
    open(key, '[');
    for (const double value : values) {
      number("", value);
    }
    close(']');
  }

  // Names have no control characters.
  void text(std::string_view key, std::string_view value) {
    open(key, '"');
    for (const char letter : value) {
      if (letter == '"' || letter == '\\') {
        out_.push_back('\\');
      }
      out_.push_back(letter);
    }
    out_.append(std::string_view("\","));
  }

  [[nodiscard]] std::string result() const { return {out_.data(), out_.size() - 1}; }

 private:
  // An item of a list has no key.
  void start(std::string_view key) {
    if (!key.empty()) {
      out_.push_back('"');
      out_.append(key);
      out_.append(std::string_view("\":"));
    }
  }

  fmt::memory_buffer out_;
};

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

void write_pose_json(const v1::Pose& pose, JsonWriter& json) {
  json.open("", '{');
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
  json.close('}');
}

}  // namespace

// `part` and `parts` are for datagrams, which are never JSON.
std::string frame_to_json(const v1::Frame& frame) {
  JsonWriter json;
  json.open("", '{');
  json.open("frame", '{');
  json.text("tick", std::to_string(frame.tick()));
  json.open("poses", '[');
  for (const v1::Pose& pose : frame.poses()) {
    write_pose_json(pose, json);
  }
  json.close(']');
  json.close('}');
  json.close('}');
  return json.result();
}

}  // namespace camrig
