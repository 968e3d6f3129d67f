#include "cli/common_options.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "files/tables/cells.h"

namespace camrig {

std::optional<Seconds> parse_seconds(std::string_view typed) {
  const bool is_negative = typed.starts_with('-');
  const std::string lower = lower_case(typed.substr(is_negative ? 1 : 0));
  std::string_view text = lower;
  Seconds total = 0;
  for (const auto& [unit, seconds] : {std::pair('h', 3600.0), {'m', 60.0}, {'s', 1.0}}) {
    const std::size_t end = unit == 's' ? std::min(text.find(unit), text.size()) : text.find(unit);
    if (end == std::string_view::npos || text.empty()) {
      continue;
    }
    const std::optional<double> count = parse_number(text.substr(0, end));
    if (!count || std::signbit(*count)) {
      return std::nullopt;
    }
    total += *count * seconds;
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  if (lower.empty() || !text.empty() || !std::isfinite(total)) {
    return std::nullopt;
  }
  return is_negative ? 0 - total : total;
}

CLI::Option* add_seconds_option(CLI::App& command, const std::string& name,
                                std::optional<Seconds>& seconds, const std::string& help) {
  const auto set_seconds = [name, &seconds](const std::string& text) {
    seconds = parse_seconds(text);
    if (!seconds) {
      throw CLI::ValidationError(
          name, fmt::format("must be seconds, as 5, 1.5s or 2m30s, not {}", quote(text)));
    }
  };
  return command.add_option_function<std::string>(name, set_seconds, help)->type_name("SECONDS");
}

void add_names_option(CLI::App& command, const std::string& name, std::vector<std::string>& names,
                      const std::string& help) {
  command.add_option(name, names, help)->type_name("NAME")->allow_extra_args(false);
}

CLI::Option* add_frame_option(CLI::App& command, const std::string& name,
                              const std::function<void(Frame)>& set, const std::string& help) {
  const auto set_frame = [name, set](const std::string& text) {
    const Result<Frame> frame = Frame::named(text);
    if (!frame) {
      throw CLI::ValidationError(name, frame.error().message);
    }
    set(*frame);
  };
  return command
      .add_option_function<std::string>(
          name, set_frame, help + ": gltf (the default), unity, unreal, z_up or source")
      ->type_name("FRAME");
}

CLI::Option* add_frame_option(CLI::App& command, Frame& frame, const std::string& help) {
  return add_frame_option(command, "--frame", [&frame](Frame named) { frame = named; }, help);
}

CLI::Validator above_zero_up_to(double most) {
  const auto problem = [most](const std::string& text) {
    const double number = parse_number(text).value_or(0);
    return number > 0 && number <= most
               ? std::string()
               : fmt::format("must be a number above 0 and at most {:g}, not {}", most,
                             quote(text));
  };
  return {problem, ""};
}

// Text that is not seconds at all passes these two, for the option itself to refuse.
CLI::Validator seconds_above_zero() {
  const auto problem = [](const std::string& text) {
    return parse_seconds(text).value_or(1) > 0 ? "" : "must be above 0, not " + quote(text);
  };
  return {problem, ""};
}

CLI::Validator seconds_up_to(Seconds most) {
  const auto problem = [most](const std::string& text) {
    const Seconds seconds = parse_seconds(text).value_or(0);
    return seconds >= 0 && seconds <= most
               ? ""
               : fmt::format("must be from 0 to {:g} s, not {}", most, quote(text));
  };
  return {problem, ""};
}

std::string name_problem(const std::string& name) {
  const auto checked = check_name("a name", name);
  return checked ? std::string() : checked.error().message;
}

std::string empty_path_problem(const std::string& path) {
  return path.empty() ? "the path is empty" : "";
}

}  // namespace camrig
