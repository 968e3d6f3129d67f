#include "math/archive.h"

#include <bit>
#include <cmath>

namespace camrig {

// Seven bits a byte, the lowest first. The top bit says that more follow.
void Archive::keep_one(std::uint64_t& number) {
  constexpr std::uint64_t kMore = 0x80;
  if (!loading_) {
    std::uint64_t rest = number;
    for (; rest >= kMore; rest >>= 7U) {
      written_ += static_cast<char>(rest | kMore);
    }
    written_ += static_cast<char>(rest);
    return;
  }
  number = 0;
  for (unsigned shift = 0; sound_ && shift < 64 && !unread_.empty(); shift += 7) {
    const std::uint64_t byte = static_cast<unsigned char>(unread_.front());
    unread_.remove_prefix(1);
    number |= (byte & (kMore - 1)) << shift;
    if (byte < kMore) {
      return;
    }
  }
  number = 0;
  sound_ = false;
}

void Archive::keep_one(double& number) {
  static_assert(std::endian::native == std::endian::little);
  using Bytes = std::array<char, sizeof number>;
  if (!loading_) {
    written_.append(std::bit_cast<Bytes>(number).data(), sizeof number);
    return;
  }
  Bytes bytes{};
  const std::size_t found = unread_.copy(bytes.data(), bytes.size());
  unread_.remove_prefix(found);
  number = std::bit_cast<double>(bytes);
  require(found == bytes.size() && !std::isnan(number));
}

void Archive::keep_one(Vec2& vector) {
  keep(vector.x, vector.y);
}

void Archive::keep_one(Vec3& vector) {
  keep(vector.x, vector.y, vector.z);
}

void Archive::keep_one(Quat& rotation) {
  keep(rotation.x, rotation.y, rotation.z, rotation.w);
}

void Archive::keep_one(std::string& text) {
  const std::size_t size = keep_count(text.size());
  if (!loading_) {
    written_ += text;
    return;
  }
  text = unread_.substr(0, size);
  unread_.remove_prefix(text.size());
  require(text.size() == size);
}

std::size_t Archive::keep_count(std::size_t count) {
  keep_one(count);
  return count;
}

}  // namespace camrig
