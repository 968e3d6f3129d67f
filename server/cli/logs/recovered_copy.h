#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"

namespace camrig {

// A log can be larger than memory, and recovery searches it from end to end.
struct MappedLog {
  std::shared_ptr<void> memory;
  std::string_view bytes;
};

Result<MappedLog> map_log(const std::string& path);

// What can be recovered of a log, in a temporary file. That has no name in its folder, so nothing
// is left behind however the program ends.
class RecoveredCopy {
 public:
  // The error is `Unavailable` if a disk is at fault, and not the log.
  static Result<RecoveredCopy> of(const std::string& log);

  // It can be opened while this lasts, and read for as long as it is then open.
  [[nodiscard]] std::string path() const;

 private:
  std::shared_ptr<std::FILE> file_;
};

}  // namespace camrig
