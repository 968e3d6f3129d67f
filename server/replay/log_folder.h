#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "replay/mcap/writer.h"

namespace camrig {

struct LogFile {
  std::filesystem::path path;
  mcap::Sink sink;  // Holds nothing back. The file closes when this is destroyed.
};

inline constexpr std::string_view kSavedSuffix = "-saved";

// Such as "main-20260314T120300Z": safe as a file name and as a shell word, whatever `room` holds.
std::string log_stem(std::string_view room, mcap::Nanos start_unix);

bool is_saved_log(std::string_view file_name);

// A log to be read, on a disk or in memory.
struct NamedLog {
  std::string name;
  std::function<Result<std::unique_ptr<std::istream>>()> open;  // From its start. It can seek.
};

// The files that are named as `log_stem` names them.
std::vector<NamedLog> logs_in(const std::filesystem::path& folder);
// Fails if a server is writing one of those.
Result<> check_nobody_records_to(const std::filesystem::path& folder);

// Where logs go on disk. One thread uses it and its files, which it must outlive.
class LogFolder {
 public:
  // Creates the folder if need be, and checks that a file can be made in it. To keep its logs
  // within `most_bytes`, it deletes the oldest: those that were saved on request last, and never
  // one that is being written, or that is not named as `log_stem` names them.
  static Result<std::shared_ptr<LogFolder>> open(const std::filesystem::path& path,
                                                 std::optional<std::uint64_t> most_bytes = {});

  // A new file `stem`.mcap, or if that exists `stem`-2.mcap and so on.
  Result<LogFile> create(std::string_view stem);

 private:
  Result<> make_room(std::uint64_t bytes);

  std::filesystem::path path_;
  std::optional<std::uint64_t> most_bytes_;
  std::optional<std::uint64_t> used_bytes_;  // As last counted, and what has been written since.
};

}  // namespace camrig
