#include "replay/mcap/file_bytes.h"

#include <algorithm>
#include <istream>

namespace camrig::mcap {

std::uint64_t size_of(std::istream& file) {
  file.clear();
  return std::max<std::streamoff>(file.seekg(0, std::ios::end).tellg(), 0);
}

std::string bytes_at(std::istream& file, std::uint64_t offset, std::size_t count) {
  std::string bytes(count, '\0');
  file.clear();
  file.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes));
  bytes.resize(file.gcount());
  return bytes;
}

}  // namespace camrig::mcap
