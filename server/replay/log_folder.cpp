#include "replay/log_folder.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <ctime>
#include <system_error>
#include <vector>

#include <fmt/chrono.h>
#include <fnmatch.h>
#include <spdlog/spdlog.h>
#include <sys/file.h>

#include "base/text.h"
#include "replay/log_reader.h"

namespace camrig {
namespace {

namespace fs = std::filesystem;

Failure file_failure(std::string_view verb, const fs::path& path, int error) {
  return fail(ErrorCode::Unavailable, "cannot {} {}: {}", verb, quote(path.string()),
              std::generic_category().message(error));
}

bool is_safe_in_file_name(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
         (byte >= '0' && byte <= '9') || byte == '-';
}

// A lock marks a log that is being written, by this server or by another. Null if the file cannot
// be opened, with `errno` set.
std::shared_ptr<std::FILE> open_and_lock(const fs::path& path, const char* mode, bool& locked) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  locked = file != nullptr && flock(fileno(file), LOCK_EX | LOCK_NB) == 0;
  return file != nullptr ? std::shared_ptr<std::FILE>(file, &std::fclose) : nullptr;
}

struct StoredLog {
  bool saved = false;
  fs::file_time_type written;
  fs::path path;
  std::uint64_t bytes = 0;

  auto operator<=>(const StoredLog&) const = default;
};

// The first to be deleted come first.
std::vector<StoredLog> stored_logs(const fs::path& folder) {
  const std::string pattern =
      fmt::format("*-+([0-9])T+([0-9])Z?({})?(-+([0-9])).mcap", kSavedSuffix);
  std::vector<StoredLog> logs;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    const std::uint64_t bytes = entry->file_size(error);
    if (!error && fnmatch(pattern.c_str(), name.c_str(), FNM_EXTMATCH) == 0) {
      logs.push_back({is_saved_log(name), entry->last_write_time(error), entry->path(), bytes});
    }
  }
  std::ranges::sort(logs);
  return logs;
}

}  // namespace

std::string log_stem(std::string_view room, mcap::Nanos start_unix) {
  std::string name;
  for (const char byte : room) {
    const bool reads_as_a_flag = name.empty() && byte == '-';
    if (is_safe_in_file_name(byte) && !reads_as_a_flag) {
      name += byte;
    } else if (!name.ends_with('_')) {
      name += '_';
    }
  }
  const auto seconds = static_cast<std::time_t>(start_unix / mcap::kNanosPerSecond);
  return fmt::format("{}-{:%Y%m%dT%H%M%S}Z", name, fmt::gmtime(seconds));
}

bool is_saved_log(std::string_view file_name) {
  return file_name.find(kSavedSuffix, file_name.rfind('Z')) != std::string_view::npos;
}

std::vector<NamedLog> logs_in(const fs::path& folder) {
  std::vector<NamedLog> logs;
  for (const StoredLog& log : stored_logs(folder)) {
    logs.push_back({log.path.filename(), std::bind_front(open_log_file, log.path)});
  }
  return logs;
}

Result<> check_nobody_records_to(const fs::path& folder) {
  for (const StoredLog& log : stored_logs(folder)) {
    if (bool idle = false; open_and_lock(log.path, "rb", idle) && !idle) {
      return fail(ErrorCode::FailedPrecondition, "another server is still writing {}",
                  quote(log.path.string()));
    }
  }
  return {};
}

Result<std::shared_ptr<LogFolder>> LogFolder::open(const fs::path& path,
                                                   std::optional<std::uint64_t> most_bytes) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) {
    return file_failure("record to", path, error.value());
  }
  auto folder = std::make_shared<LogFolder>();
  folder->path_ = path;
  folder->most_bytes_ = most_bytes;
  // Permission bits do not tell: they mean nothing to root, or on a read-only disk.
  const Result<LogFile> probe = folder->create(".probe");
  if (!probe) {
    return fail(ErrorCode::Unavailable, "cannot record to {}: {}", quote(path.string()),
                probe.error().message);
  }
  fs::remove(probe->path, error);
  return folder;
}

Result<LogFile> LogFolder::create(std::string_view stem) {
  used_bytes_.reset();
  for (int number = 1;; ++number) {
    const fs::path path = path_ / (number == 1 ? fmt::format("{}.mcap", stem)
                                               : fmt::format("{}-{}.mcap", stem, number));
    bool locked = false;
    if (const auto file = open_and_lock(path, "wbx", locked)) {
      const auto write = [this, file, path](std::string_view bytes) -> Result<> {
        CAMRIG_TRY(make_room(bytes.size()));
        if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
            std::fflush(file.get()) != 0) {
          return file_failure("write", path, errno);
        }
        return {};
      };
      return LogFile{path, write};
    }
    if (errno != EEXIST) {
      return file_failure("create", path, errno);
    }
  }
}

Result<> LogFolder::make_room(std::uint64_t bytes) {
  if (!most_bytes_) {
    return {};
  }
  if (used_bytes_ && *used_bytes_ + bytes <= *most_bytes_) {
    *used_bytes_ += bytes;
    return {};
  }
  const std::vector<StoredLog> logs = stored_logs(path_);
  std::uint64_t used = bytes;
  for (const StoredLog& log : logs) {
    used += log.bytes;
  }
  for (auto log = logs.begin(); log != logs.end() && used > *most_bytes_; ++log) {
    bool idle = false;
    std::error_code error;
    if (open_and_lock(log->path, "rb", idle) && idle && fs::remove(log->path, error)) {
      used -= log->bytes;
      spdlog::info("deleted {} to stay within the limit on disk use", quote(log->path.string()));
    }
  }
  used_bytes_ = used;
  if (used > *most_bytes_) {
    return fail(ErrorCode::ResourceExhausted,
                "the logs that are being written have filled the limit of {} bytes on disk",
                *most_bytes_);
  }
  return {};
}

}  // namespace camrig
