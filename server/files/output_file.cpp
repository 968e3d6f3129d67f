#include "files/output_file.h"

#include <random>
#include <system_error>

#include <unistd.h>

#include "files/text_file.h"

namespace camrig {

namespace fs = std::filesystem;

void OutputFile::Discard::operator()(std::FILE* file) const {
  static_cast<void>(std::fclose(file));
  std::error_code already_gone;
  fs::remove(path, already_gone);
}

Result<OutputFile> OutputFile::create(const std::string& path) {
  OutputFile output;
  if (path == kStandardStream) {
    return output;
  }
  output.name_ = source_name_of(path);
  // Resolved, so that a symbolic link is written through and not replaced.
  std::error_code error;
  output.destination_ = fs::weakly_canonical(path, error);
  if (error) {
    return output.cannot_write(error.message());
  }
  const fs::file_status old = fs::status(output.destination_, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    return output.cannot_write("it is not an ordinary file");
  }
  if (fs::exists(old) && access(output.destination_.c_str(), W_OK) != 0) {
    return output.cannot_write(system_reason());
  }
  const fs::path draft =
      output.destination_.parent_path() / fmt::format(".camrig-{:08x}.tmp", std::random_device()());
  std::FILE* const file = std::fopen(draft.c_str(), "wbx");
  if (file == nullptr) {
    return output.cannot_write(system_reason());
  }
  output.draft_ = {file, Discard{draft}};
  if (fs::exists(old)) {
    fs::permissions(draft, old.permissions(), error);
  }
  return output;
}

Result<> OutputFile::write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stream()) != text.size()) {
    return cannot_write(system_reason());
  }
  return {};
}

Result<> OutputFile::commit() {
  if (std::fflush(stream()) != 0) {
    return cannot_write(system_reason());
  }
  if (draft_ && (fsync(fileno(draft_.get())) != 0 ||
                 std::rename(draft_.get_deleter().path.c_str(), destination_.c_str()) != 0)) {
    return cannot_write(system_reason());
  }
  return {};
}

Failure OutputFile::cannot_write(std::string_view reason) const {
  return fail(ErrorCode::FailedPrecondition, "cannot write {}: {}", name_, reason);
}

}  // namespace camrig
