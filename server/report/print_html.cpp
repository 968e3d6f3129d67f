#include "base/limits.h"
#include "base/text.h"
#include "report/measures.h"
#include "report/plots.h"
#include "report/print.h"

namespace camrig {
namespace {

constexpr std::string_view kPageHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --page: #f4f5f7; --card: #fff; --ink: #1c2330; --faint: #667085;
  --rule: #e3e6eb; --camera: #1f66d0; --subject: #e8962e; --cut: #c8327d; }
@media (prefers-color-scheme: dark) {
  :root { --page: #12151b; --card: #1b2029; --ink: #e6e9ef; --faint: #98a2b3; --rule: #2e3542;
    --camera: #6aa9ff; --subject: #d9973f; --cut: #f06eb0; }
}
body { max-width: 1220px; margin: 0 auto; padding: 24px; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 26px; }
h2 { margin: 0 0 8px; font-size: 19px; }
p, small { color: var(--faint); font-weight: normal; }
p { margin: 6px 0; }
section { margin: 18px 0; padding: 18px 22px; border: 1px solid var(--rule); border-radius: 10px;
  background: var(--card); overflow-x: auto; break-inside: avoid; }
p + table { margin-top: 22px; }
table { width: 100%; border-collapse: collapse;
  font-variant-numeric: tabular-nums; }
th, td { padding: 6px 10px; border-bottom: 1px solid var(--rule); text-align: right;
  vertical-align: top; }
tr > :nth-child(-n+2) { text-align: left; }
.list th, .list td { text-align: left; }
.list { margin-top: 8px; }
.missed { color: var(--cut); font-weight: 600; }
summary { margin-top: 8px; font-weight: 600; cursor: pointer; }
th small { display: block; }
a { color: var(--camera); text-decoration: none; }
.plots { display: grid; grid-template-columns: 7fr 12fr; gap: 24px; }
@media (max-width: 800px) { .plots { grid-template-columns: 1fr; } }
.key::before { content: ""; display: inline-block; width: 16px; margin: 0 6px 4px 14px;
  border-top: 3px solid var(--colour); }
.camera, .start { --colour: var(--camera); }
.subject { --colour: var(--subject); }
.caught { --colour: var(--ink); }
.uncaught { --colour: var(--cut); }
rect { fill: var(--camera); stroke: var(--card); opacity: .45; }
rect.for-event { fill: var(--subject); }
.cut { --colour: var(--cut); }
.grid { --colour: var(--rule); }
.bar { --colour: var(--faint); stroke-width: 2; }
svg { display: block; width: 100%; }
path { fill: none; stroke: var(--colour); stroke-width: 1.2; stroke-linecap: round;
  stroke-linejoin: round; }
line { stroke: var(--colour); }
line.cut { stroke-dasharray: 4 3; }
circle { fill: var(--colour); stroke: var(--card); }
text { fill: var(--faint); font-size: 11px; }
.title { fill: var(--ink); font-size: 13px; font-weight: 600; }
.value { text-anchor: end; }
.time { text-anchor: middle; }
</style>
)";

constexpr std::string_view kTableNote =
    "<p>Error is the distance from where the camera would be with no smoothing and no speed limit. "
    "Accelerations and jerk are RMS, and are never measured across a cut. A dash marks a measure "
    "that does not apply.</p>\n";

constexpr std::string_view kShotNote =
    "<p>The ends of the take cut the first and last shots short, so those are not whole.</p>\n";

constexpr std::string_view kEventNote =
    "<p>An event is caught if, one second before it, a party to it is in frame, in sight and large "
    "enough to fill 7.5% of the picture's height. It is taken to be as tall as the camera's "
    "lens.subject_height, or 1.8 m.</p>\n";

constexpr std::string_view kWallNote =
    "<p>The subject is occluded while the level or an obstacle lies between it and the camera. "
    "Clearance is the camera's distance from the nearest of them.</p>\n";

std::string_view note_on(Topic topic) {
  switch (topic) {
    case Topic::Motion:
      return kTableNote;
    case Topic::Walls:
      return kWallNote;
    case Topic::Shots:
      return kShotNote;
    case Topic::Events:
      return kEventNote;
  }
  return {};
}

// For the content of an element, and not for an attribute.
std::string html_text(std::string_view text) {
  std::string html;
  for (const char letter : text) {
    if (letter == '<' || letter == '>' || letter == '&') {
      html += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      html += letter;
    }
  }
  return html;
}

// "m/s^2" with its power raised.
std::string html_unit(std::string_view unit) {
  const std::size_t caret = unit.find('^');
  return caret == std::string_view::npos
             ? std::string(unit)
             : fmt::format("{}&sup{};", unit.substr(0, caret), unit.substr(caret + 1));
}

std::string summary_table(const Report& report, std::span<const Measure> measures) {
  std::string html = "<table>\n<tr><th>camera</th><th>rig</th>";
  for (const Measure& measure : measures) {
    html += fmt::format("<th>{}<small>{}</small></th>", measure.label, html_unit(measure.unit));
  }
  html += "</tr>\n";
  for (std::size_t at = 0; at < report.cameras.size(); ++at) {
    const CameraReport& camera = report.cameras[at];
    const std::string name = html_text(camera.name);
    html += fmt::format(
        "<tr><td>{}</td><td>{}</td>",
        camera.traces ? fmt::format(R"(<a href="#camera-{}">{}</a>)", at, name) : name, camera.rig);
    for (const Measure& measure : measures) {
      html += fmt::format("<td>{}</td>", measure.figure(camera));
    }
    html += "</tr>\n";
  }
  return html + "</table>\n";
}

std::string summary_tables(const Report& report) {
  std::string html;
  for (const std::vector<Measure>& measures : tables_of(report)) {
    html += summary_table(report, measures);
    html += note_on(measures.front().topic);
  }
  return html;
}

std::string html_cells(std::string_view tag, std::initializer_list<std::string_view> texts) {
  std::string html;
  for (const std::string_view text : texts) {
    html += fmt::format("<{0}>{1}</{0}>", tag, html_text(text));
  }
  return html;
}

// A long list starts folded.
std::string html_list(std::string_view title, std::size_t count, std::string_view heading,
                      std::string_view rows) {
  constexpr std::size_t kShownAtOnce = 40;
  return fmt::format(
      "<details{}><summary>{}</summary><table class=\"list\">\n<tr>{}</tr>\n{}</table></details>\n",
      count <= kShownAtOnce ? " open" : "", title, heading, rows);
}

std::string shot_table(const CameraReport& camera) {
  if (camera.shots < 2) {
    return {};
  }
  std::string rows;
  for (const auto& [start, length, whole] : camera.shot_list) {
    const Direction& shown = start.direction;
    rows += fmt::format("<tr><td>{:.2f} s</td><td>{:.2f} s{}</td>{}</tr>\n", start.time, length,
                        whole ? "" : " <small>cut short</small>",
                        html_cells("td", {start.transition(), start.reason, shown.event,
                                          shown.source.empty() ? shown.framing : shown.source,
                                          shown.subject, shown.other}));
  }
  return html_list("Shots", camera.shot_list.size(),
                   html_cells("th", {"from", "length", "transition", "reason", "event", "shows",
                                     "subject", "other"}),
                   rows);
}

std::string event_table(const Report& report, const CameraReport& camera) {
  if (camera.catches.empty()) {
    return {};
  }
  const auto verdict = [](bool shown) {
    return shown ? "<td>yes</td>" : R"(<td class="missed">no</td>)";
  };
  std::string rows;
  for (std::size_t at = 0; at < camera.catches.size(); ++at) {
    const Event& event = report.events[at];
    const EventCatch& seen = camera.catches[at];
    rows += fmt::format("<tr><td>{:.2f} s</td>{}{}{}{}</tr>\n", event.time,
                        html_cells("td", {event.kind, event.subject, event.other}),
                        verdict(seen.caught), verdict(seen.both), verdict(seen.at_moment));
  }
  return html_list("Events", camera.catches.size(),
                   html_cells("th", {"time", "kind", "subject", "other", "caught", "both parties",
                                     "at the moment"}),
                   rows);
}

std::string colour_key(const CameraReport& camera, const CameraTraces& traces) {
  std::string html = R"(<span class="key camera">camera</span>)";
  if (!traces.subject_path.strokes().empty()) {
    html += R"(<span class="key subject">subject</span>)";
  }
  if (camera.cuts > 0) {
    html += fmt::format(R"(<span class="key cut">cuts at {}</span>)", cuts_in_words(camera, 0));
  }
  return html;
}

std::string camera_plots(const Report& report, const CameraReport& camera,
                         const CameraTraces& traces) {
  const auto over_time = [&](std::string_view title, const Trace& trace) {
    return plot_over_time(title, trace, report.duration, camera.cut_times);
  };
  return fmt::format(R"(<h2>{} <small>{}</small></h2>
<div class="plots"><div>{}</div><div>{}{}{}{}{}{}</div></div>
<p>{}</p>
{}{})",
                     html_text(camera.name), camera.rig, plot_from_above(traces),
                     plot_edit(report, camera),
                     over_time("Distance from the wanted framing, m", traces.error),
                     over_time("Speed, m/s", traces.speed),
                     over_time("Acceleration, m/s&sup2;", traces.acceleration),
                     over_time("Clearance from walls, m, up to 3", traces.clearance),
                     over_time("Subject occluded, %", traces.occlusion), colour_key(camera, traces),
                     event_table(report, camera), shot_table(camera));
}

}  // namespace

std::string report_html(const Report& report, std::string_view source) {
  std::string html(kPageHead);
  html += fmt::format(R"(<title>Camera report: {0}</title>
<h1>Camera report</h1>
<p>{0} &middot; {1:g} s at {2} ticks a second &middot; times count from {3:.3f} s on its clock</p>
<section>{4}</section>
)",
                      html_text(printable(source)), report.duration, report.tick_rate, report.start,
                      summary_tables(report));
  if (!report.holes.empty()) {
    html += fmt::format("<p>Left out: {}.</p>\n", holes_in_words(report.holes, 0));
  }
  for (std::size_t at = 0; at < report.cameras.size(); ++at) {
    const CameraReport& camera = report.cameras[at];
    if (camera.traces) {
      html += fmt::format("<section id=\"camera-{}\">{}</section>\n", at,
                          camera_plots(report, camera, *camera.traces));
    }
  }
  if (report.cameras.size() > limits::kReportPlottedCameras) {
    html += fmt::format("<p>Only the first {} cameras are plotted.</p>\n",
                        limits::kReportPlottedCameras);
  }
  return html + "</html>\n";
}

}  // namespace camrig
