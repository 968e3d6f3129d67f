#include "cli/log_input.h"

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "cli/log_options.h"
#include "files/text_file.h"

namespace camrig {

Result<std::unique_ptr<std::istream>> open_log_input(const std::string& path) {
  if (path == kStandardStream) {
    return std::make_unique<std::istream>(std::cin.rdbuf());
  }
  return open_log_file(path);
}

Result<std::unique_ptr<LogPlayer>> open_input_player(const std::string& path) {
  auto log = open_log_input(path);
  CAMRIG_TRY(log);
  return LogPlayer::open(std::move(*log), RerunScope::Cameras).map_error([&](const Error& error) {
    return of_log_input(path, error).value();
  });
}

Failure of_log_input(const std::string& path, const Error& error) {
  return fail(error.code, "{}: {}", source_name_of(path), error.message);
}

bool is_log_file(const std::string& path) {
  std::error_code absent;
  return path != kStandardStream && std::filesystem::is_regular_file(path, absent) &&
         open_player(path, RerunScope::World).has_value();
}

std::optional<LogSpan> peek_at_span(const std::string& path) {
  if (!is_log_file(path)) {
    return std::nullopt;
  }
  const auto player = open_player(path, RerunScope::World);
  return player ? (*player)->span().value_or(std::nullopt) : std::nullopt;
}

void LogProgressBar::show(Tick tick) {
  const Tick done = std::clamp(tick, span_.first, span_.last) - span_.first;
  bar_.show(static_cast<double>(done) /
            static_cast<double>(std::max<Tick>(span_.last - span_.first, 1)));
}

}  // namespace camrig
