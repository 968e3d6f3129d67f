#include "cli/logs/log_input.h"

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "files/text_file.h"

namespace camrig {
namespace {

Result<std::unique_ptr<LogPlayer>> player_of(Result<std::unique_ptr<std::istream>> log,
                                             const std::string& path, RerunScope scope) {
  CAMRIG_TRY(log);
  return LogPlayer::open(std::move(*log), scope).map_error([&](const Error& error) {
    return of_log_input(path, error).value();
  });
}

}  // namespace

Result<std::unique_ptr<std::istream>> open_log_input(const std::string& path) {
  if (path == kStandardStream) {
    return std::make_unique<std::istream>(std::cin.rdbuf());
  }
  return open_log_file(path);
}

Result<std::unique_ptr<LogPlayer>> open_player(const std::string& path, RerunScope scope) {
  return player_of(open_log_file(path), path, scope);
}

Result<std::unique_ptr<LogPlayer>> open_input_player(const std::string& path) {
  return player_of(open_log_input(path), path, RerunScope::Cameras);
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
