#pragma once

#include <span>
#include <string>
#include <string_view>

#include "report/report.h"

// Inline SVG. The page's style sheet gives the colours, by class.
namespace camrig {

// `title` is markup. The values must not be negative.
std::string plot_over_time(std::string_view title, const Trace& trace, Seconds duration,
                           std::span<const Seconds> cuts);

// The camera's shots as bars, and the events as dots, on the time axis of `plot_over_time`. Empty
// if there is one shot and no event.
std::string plot_edit(const Report& report, const CameraReport& camera);

// The camera's path and its subject's, at one scale on both axes.
std::string plot_from_above(const CameraTraces& traces);

}  // namespace camrig
