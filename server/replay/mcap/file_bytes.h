#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>

// These move `file`, which must be able to seek.
namespace camrig::mcap {

std::uint64_t size_of(std::istream& file);

// Fewer than `count`, at the end of the file.
std::string bytes_at(std::istream& file, std::uint64_t offset, std::size_t count);

}  // namespace camrig::mcap
