#pragma once

#include <optional>
#include <string>

#include "base/result.h"
#include "files/exports/cut_table.h"

namespace camrig::v1 {
class Frame;
}

namespace camrig {

// What `watch` prints: a pose table or a cut table, perhaps with the playhead's columns added.
class WatchTable {
 public:
  WatchTable(bool cuts, bool playhead)
      : cuts_(cuts ? std::optional(CutTable()) : std::nullopt), playhead_(playhead) {}

  [[nodiscard]] std::string header() const;
  Result<> append_rows(std::string& rows, const v1::Frame& frame);

 private:
  std::optional<CutTable> cuts_;
  bool playhead_;
};

}  // namespace camrig
