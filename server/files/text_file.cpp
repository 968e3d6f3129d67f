#include "files/text_file.h"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include "base/limits.h"
#include "base/text.h"

namespace camrig {
namespace {

constexpr std::size_t kPathBytesShown = 1024;

Failure text_too_large(const std::string& path, std::size_t most_bytes) {
  return fail(ErrorCode::ResourceExhausted, "{} is larger than the limit of {} MiB",
              source_name_of(path), most_bytes / limits::kMiB);
}

Result<std::string> read_stream(std::FILE* stream, const std::string& path,
                                std::size_t expected_bytes, std::size_t most_bytes) {
  std::string text;
  text.reserve(expected_bytes);
  std::string block(64 * limits::kKiB, '\0');
  while (std::feof(stream) == 0) {
    const std::size_t count = std::fread(block.data(), 1, block.size(), stream);
    if (std::ferror(stream) != 0) {
      return invalid("cannot read {}: {}", source_name_of(path), system_reason());
    }
    if (text.size() + count > most_bytes) {
      return text_too_large(path, most_bytes);
    }
    text.append(block, 0, count);
  }
  return text;
}

}  // namespace

Result<std::string> read_text(const std::string& path, std::size_t most_bytes) {
  if (path == kStandardStream) {
    return read_stream(stdin, path, 0, most_bytes);
  }
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  if (!file) {
    return fail(ErrorCode::NotFound, "cannot read {}: {}", source_name_of(path), system_reason());
  }
  std::error_code unsized;  // A pipe has no size.
  const std::uintmax_t size = std::filesystem::file_size(path, unsized);
  if (!unsized && size > most_bytes) {
    return text_too_large(path, most_bytes);
  }
  return read_stream(file.get(), path, unsized ? 0 : size, most_bytes);
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

std::string source_name_of(const std::string& path) {
  return path == kStandardStream ? "standard input" : printable(path, kPathBytesShown);
}

Failure at_line(std::string_view source_name, std::size_t line, Error error) {
  error.message = fmt::format("{}:{}: {}", source_name, line, error.message);
  return Failure(std::move(error));
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string system_reason() {
  return std::generic_category().message(errno);
}

}  // namespace camrig
