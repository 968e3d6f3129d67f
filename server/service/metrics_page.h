#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "service/metrics.h"

namespace camrig {

// `name="value"`, escaped.
std::string metric_label(std::string_view name, std::string_view value);

// Prometheus's text format. Each metric's name gets the prefix `camrig_`.
class MetricsPage {
 public:
  // `labels` go on every sample that is added.
  explicit MetricsPage(std::string labels = "") : labels_(std::move(labels)) {}

  // The samples that follow are of this metric, which may have been begun before.
  MetricsPage& begin(std::string_view name, std::string_view type, std::string_view help);

  template <typename Number>
  MetricsPage& add(Number value, std::string_view labels = "", std::string_view suffix = "") {
    return add_sample("", suffix, labels, fmt::to_string(value));
  }
  // It is labelled with the room, and not shown to those who may not know of that.
  template <typename Number>
  MetricsPage& add_of_room(std::string_view room, Number value, std::string_view labels = "") {
    return add_sample(room, "", labels, fmt::to_string(value));
  }
  void add_histogram(const TimeHistogram& histogram);
  void add_all(const MetricsPage& other);

  [[nodiscard]] std::string text(const std::function<bool(std::string_view room)>& shows) const;

 private:
  struct Sample {
    std::string room;  // Empty if it is of none.
    std::string line;
  };

  struct Metric {
    std::string name;
    std::string head;
    std::vector<Sample> samples;
  };

  void select(std::string_view name, std::string head);
  MetricsPage& add_sample(std::string_view room, std::string_view suffix, std::string_view labels,
                          std::string_view value);

  std::string labels_;
  std::vector<Metric> metrics_;
  std::size_t selected_ = 0;
};

}  // namespace camrig
