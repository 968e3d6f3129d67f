#include "report/print_comparison.h"

#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/json_measures.h"
#include "report/measures.h"
#include "report/print.h"

namespace camrig {
namespace {

// Over less than this, one tick can decide a measure.
constexpr Seconds kShortestComparison = 1;

bool is_too_short(const CameraComparison& pair) {
  return total_length(pair.spans) < kShortestComparison - kTableRounding;
}

std::string spans_in_words(const CameraComparison& pair, Seconds start) {
  const Seconds length = total_length(pair.spans);
  const ActionSpan whole{pair.spans.front().from, pair.spans.back().to};
  std::string text =
      fmt::format("Compared from {:.3f} to {:.3f} s", start + whole.from, start + whole.to);
  if (pair.spans.size() > 1) {
    text += fmt::format(", less {:.3f} s that a take lacks", whole.to - whole.from - length);
  }
  text +=
      is_too_short(pair) ? fmt::format(": {:.3f} s is too short to judge by.\n", length) : ".\n";
  return text + (pair.stays_differ ? "One of the two comes later or goes sooner.\n" : "");
}

std::string change_in_words(const Measure& measure, const CameraComparison& pair) {
  const std::optional<double> a = measure.of(pair.a);
  const std::optional<double> b = measure.of(pair.b);
  if (!a || !b || measure.figure(pair.a) == measure.figure(pair.b)) {
    return "";
  }
  const bool has_ratio = measure.decimals > 0 && measure.unit != "%" &&
                         *a >= std::pow(10.0, -measure.decimals) && std::abs(*b - *a) >= *a / 100;
  return fmt::format("{:+.{}f}{}", *b - *a, measure.decimals,
                     has_ratio ? fmt::format(" ({:+.0f}%)", 100 * (*b - *a) / *a) : "");
}

std::string separation_in_words(const Separation& apart, Seconds start) {
  if (!apart.distance_rms) {
    return "They never show the same instant.\n";
  }
  if (!apart.first) {
    return "The poses are the same wherever both have one.\n";
  }
  std::vector<std::string> peaks;
  const auto add = [&](const Peak& peak, std::string_view what) {
    if (peak.value > 0) {
      peaks.push_back(fmt::format("{:.3g} {} at {:.3f} s", peak.value, what, start + peak.time));
    }
  };
  add(apart.distance, "m");
  add(apart.angle_degrees, "deg");
  add(apart.fov_degrees, "deg of fov");
  return fmt::format("The poses differ from {:.3f} to {:.3f} s, most by {}.\n",
                     start + *apart.first, start + apart.last, fmt::join(peaks, "; "));
}

std::string pair_text(const CameraComparison& pair, Seconds start) {
  const std::string title =
      pair.a.name == pair.b.name ? pair.a.name : pair.a.name + " / " + pair.b.name;
  if (pair.spans.empty()) {
    return title + ": they never show the same instant. Try a longer stretch.\n";
  }
  std::vector<TextRow> rows{{title, "", "A", "B", "change"}};
  if (!pair.a.rig.empty() && !pair.b.rig.empty()) {
    rows.push_back({"rig", "", pair.a.rig, pair.b.rig});
  }
  for (const std::vector<Measure>& table : tables_of({.cameras = {pair.a, pair.b}})) {
    for (const Measure& measure : table) {
      if (measure.of(pair.a) || measure.of(pair.b)) {
        rows.push_back({std::string(measure.label), std::string(measure.unit),
                        measure.figure(pair.a), measure.figure(pair.b),
                        change_in_words(measure, pair)});
      }
    }
  }
  std::string text =
      aligned(rows) + spans_in_words(pair, start) + separation_in_words(pair.apart, start);
  start += pair.spans.front().from;
  for (const auto& [side, camera] : {std::pair('A', &pair.a), {'B', &pair.b}}) {
    if (camera->cuts > 0 && cuts_in_words(pair.a, start) != cuts_in_words(pair.b, start)) {
      text += fmt::format("{} cuts at {}\n", side, cuts_in_words(*camera, start));
    }
  }
  return text;
}

nlohmann::ordered_json side_json(const CameraReport& camera) {
  nlohmann::ordered_json json{{"name", camera.name}};
  if (!camera.rig.empty()) {
    json["rig"] = camera.rig;
  }
  add_measures(camera, json);
  return json;
}

nlohmann::ordered_json separation_json(const Separation& apart, Seconds start) {
  auto json = nlohmann::ordered_json::object();
  if (apart.first) {
    json["from"] = start + *apart.first;
    json["to"] = start + apart.last;
  }
  if (apart.distance_rms) {
    json["distanceRms"] = *apart.distance_rms;
  }
  const auto add = [&](const std::string& key, const Peak& peak) {
    if (peak.value > 0) {
      json[key] = peak.value;
      json[key + "Time"] = start + peak.time;
    }
  };
  add("distanceMax", apart.distance);
  add("angleMax", apart.angle_degrees);
  add("fovMax", apart.fov_degrees);
  return json;
}

std::string comparison_heading(const Comparison& comparison, const std::string& a,
                               const std::string& b) {
  const Seconds origin = comparison.origin;
  std::string text = fmt::format("A is {} and B is {}, from {:.3f} to {:.3f} s.\n", a, b,
                                 origin + comparison.extent.from, origin + comparison.extent.to);
  for (const auto& [side, holes] :
       {std::pair('A', &comparison.holes_a), {'B', &comparison.holes_b}}) {
    if (!holes->empty()) {
      text += fmt::format("{} has {}, left out of both.\n", side, holes_in_words(*holes, origin));
    }
  }
  if (comparison.lacks_cuts) {
    text += comparison.log_read_as_table
                ? "The table marks no cuts, so it is taken to have the log's.\n"
                : "A table marks no cuts, so any that it has count as motion.\n";
  }
  if (comparison.log_read_as_table) {
    text += "The log's motion is measured at the times of the table's rows.\n";
  } else if (comparison.rate_a != comparison.rate_b) {
    text += fmt::format(
        "A has {} poses a second and B has {}, which alone changes acceleration and jerk.\n",
        comparison.rate_a, comparison.rate_b);
  }
  return text;
}

nlohmann::ordered_json pair_json(const CameraComparison& pair, Seconds start) {
  nlohmann::ordered_json json{{"same", pair.same}};
  if (!pair.spans.empty()) {
    json["from"] = start + pair.spans.front().from;
    json["to"] = start + pair.spans.back().to;
  }
  json["tooShort"] = is_too_short(pair);
  json["a"] = side_json(pair.a);
  json["b"] = side_json(pair.b);
  json["apart"] = separation_json(pair.apart, start);
  return json;
}

}  // namespace

std::string comparison_text(const Comparison& comparison, const std::string& a,
                            const std::string& b) {
  std::vector<std::string> parts{comparison_heading(comparison, a, b)};
  std::vector<std::string> same;
  for (const CameraComparison& pair : comparison.cameras) {
    if (pair.same) {
      same.push_back(pair.a.name);
    } else {
      parts.push_back(pair_text(pair, comparison.origin));
    }
  }
  const auto listed = [](std::string_view what, const std::vector<std::string>& names) {
    return names.empty() ? "" : fmt::format("{}: {}\n", what, fmt::join(names, ", "));
  };
  const std::string rest = listed("The same in both", same) +
                           listed("Only in A", comparison.only_a) +
                           listed("Only in B", comparison.only_b);
  if (!rest.empty()) {
    parts.push_back(rest);
  }
  return fmt::to_string(fmt::join(parts, "\n"));
}

std::string comparison_json(const Comparison& comparison) {
  auto cameras = nlohmann::ordered_json::array();
  for (const CameraComparison& pair : comparison.cameras) {
    cameras.push_back(pair_json(pair, comparison.origin));
  }
  const nlohmann::ordered_json json{
      {"start", comparison.origin + comparison.extent.from},
      {"duration", comparison.extent.to - comparison.extent.from},
      {"same", comparison.same()},
      {"cameras", cameras},
      {"onlyA", comparison.only_a},
      {"onlyB", comparison.only_b},
      {"leftOutA", holes_json(comparison.holes_a, comparison.origin)},
      {"leftOutB", holes_json(comparison.holes_b, comparison.origin)}};
  return json.dump(2) + '\n';
}

}  // namespace camrig
