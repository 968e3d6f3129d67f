#include "report/plots.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>
#include <glm/common.hpp>

namespace camrig {
namespace {

using Strokes = std::vector<Trace::Stroke>;

// Pixels. Plots over time are stacked, so they share these.
constexpr double kPlotWidth = 720;
constexpr double kTimeAxisLeft = 48;
constexpr double kTimeAxisWidth = 648;
// Below this, rounding errors would be blown up to fill a plot.
constexpr double kLeastSpan = 0.01;

struct Extent {
  Vec2 low{std::numeric_limits<double>::max()};
  Vec2 high{std::numeric_limits<double>::lowest()};

  void include(const Strokes& strokes) {
    for (const Trace::Stroke& stroke : strokes) {
      for (const Vec2& point : stroke) {
        low = glm::min(low, point);
        high = glm::max(high, point);
      }
    }
  }
};

// From a plot's values to its pixels, whose y runs downwards.
struct PlotScale {
  Vec2 origin{};
  Vec2 pixels_per_unit{};

  [[nodiscard]] Vec2 operator()(const Vec2& value) const {
    return origin + (value * pixels_per_unit * Vec2{1, -1});
  }
};

// The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
double round_step(double least) {
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double digit : {1.0, 2.0, 5.0}) {
    if (digit * power >= least) {
      return digit * power;
    }
  }
  return 10 * power;
}

std::string svg_line(std::string_view kind, const Vec2& from, const Vec2& to) {
  return fmt::format(R"(<line class="{}" x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}"/>)", kind,
                     from.x, from.y, to.x, to.y);
}

std::string svg_text(std::string_view kind, const Vec2& place, std::string_view markup) {
  return fmt::format(R"(<text class="{}" x="{:.1f}" y="{:.1f}">{}</text>)", kind, place.x, place.y,
                     markup);
}

std::string svg_path(std::string_view kind, const Strokes& strokes, const PlotScale& scale) {
  std::string steps;
  for (const Trace::Stroke& stroke : strokes) {
    steps += 'M';
    for (const Vec2& point : stroke) {
      const Vec2 pixel = scale(point);
      steps += fmt::format("{:.1f},{:.1f} ", pixel.x, pixel.y);
    }
    steps += "h0";  // So that a lone point is drawn too.
  }
  return fmt::format(R"(<path class="{}" d="{}"/>)", kind, steps);
}

std::string svg_of(std::string_view title, const Vec2& size, std::string_view content) {
  return fmt::format(R"(<svg role="img" aria-label="{}" viewBox="0 0 {} {}">{}{}</svg>)", title,
                     size.x, size.y, svg_text("title", {0, 14}, title), content) +
         '\n';
}

// Lines and labels at round values from 0 to `top`.
std::string time_axes(const PlotScale& scale, const Vec2& top, const Vec2& step) {
  constexpr double kRounding = 1e-6;
  const Vec2 steps = (top / step) + kRounding;
  std::string svg;
  for (int line = 0; line <= steps.y; ++line) {
    const double value = line * step.y;
    svg += svg_line("grid", scale({0, value}), scale({top.x, value}));
    svg += svg_text("value", scale({0, value}) + Vec2{-6, 4}, fmt::format("{:g}", value));
  }
  for (int line = 0; line <= steps.x; ++line) {
    const Seconds time = line * step.x;
    svg += svg_text("time", scale({time, 0}) + Vec2{0, 16}, fmt::format("{:g} s", time));
  }
  return svg;
}

}  // namespace

std::string plot_over_time(std::string_view title, const Trace& trace, Seconds duration,
                           std::span<const Seconds> cuts) {
  constexpr Vec2 kSize{kPlotWidth, 150};
  constexpr Vec2 kOrigin{kTimeAxisLeft, 126};
  constexpr Vec2 kArea{kTimeAxisWidth, 96};

  const Strokes strokes = trace.strokes();
  if (strokes.empty()) {
    return {};
  }
  Extent extent;
  extent.include(strokes);
  const Vec2 most = glm::max(Vec2{duration, extent.high.y}, kLeastSpan);
  const Vec2 step{round_step(most.x / 10), round_step(most.y / 4)};
  const Vec2 top{most.x, std::ceil(most.y / step.y) * step.y};
  const PlotScale scale{kOrigin, kArea / top};

  std::string svg = time_axes(scale, top, step);
  for (const Seconds cut : cuts) {
    svg += svg_line("cut", scale({cut, 0}), scale({cut, top.y}));
  }
  return svg_of(title, kSize, svg + svg_path("camera", strokes, scale));
}

std::string plot_edit(const Report& report, const CameraReport& camera) {
  if (camera.shots < 2 && camera.catches.empty()) {
    return {};
  }
  const double pixels_per_second = kTimeAxisWidth / std::max(report.duration, kLeastSpan);
  const auto x_at = [&](Seconds time) { return kTimeAxisLeft + (time * pixels_per_second); };
  std::string svg;
  for (const ShotReport& shot : camera.shot_list) {
    svg += fmt::format(R"(<rect class="{}" x="{:.1f}" y="24" width="{:.1f}" height="22"/>)",
                       shot.start.reason == "event" ? "for-event" : "shot", x_at(shot.start.time),
                       shot.length * pixels_per_second);
  }
  for (std::size_t at = 0; at < camera.catches.size(); ++at) {
    svg += fmt::format(R"(<circle class="{}" cx="{:.1f}" cy="{}" r="4"/>)",
                       camera.catches[at].caught ? "caught" : "uncaught",
                       x_at(report.events[at].time), camera.catches[at].caught ? 35 : 54);
  }
  return svg_of(camera.catches.empty()
                    ? "Shots"
                    : "Shots, orange if chosen for an event; missed events lie below them",
                {kPlotWidth, 68}, svg);
}

std::string plot_from_above(const CameraTraces& traces) {
  constexpr Vec2 kSize{420, 450};
  constexpr Vec2 kMiddle{210, 220};
  constexpr Vec2 kScaleBar{12, 430};
  constexpr double kSide = 380;
  constexpr Metres kLeastSide = 0.1;

  const Strokes camera = traces.path.strokes();
  const Strokes subject = traces.subject_path.strokes();
  if (camera.empty()) {
    return {};
  }
  Extent extent;
  extent.include(camera);
  extent.include(subject);
  const Vec2 span = extent.high - extent.low;
  const Metres side = std::max({span.x, span.y, kLeastSide});
  PlotScale scale{kMiddle, Vec2(kSide / side)};
  scale.origin = scale((extent.low + extent.high) / -2.0);

  std::string svg = svg_path("subject", subject, scale) + svg_path("camera", camera, scale);
  for (const Trace::Stroke& shot : camera) {
    const Vec2 start = scale(shot.front());
    svg += fmt::format(R"(<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="3.5"/>)",
                       &shot == camera.data() ? "start" : "cut", start.x, start.y);
  }
  const Metres bar = round_step(side / 8);
  const Vec2 bar_end = kScaleBar + Vec2{bar * kSide / side, 0};
  svg += svg_line("bar", kScaleBar, bar_end);
  svg += svg_text("length", bar_end + Vec2{6, 4}, fmt::format("{:g} m", bar));
  return svg_of("Path from above", kSize, svg);
}

}  // namespace camrig
