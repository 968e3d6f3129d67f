#include <nlohmann/json.hpp>

#include "report/json_measures.h"
#include "report/measures.h"
#include "report/print.h"

namespace camrig {
namespace {

nlohmann::ordered_json shot_json(const Report& report, const ShotReport& shot) {
  const Direction& shown = shot.start.direction;
  return {{"time", report.start + shot.start.time},
          {"length", shot.length},
          {"whole", shot.whole},
          {"transition", shot.start.transition()},
          {"reason", shot.start.reason},
          {"event", shown.event},
          {"source", shown.source},
          {"framing", shown.framing},
          {"subject", shown.subject},
          {"other", shown.other}};
}

nlohmann::ordered_json event_json(const Report& report, const Event& event,
                                  const EventCatch& seen) {
  return {{"time", report.start + event.time},
          {"kind", event.kind},
          {"subject", event.subject},
          {"other", event.other},
          {"caught", seen.caught},
          {"both", seen.both},
          {"atMoment", seen.at_moment}};
}

nlohmann::ordered_json camera_json(const Report& report, const CameraReport& camera) {
  nlohmann::ordered_json json{{"name", camera.name}, {"rig", camera.rig}};
  add_measures(camera, json);
  std::vector<Seconds> cut_times = camera.cut_times;
  for (Seconds& time : cut_times) {
    time += report.start;
  }
  json["cutTimes"] = cut_times;
  for (const ShotReport& shot : camera.shot_list) {
    json["shotList"].push_back(shot_json(report, shot));
  }
  for (std::size_t at = 0; at < camera.catches.size(); ++at) {
    json["eventList"].push_back(event_json(report, report.events[at], camera.catches[at]));
  }
  return json;
}

}  // namespace

void add_measures(const CameraReport& camera, nlohmann::ordered_json& json) {
  for (const Measure& measure : all_measures()) {
    if (const std::optional<double> value = measure.of(camera); value && measure.decimals == 0) {
      json[measure.key] = static_cast<std::uint64_t>(*value);
    } else if (value) {
      json[measure.key] = *value;
    }
  }
}

nlohmann::ordered_json holes_json(const std::vector<Hole>& holes, Seconds start) {
  auto json = nlohmann::ordered_json::array();
  for (const Hole& hole : holes) {
    json.push_back({{"kind", hole.is_stall ? "stall" : "gap"},
                    {"from", start + hole.from},
                    {"to", start + hole.to}});
  }
  return json;
}

std::string report_json(const Report& report) {
  nlohmann::ordered_json json{
      {"start", report.start}, {"duration", report.duration}, {"tickRate", report.tick_rate}};
  for (const CameraReport& camera : report.cameras) {
    json["cameras"].push_back(camera_json(report, camera));
  }
  if (!report.holes.empty()) {
    json["leftOut"] = holes_json(report.holes, report.start);
  }
  return json.dump(2) + '\n';
}

}  // namespace camrig
