#include "report/measures.h"

#include <array>

#include "base/text.h"

namespace camrig {
namespace {

template <auto Member>
std::optional<double> member_of(const CameraReport& camera) {
  return camera.*Member;
}

constexpr std::array kMeasures{
    Measure{.key = "in_frame_percent",
            .label = "in frame",
            .unit = "%",
            .decimals = 1,
            .of = member_of<&CameraReport::in_frame_percent>,
            .option = "--min-in-frame",
            .better = Better::Higher},
    Measure{.key = "in_frame_seconds",
            .label = "in frame",
            .unit = "s",
            .decimals = 2,
            .of = member_of<&CameraReport::in_frame_seconds>,
            .better = Better::Higher},
    Measure{.key = "error_rms",
            .label = "RMS error",
            .unit = "m",
            .decimals = 3,
            .of = member_of<&CameraReport::error_rms>,
            .option = "--max-error"},
    Measure{.key = "error_max",
            .label = "max error",
            .unit = "m",
            .decimals = 3,
            .of = member_of<&CameraReport::error_max>},
    Measure{.key = "acceleration_rms",
            .label = "acceleration",
            .unit = "m/s^2",
            .decimals = 2,
            .of = member_of<&CameraReport::acceleration_rms>,
            .option = "--max-acceleration"},
    Measure{.key = "jerk_rms",
            .label = "jerk",
            .unit = "m/s^3",
            .decimals = 1,
            .of = member_of<&CameraReport::jerk_rms>,
            .option = "--max-jerk"},
    Measure{.key = "angular_acceleration_rms",
            .label = "angular acc.",
            .unit = "deg/s^2",
            .decimals = 1,
            .of = member_of<&CameraReport::angular_acceleration_rms>},
    Measure{.key = "cuts",
            .label = "cuts",
            .of = member_of<&CameraReport::cuts>,
            .option = "--max-cuts"},
};

}  // namespace

std::string Measure::figure(const CameraReport& camera) const {
  const std::optional<double> value = of(camera);
  return value ? fmt::format("{:.{}f}", *value, decimals) : "-";
}

std::span<const Measure> all_measures() {
  return kMeasures;
}

std::vector<std::string> misses_of(const Report& report, const Threshold& threshold) {
  const Measure& measure = *threshold.measure;
  const bool is_floor = measure.better == Better::Higher;
  std::vector<std::string> misses;
  bool applies = false;
  for (const CameraReport& camera : report.cameras) {
    const std::optional<double> value = measure.of(camera);
    applies = applies || value.has_value();
    if (value && (is_floor ? *value < threshold.limit : *value > threshold.limit)) {
      misses.push_back(fmt::format("camera {}: {} {:g}{}{} is {} {} {:g}", quote(camera.name),
                                   measure.label, *value, measure.unit.empty() ? "" : " ",
                                   measure.unit, is_floor ? "below" : "above", measure.option,
                                   threshold.limit));
    }
  }
  if (!applies) {
    misses.push_back(fmt::format("{} applies to none of these cameras", measure.option));
  }
  return misses;
}

}  // namespace camrig
