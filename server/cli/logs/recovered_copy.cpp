#include "cli/logs/recovered_copy.h"

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include <sys/mman.h>
#include <unistd.h>

#include "base/text.h"
#include "replay/log_reader.h"
#include "replay/recover.h"

namespace camrig {

Result<MappedLog> map_log(const std::string& path) {
  CAMRIG_TRY(open_log_file(path));
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(path, error);
  if (error || size == 0) {
    return invalid("{}: nothing can be recovered: {}", printable(path),
                   error ? "it is not a regular file" : "it is empty");
  }
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             &std::fclose);
  void* const start =
      file ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(file.get()), 0) : MAP_FAILED;
  if (start == MAP_FAILED) {
    return fail(ErrorCode::Unavailable, "cannot read {}: {}", quote(path),
                std::generic_category().message(errno));
  }
  return MappedLog{{start, [size](void* mapped) { munmap(mapped, size); }},
                   {static_cast<const char*>(start), size}};
}

Result<RecoveredCopy> RecoveredCopy::of(const std::string& log) {
  const Result<MappedLog> mapped = map_log(log);
  CAMRIG_TRY(mapped);
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::temp_directory_path(error);
  const auto failure = [&] {
    return fail(ErrorCode::Unavailable, "cannot write a recovered copy in the temporary folder: {}",
                error ? error.message() : std::generic_category().message(errno));
  };
  std::string name = (folder / "camrig-XXXXXX").string();
  const int descriptor = error ? -1 : mkstemp(name.data());
  std::FILE* const file = descriptor < 0 ? nullptr : fdopen(descriptor, "wb");
  if (file == nullptr) {
    return failure();
  }
  unlink(name.c_str());
  RecoveredCopy copy;
  copy.file_.reset(file, &std::fclose);
  CAMRIG_TRY(recover_log(mapped->bytes, [&](std::string_view bytes) {
    return std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() ? Result<>()
                                                                            : failure();
  }));
  if (std::fflush(file) != 0) {
    return failure();
  }
  return copy;
}

std::string RecoveredCopy::path() const {
  return fmt::format("/proc/self/fd/{}", fileno(file_.get()));
}

}  // namespace camrig
