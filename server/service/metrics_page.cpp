#include "service/metrics_page.h"

#include <algorithm>
#include <iterator>

namespace camrig {

std::string metric_label(std::string_view name, std::string_view value) {
  std::string label = fmt::format("{}=\"", name);
  for (const char letter : value) {
    if (letter == '\\' || letter == '"' || letter == '\n') {
      label += '\\';
    }
    label += letter == '\n' ? 'n' : letter;
  }
  return label + '"';
}

void MetricsPage::select(std::string_view name, std::string head) {
  selected_ = std::ranges::find(metrics_, name, &Metric::name) - metrics_.begin();
  if (selected_ == metrics_.size()) {
    metrics_.push_back({std::string(name), std::move(head)});
  }
}

MetricsPage& MetricsPage::begin(std::string_view name, std::string_view type,
                                std::string_view help) {
  select(name, fmt::format("# HELP camrig_{0} {1}\n# TYPE camrig_{0} {2}\n", name, help, type));
  return *this;
}

MetricsPage& MetricsPage::add_sample(std::string_view room, std::string_view suffix,
                                     std::string_view labels, std::string_view value) {
  std::string all = room.empty() ? "" : metric_label("room", room);
  for (const std::string_view more : {labels, std::string_view(labels_)}) {
    all.append(all.empty() || more.empty() ? "" : ",").append(more);
  }
  Metric& metric = metrics_.at(selected_);
  metric.samples.push_back(
      {std::string(room), fmt::format("camrig_{}{}{} {}\n", metric.name, suffix,
                                      all.empty() ? "" : "{" + all + "}", value)});
  return *this;
}

void MetricsPage::add_all(const MetricsPage& other) {
  for (const Metric& metric : other.metrics_) {
    select(metric.name, metric.head);
    std::ranges::copy(metric.samples, std::back_inserter(metrics_[selected_].samples));
  }
}

std::string MetricsPage::text(const std::function<bool(std::string_view room)>& shows) const {
  std::string text;
  for (const Metric& metric : metrics_) {
    text += metric.head;
    for (const Sample& sample : metric.samples) {
      if (sample.room.empty() || shows(sample.room)) {
        text += sample.line;
      }
    }
  }
  return text;
}

void MetricsPage::add_histogram(const TimeHistogram& histogram) {
  std::uint64_t count = 0;
  for (std::size_t index = 0; const Seconds bound : TimeHistogram::kBounds) {
    count += histogram.counts.at(index++);
    add(count, fmt::format("le=\"{:g}\"", bound), "_bucket");
  }
  count += histogram.counts.back();
  add(count, "le=\"+Inf\"", "_bucket").add(histogram.sum, "", "_sum").add(count, "", "_count");
}

}  // namespace camrig
