#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"

namespace camrig {

// A file that appears whole or not at all. Until `commit`, the text goes to a draft beside it, and
// whatever was at the path stays as it was. The path "-" is standard output.
class OutputFile {
 public:
  static Result<OutputFile> create(const std::string& path);

  Result<> write(std::string_view text);
  Result<> commit();

 private:
  // Closes the draft, and removes it unless it has been renamed.
  struct Discard {
    void operator()(std::FILE* file) const;
    std::filesystem::path path;
  };

  OutputFile() = default;

  [[nodiscard]] std::FILE* stream() const { return draft_ ? draft_.get() : stdout; }
  [[nodiscard]] Failure cannot_write(std::string_view reason) const;

  std::string name_ = "standard output";
  std::filesystem::path destination_;
  std::unique_ptr<std::FILE, Discard> draft_;
};

}  // namespace camrig
