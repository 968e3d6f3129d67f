#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "report/measures.h"
#include "report/print.h"

namespace camrig {
namespace {

using TextRow = std::vector<std::string>;

constexpr std::size_t kNameColumns = 2;

// In columns of a terminal, by the same estimate that fmt pads with.
std::size_t display_width(const std::string& cell) {
  const std::size_t room = 2 * cell.size();
  return room - (fmt::formatted_size("{:{}}", cell, room) - cell.size());
}

std::string aligned(const std::vector<TextRow>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const TextRow& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      widths[at] = std::max(widths[at], display_width(row[at]));
    }
  }
  std::string text;
  for (const TextRow& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      text += at < kNameColumns ? fmt::format("{:<{}}  ", row[at], widths[at])
                                : fmt::format("{:>{}}  ", row[at], widths[at]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace

std::string cuts_in_words(const CameraReport& camera, Seconds start) {
  constexpr std::size_t kListed = 12;
  std::vector<Seconds> times;
  for (std::size_t at = 0; at < std::min(kListed, camera.cut_times.size()); ++at) {
    times.push_back(start + camera.cut_times[at]);
  }
  const std::uint64_t unlisted = camera.cuts - times.size();
  return fmt::format("{:.3f} s{}", fmt::join(times, ", "),
                     unlisted > 0 ? fmt::format(" and {} more", unlisted) : "");
}

std::string report_text(const Report& report) {
  std::vector<TextRow> rows{TextRow{"camera", "rig"}, TextRow(kNameColumns)};
  for (const Measure& measure : all_measures()) {
    rows[0].emplace_back(measure.label);
    rows[1].emplace_back(measure.unit);
  }
  std::string cuts;
  for (const CameraReport& camera : report.cameras) {
    TextRow& row = rows.emplace_back(TextRow{camera.name, camera.rig});
    for (const Measure& measure : all_measures()) {
      row.push_back(measure.figure(camera));
    }
    if (camera.cuts > 0) {
      cuts += fmt::format("{} cuts at {}\n", camera.name, cuts_in_words(camera, report.start));
    }
  }
  return aligned(rows) + (cuts.empty() ? "" : "\n" + cuts);
}

}  // namespace camrig
