#pragma once

#include <iosfwd>
#include <memory>
#include <optional>
#include <string>

#include "cli/progress_bar.h"
#include "replay/log_player.h"

// Opening a log. A subcommand that reads it once through can take it from standard input.
namespace camrig {

// As `open_log_file`, but "-" is standard input.
Result<std::unique_ptr<std::istream>> open_log_input(const std::string& path);

// The errors of these two name the source. Only the second takes "-".
Result<std::unique_ptr<LogPlayer>> open_player(const std::string& path, RerunScope scope);
Result<std::unique_ptr<LogPlayer>> open_input_player(const std::string& path);

// The error, with the name of the log's source before its message.
[[nodiscard]] Failure of_log_input(const std::string& path, const Error& error);

// By its header. A pipe is left unread, and is not one.
bool is_log_file(const std::string& path);

// Quick, from the log's index. Nothing for a pipe, or if it cannot be told: reading will say why.
std::optional<LogSpan> peek_at_span(const std::string& path);

// Shows how far through `span` a reading is, until it is destroyed. Without one it shows nothing.
class LogProgressBar {
 public:
  explicit LogProgressBar(const std::optional<LogSpan>& span)
      : span_(span.value_or(LogSpan())), bar_(span_.last > span_.first) {}
  LogProgressBar(const LogProgressBar&) = delete;
  LogProgressBar& operator=(const LogProgressBar&) = delete;
  ~LogProgressBar() { bar_.wipe(); }

  void show(Tick tick);

 private:
  LogSpan span_;
  ProgressBar bar_;
};

}  // namespace camrig
