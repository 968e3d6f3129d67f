#include <nlohmann/json.hpp>

#include "report/measures.h"
#include "report/print.h"

namespace camrig {
namespace {

nlohmann::ordered_json camera_json(const Report& report, const CameraReport& camera) {
  nlohmann::ordered_json json{{"name", camera.name}, {"rig", camera.rig}};
  for (const Measure& measure : all_measures()) {
    const std::optional<double> value = measure.of(camera);
    if (value && measure.decimals == 0) {
      json[measure.key] = static_cast<std::uint64_t>(*value);
    } else if (value) {
      json[measure.key] = *value;
    }
  }
  std::vector<Seconds> cut_times = camera.cut_times;
  for (Seconds& time : cut_times) {
    time += report.start;
  }
  json["cut_times"] = cut_times;
  return json;
}

}  // namespace

std::string report_json(const Report& report) {
  nlohmann::ordered_json json{
      {"start", report.start}, {"duration", report.duration}, {"tick_rate", report.tick_rate}};
  for (const CameraReport& camera : report.cameras) {
    json["cameras"].push_back(camera_json(report, camera));
  }
  return json.dump(2) + '\n';
}

}  // namespace camrig
