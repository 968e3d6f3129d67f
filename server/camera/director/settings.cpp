#include "camera/director/settings.h"

#include <set>

#include <fmt/format.h>

#include "base/limits.h"

namespace camrig::director {
namespace {

std::vector<SourceSetting> read_sources(ParamReader& params) {
  std::vector<SourceSetting> sources = params.list(
      {.name = "sources",
       .help = "The cameras to choose among. While none has anything to show, the director "
               "makes its own shots."},
      [](ParamReader& item) {
        return SourceSetting{
            .name = item.camera({.name = "camera", .help = "Its name.", .required = true}),
            .weight = item.number({
                .name = "weight",
                .fallback = 1,
                .range = {0, 100},
                .usual = {0, 2},
                .help = "Scales what its picture is worth. At 0 it is shown only by take.",
            }),
        };
      });
  params.require(sources.size() <= limits::kSourcesPerDirector, "sources",
                 fmt::format("must have at most {} items", limits::kSourcesPerDirector));
  std::set<std::string_view> names;
  for (const SourceSetting& source : sources) {
    params.require(names.insert(source.name).second, "sources", "must not name a camera twice");
  }
  return sources;
}

void read_take(ParamReader& params, Settings& settings) {
  settings.take = params.camera({
      .name = "take",
      .help = "Puts any camera on air at once, and keeps it there. An empty name hands back.",
  });
  settings.take_blend = params.number({
      .name = "take_blend",
      .unit = Unit::Time,
      .fallback = 0,
      .range = {0, 60},
      .usual = {0, 3},
      .help = "How long a take blends for. 0 is a cut.",
  });
}

void read_pace(ParamReader& params, Style& style) {
  style.min_shot = params.number({
      .name = "min_shot",
      .unit = Unit::Time,
      .fallback = 2,
      .range = {0, 3600},
      .usual = {2, 6},
      .help = "No shot is shorter, unless an operator or the source itself cuts.",
  });
  style.max_shot = params.number({
      .name = "max_shot",
      .unit = Unit::Time,
      .fallback = 10,
      .range = {0, 86400},
      .usual = {4, 30},
      .help = "After this long the director looks for another shot, unless an event is due.",
  });
  params.require(
      style.min_shot <= style.max_shot || !params.has("min_shot") || !params.has("max_shot"),
      "min_shot", "must not be above max_shot");
  style.lead = params.number({
      .name = "lead",
      .unit = Unit::Time,
      .fallback = 1.5,
      .range = {0, 6},
      .usual = {0.5, 3},
      .help = "How long before an event to be showing it. It needs that much foresight, and "
              "min_shot more to be free in time.",
  });
}

void read_own_shots(ParamReader& params, Settings& settings) {
  settings.style.own_shots = params.flag({
      .name = "own_shots",
      .fallback = false,
      .help = "Makes shots of its own even while it has sources.",
  });
  settings.style.subject_height = params.number({
      .name = "lens.subject_height",
      .unit = Unit::Length,
      .fallback = 1.8,
      .range = {0.001, kFar},
      .usual = {0.2, 5},
      .help = "How tall the targets are, standing on their origins. It sets the scale of all "
              "that the director judges.",
  });
  settings.lag = params.number({
      .name = "smoothing",
      .unit = Unit::Time,
      .fallback = 0.5,
      .range = {0, 60},
      .usual = {0, 2},
      .help = "How smoothly its own shots move. They catch up, and never lose their subjects.",
  });
}

}  // namespace

Settings read_settings(ParamReader& params) {
  Settings settings{.sources = read_sources(params)};
  read_take(params, settings);
  read_pace(params, settings.style);
  read_own_shots(params, settings);
  return settings;
}

}  // namespace camrig::director
