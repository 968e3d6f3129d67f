#include "replay/log_file.h"

#include <cerrno>
#include <cstdio>
#include <ctime>
#include <memory>
#include <system_error>

#include <fmt/chrono.h>

#include "base/text.h"

namespace camrig {
namespace {

Failure file_failure(std::string_view verb, const std::filesystem::path& path, int error) {
  return fail(ErrorCode::Unavailable, "cannot {} {}: {}", verb, quote(path.string()),
              std::generic_category().message(error));
}

bool is_safe_in_file_name(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
         (byte >= '0' && byte <= '9') || byte == '-';
}

mcap::Sink file_sink(std::FILE* opened, const std::filesystem::path& path) {
  const std::shared_ptr<std::FILE> file(opened, &std::fclose);
  return [file, path](std::string_view bytes) -> Result<> {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
        std::fflush(file.get()) != 0) {
      return file_failure("write", path, errno);
    }
    return {};
  };
}

}  // namespace

Result<> prepare_log_directory(const std::filesystem::path& directory) {
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  if (error) {
    return file_failure("record to", directory, error.value());
  }
  // Permission bits do not tell: they mean nothing to root, or on a read-only disk.
  const auto probe = create_log_file(directory, ".probe");
  if (!probe) {
    return fail(ErrorCode::Unavailable, "cannot record to {}: {}", quote(directory.string()),
                probe.error().message);
  }
  std::filesystem::remove(probe->path, error);
  return {};
}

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

Result<LogFile> create_log_file(const std::filesystem::path& directory, std::string_view stem) {
  for (int number = 1;; ++number) {
    const std::filesystem::path path =
        directory /
        (number == 1 ? fmt::format("{}.mcap", stem) : fmt::format("{}-{}.mcap", stem, number));
    if (std::FILE* file = std::fopen(path.c_str(), "wbx")) {
      return LogFile{.path = path, .sink = file_sink(file, path)};
    }
    if (errno != EEXIST) {
      return file_failure("create", path, errno);
    }
  }
}

}  // namespace camrig
