#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace camrig {

template <std::unsigned_integral T>
void append_big_endian(T number, std::string& bytes) {
  for (std::size_t shift = 8 * sizeof(T); shift > 0; shift -= 8) {
    bytes += static_cast<char>(number >> (shift - 8));
  }
}

// From the start of `bytes`, which must be long enough.
template <std::unsigned_integral T>
T read_big_endian(std::string_view bytes) {
  T number = 0;
  for (const char byte : bytes.substr(0, sizeof(T))) {
    number = static_cast<T>(number << 8U) | static_cast<unsigned char>(byte);
  }
  return number;
}

}  // namespace camrig
