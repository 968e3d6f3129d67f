#include "replay/explain/dump.h"

#include <algorithm>

#include "replay/explain/explanation_json.h"
#include "replay/explain/shown_poses.h"
#include "wire/frame_json.h"
#include "wire/in_order.h"
#include "wire/json_writer.h"

namespace camrig {
namespace {

Selection dumped(const std::vector<std::string>& names, const DumpOptions& options) {
  return {options.cameras.empty() && options.targets.empty(), {names.begin(), names.end()}};
}

Result<> write_message_json(const google::protobuf::Message& message, JsonWriter& json) {
  const Result<std::string> text = json_in_order(message);
  if (!text) {
    return invalid("damaged: {}", text.error().message);
  }
  json.raw("", *text);
  return {};
}

class TickDumper {
 public:
  TickDumper(LogPlayer& player, const DumpOptions& options)
      : options_(&options),
        targets_(dumped(options.targets, options)),
        inquiry_(player, {options.stretch, dumped(options.cameras, options), options.explain}) {}

  Result<bool> advance() { return inquiry_.advance(); }

  // Whether anything that was asked for exists in this tick.
  bool take_roll() {
    bool found = cameras().all || !inquiry_.explanations().empty();
    for (const Explanation& explanation : inquiry_.explanations()) {
      cameras_seen_.insert(explanation.pose->camera());
    }
    for (const auto& camera : player().cameras().all()) {
      cameras_seen_.insert(camera->name());
      found = found || cameras().has(camera->name());
    }
    for (const auto& [name, track] : tracks().all()) {
      targets_seen_.insert(name);
      found = found || targets_.has(name);
    }
    return found;
  }

  [[nodiscard]] Result<> check_names() const {
    CAMRIG_TRY(cameras().check("camera", cameras_seen_));
    return targets_.check("target", targets_seen_);
  }

  [[nodiscard]] Result<std::string> line() const {
    JsonWriter json;
    json.open("", '{');
    json.number("tick", player().room().tick());
    json.number("time", inquiry_.now());
    if (options_->clock) {
      json.text("clock", options_->clock(player().room().tick()));
    }
    CAMRIG_TRY(write_gaps(json));
    CAMRIG_TRY(write_commands(json));
    write_targets(json);
    write_poses(json);
    json.close('}');
    return json.result();
  }

 private:
  [[nodiscard]] const LogPlayer& player() const { return inquiry_.player(); }
  [[nodiscard]] const Tracks& tracks() const { return player().room().targets().tracks(); }
  [[nodiscard]] const Selection& cameras() const { return inquiry_.terms().cameras; }

  Result<> write_gaps(JsonWriter& json) const {
    if (!player().gaps().empty()) {
      json.open("gaps", '[');
      for (const v1::LogGap& gap : player().gaps()) {
        CAMRIG_TRY(write_message_json(gap, json));
      }
      json.close(']');
    }
    return {};
  }

  // Drops the samples of other targets. What is for the whole room bears on everything.
  bool narrow(v1::LogCommand& command) const {
    switch (command.body_case()) {
      case v1::LogCommand::kTargets: {
        auto& updates = *command.mutable_targets()->mutable_updates();
        const auto others = std::ranges::remove_if(
            updates, [&](const v1::TargetUpdate& update) { return !targets_.has(update.name()); });
        updates.erase(others.begin(), others.end());
        return !updates.empty();
      }
      case v1::LogCommand::kInput:
        return command.input().target().empty() ? cameras().has(command.input().camera())
                                                : targets_.has(command.input().target());
      case v1::LogCommand::kSetCamera:
        return cameras().has(command.set_camera().name());
      case v1::LogCommand::kRemoveCamera:
        return cameras().has(command.remove_camera().name());
      case v1::LogCommand::kSetPlayhead:
        return cameras().has(command.set_playhead().camera());
      case v1::LogCommand::kSetTarget:
        return targets_.has(command.set_target().name());
      case v1::LogCommand::kRemoveTarget:
        return targets_.has(command.remove_target().name());
      default:
        return true;
    }
  }

  Result<> write_commands(JsonWriter& json) const {
    json.open("commands", '[');
    for (v1::LogCommand command : player().logged().commands()) {
      if (narrow(command)) {
        CAMRIG_TRY(write_message_json(command, json));
      }
    }
    json.close(']');
    return {};
  }

  void write_targets(JsonWriter& json) const {
    json.open("targets", '[');
    for (const auto& [name, track] : tracks().all()) {
      const std::optional<Sighting> seen =
          targets_.has(name) ? track.at(inquiry_.now()) : std::nullopt;
      if (seen) {
        json.open("", '{');
        json.text("name", name);
        write_point_json("position", seen->position, options_->frame, json);
        write_rotation_json("orientation", seen->facing(), options_->frame, json);
        write_point_json("velocity", seen->velocity, options_->frame, json);
        json.number("cut", seen->segment);
        json.text("evidence", name_of(seen->evidence));
        write_feed(name, json);
        json.close('}');
      }
    }
    json.close(']');
  }

  void write_feed(std::string_view target, JsonWriter& json) const {
    if (const FeedWatch::Feed* feed = inquiry_.feeds().find(target)) {
      json.open("feed", '{');
      for (const auto& [name, count] : kFeedCountFields) {
        if (feed->added.*count > 0) {
          json.number(name, feed->added.*count);
        }
      }
      json.number("lastHeard", feed->last_heard);
      json.close('}');
    }
  }

  void write_poses(JsonWriter& json) const {
    json.open("poses", '[');
    for (const Explanation& explanation : inquiry_.explanations()) {
      v1::Pose pose = *explanation.pose;
      reframe_pose(options_->frame, pose);
      json.open("", '{');
      write_pose_json(pose, json);
      if (options_->explain) {
        write_explanation_json(explanation, inquiry_.narrator(), options_->frame, json);
      }
      json.close('}');
    }
    json.close(']');
  }

  const DumpOptions* options_;
  Selection targets_;
  Inquiry inquiry_;
  NameSet cameras_seen_;
  NameSet targets_seen_;
};

}  // namespace

Result<> dump_log(LogPlayer& player, const DumpOptions& options,
                  const std::function<void(std::string_view)>& write) {
  TickDumper dumper(player, options);
  while (true) {
    const Result<bool> ran = dumper.advance();
    CAMRIG_TRY(ran);
    if (!*ran) {
      return dumper.check_names();
    }
    if (dumper.take_roll()) {
      CAMRIG_TRY(dumper.line().map(write));
    }
  }
}

}  // namespace camrig
