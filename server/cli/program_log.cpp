#include "cli/program_log.h"

#include <CLI/CLI.hpp>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include "base/text.h"

namespace camrig {
namespace {

// A line's message, as the inside of a JSON string.
class JsonMessage final : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& line, const std::tm& /*time*/,
              spdlog::memory_buf_t& out) override {
    const std::string_view message(line.payload.data(), line.payload.size());
    for (const char letter : printable(message, message.size())) {
      if (letter == '"' || letter == '\\') {
        out.push_back('\\');
      }
      out.push_back(letter);
    }
  }

  [[nodiscard]] std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<JsonMessage>();
  }
};

bool program_log_is_json = false;

void log_as_json() {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<JsonMessage>('*').set_pattern(
      R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":"%*"})");
  spdlog::set_formatter(std::move(formatter));
  program_log_is_json = true;
}

}  // namespace

void open_program_log() {
  spdlog::set_default_logger(spdlog::stderr_color_mt("camrig"));
  spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %^%l%$ %v", spdlog::pattern_time_type::utc);
}

void add_program_log_options(CLI::App& command) {
  const auto set_format = [](const std::string& text) {
    if (lower_case(text) == "json") {
      log_as_json();
    } else if (lower_case(text) != "text") {
      throw CLI::ValidationError("--log-format", "must be text or json, not " + quote(text));
    }
  };
  const auto set_level = [](const std::string& text) {
    const spdlog::level::level_enum level = spdlog::level::from_str(lower_case(text));
    if (level < spdlog::level::debug || level > spdlog::level::err) {
      throw CLI::ValidationError("--log-level",
                                 "must be debug, info, warning or error, not " + quote(text));
    }
    spdlog::set_level(level);
  };
  command
      .add_option_function<std::string>("--log-format", set_format,
                                        "Of standard error: text or json (default: text)")
      ->type_name("FORMAT")
      ->group("Monitoring");
  command
      .add_option_function<std::string>("--log-level", set_level,
                                        "debug, info, warning or error (default: info)")
      ->type_name("LEVEL")
      ->group("Monitoring");
}

void report_failure(std::string_view message) {
  if (program_log_is_json) {
    spdlog::error("{}", message);
  } else {
    fmt::print(stderr, "camrig: {}\n", message);
  }
}

}  // namespace camrig
