#include "report/measures.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "base/text.h"

namespace camrig {
namespace {

template <auto Member>
std::optional<double> member_of(const CameraReport& camera) {
  return camera.*Member;
}

constexpr std::array kMeasures{
    Measure{.key = "inFramePercent",
            .label = "in frame",
            .unit = "%",
            .decimals = 1,
            .of = member_of<&CameraReport::in_frame_percent>,
            .option = "--min-in-frame",
            .better = Better::Higher},
    Measure{.key = "inFrameSeconds",
            .label = "in frame",
            .unit = "s",
            .decimals = 2,
            .of = member_of<&CameraReport::in_frame_seconds>,
            .better = Better::Higher},
    Measure{.key = "errorRms",
            .label = "RMS error",
            .unit = "m",
            .decimals = 3,
            .of = member_of<&CameraReport::error_rms>,
            .option = "--max-error"},
    Measure{.key = "errorMax",
            .label = "max error",
            .unit = "m",
            .decimals = 3,
            .of = member_of<&CameraReport::error_max>},
    Measure{.key = "accelerationRms",
            .label = "acceleration",
            .unit = "m/s^2",
            .decimals = 2,
            .of = member_of<&CameraReport::acceleration_rms>,
            .option = "--max-acceleration"},
    Measure{.key = "jerkRms",
            .label = "jerk",
            .unit = "m/s^3",
            .decimals = 1,
            .of = member_of<&CameraReport::jerk_rms>,
            .option = "--max-jerk"},
    Measure{.key = "angularAccelerationRms",
            .label = "angular acc.",
            .unit = "deg/s^2",
            .decimals = 1,
            .of = member_of<&CameraReport::angular_acceleration_rms>},
    Measure{.key = "cuts",
            .label = "cuts",
            .of = member_of<&CameraReport::cuts>,
            .option = "--max-cuts"},
    Measure{.key = "occludedPercent",
            .label = "occluded",
            .unit = "%",
            .decimals = 1,
            .of = member_of<&CameraReport::occluded_percent>,
            .option = "--max-occluded",
            .topic = Topic::Walls},
    Measure{.key = "occludedSeconds",
            .label = "occluded",
            .unit = "s",
            .decimals = 2,
            .of = member_of<&CameraReport::occluded_seconds>,
            .topic = Topic::Walls},
    Measure{.key = "clearanceMin",
            .label = "least clearance",
            .unit = "m",
            .decimals = 3,
            .of = member_of<&CameraReport::clearance_min>,
            .option = "--min-clearance",
            .better = Better::Higher,
            .topic = Topic::Walls},
    Measure{.key = "wallCrossings",
            .label = "wall crossings",
            .of = member_of<&CameraReport::wall_crossings>,
            .option = "--max-wall-crossings",
            .topic = Topic::Walls},
    Measure{.key = "shots",
            .label = "shots",
            .of = member_of<&CameraReport::shots>,
            .topic = Topic::Shots},
    Measure{.key = "shotMin",
            .label = "shortest whole shot",
            .unit = "s",
            .decimals = 2,
            .of = member_of<&CameraReport::shot_min>,
            .option = "--min-shot",
            .better = Better::Higher,
            .topic = Topic::Shots,
            .always_checked = true},
    Measure{.key = "shotMean",
            .label = "mean whole shot",
            .unit = "s",
            .decimals = 2,
            .of = member_of<&CameraReport::shot_mean>,
            .topic = Topic::Shots},
    Measure{.key = "shotMax",
            .label = "longest shot",
            .unit = "s",
            .decimals = 2,
            .of = member_of<&CameraReport::shot_max>,
            .option = "--max-shot",
            .topic = Topic::Shots},
    Measure{.key = "shotFirst",
            .label = "first shot",
            .unit = "s",
            .decimals = 2,
            .of = member_of<&CameraReport::shot_first>,
            .topic = Topic::Shots},
    Measure{.key = "shotLast",
            .label = "last shot",
            .unit = "s",
            .decimals = 2,
            .of = member_of<&CameraReport::shot_last>,
            .topic = Topic::Shots},
    Measure{.key = "events",
            .label = "events",
            .of = member_of<&CameraReport::events>,
            .topic = Topic::Events},
    Measure{.key = "eventsCaught",
            .label = "events caught",
            .of = member_of<&CameraReport::events_caught>,
            .option = "--min-events-caught",
            .better = Better::Higher,
            .topic = Topic::Events},
    Measure{.key = "eventsBoth",
            .label = "with both parties",
            .of = member_of<&CameraReport::events_both>,
            .better = Better::Higher,
            .topic = Topic::Events},
    Measure{.key = "eventsAtMoment",
            .label = "shown at the moment",
            .of = member_of<&CameraReport::events_at_moment>,
            .option = "--min-events-at-moment",
            .better = Better::Higher,
            .topic = Topic::Events},
};

}  // namespace

std::string Measure::figure(const CameraReport& camera) const {
  const std::optional<double> value = of(camera);
  return value ? fmt::format("{:.{}f}", *value, decimals) : "-";
}

std::span<const Measure> all_measures() {
  return kMeasures;
}

std::vector<std::vector<Measure>> tables_of(const Report& report) {
  std::vector<std::vector<Measure>> tables;
  const auto add = [&](Topic topic, auto has_figures) {
    if (std::ranges::any_of(report.cameras, has_figures)) {
      std::ranges::copy_if(kMeasures, std::back_inserter(tables.emplace_back()),
                           [&](const Measure& measure) { return measure.topic == topic; });
    }
  };
  add(Topic::Motion, [](const CameraReport& /*camera*/) { return true; });
  add(Topic::Walls, [](const CameraReport& camera) { return camera.wall_crossings.has_value(); });
  add(Topic::Shots, [](const CameraReport& camera) { return camera.shots > 1; });
  add(Topic::Events, [](const CameraReport& camera) { return camera.events.has_value(); });
  return tables;
}

std::vector<std::string> misses_of(const Report& report, const Threshold& threshold) {
  const Measure& measure = *threshold.measure;
  const bool is_floor = measure.better == Better::Higher;
  std::vector<std::string> misses;
  bool applies = measure.always_checked;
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
