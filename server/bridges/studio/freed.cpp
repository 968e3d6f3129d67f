#include "bridges/studio/freed.h"

#include <algorithm>
#include <cmath>

#include "camera/lens.h"
#include "wire/big_endian.h"

namespace camrig {
namespace {

constexpr double kCountsPerDegree = 32768;
constexpr double kCountsPerMetre = 64 * 1000;
constexpr double kSignedFieldReach = 0x800000;

void append_24_bits(std::uint32_t bits, std::string& bytes) {
  append_big_endian(static_cast<std::uint8_t>(bits >> 16U), bytes);
  append_big_endian(static_cast<std::uint16_t>(bits), bytes);
}

// In two's complement. Returns whether it had to be clamped.
bool append_freed_field(std::string& bytes, double counts, double least = -kSignedFieldReach,
                        double most = kSignedFieldReach - 1) {
  const double whole = std::round(counts);
  append_24_bits(static_cast<std::uint32_t>(std::lround(std::clamp(whole, least, most))), bytes);
  return whole < least || whole > most;
}

// In proportion to focal length, so that a lens table needs only the two ends.
double zoom_counts(Degrees fov, const FreedSettings& settings) {
  const double wide = 1 / half_height(settings.wide_fov);
  const double tight = 1 / half_height(settings.tight_fov);
  return std::lerp(static_cast<double>(settings.wide_count),
                   static_cast<double>(settings.tight_count),
                   ((1 / half_height(fov)) - wide) / (tight - wide));
}

char freed_checksum(std::string_view bytes) {
  unsigned remainder = 0x40;
  for (const char byte : bytes) {
    remainder -= static_cast<unsigned char>(byte);
  }
  return static_cast<char>(remainder);
}

}  // namespace

FreedMessage encode_freed(const StudioTransform& transform, Degrees fov,
                          const FreedSettings& settings) {
  FreedMessage message;
  std::string& bytes = message.bytes;
  append_big_endian(std::uint8_t{0xD1}, bytes);
  append_big_endian(static_cast<std::uint8_t>(settings.camera_id), bytes);
  // FreeD pans to the right.
  for (const Degrees angle : {-transform.pan_left, transform.tilt_up, transform.roll_clockwise}) {
    append_freed_field(bytes, angle * kCountsPerDegree);
  }
  for (int axis = 0; axis < 3; ++axis) {
    message.position_clamped |= append_freed_field(bytes, transform.metres[axis] * kCountsPerMetre);
  }
  const auto [least, most] = std::minmax(settings.wide_count, settings.tight_count);
  message.zoom_clamped = append_freed_field(bytes, zoom_counts(fov, settings), least, most);
  append_24_bits(settings.focus, bytes);
  append_big_endian(std::uint16_t{0}, bytes);  // Spare.
  bytes.push_back(freed_checksum(bytes));
  return message;
}

}  // namespace camrig
