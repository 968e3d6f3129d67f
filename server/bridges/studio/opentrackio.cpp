#include "bridges/studio/opentrackio.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <span>
#include <sstream>

#include <fmt/format.h>
#include <openssl/sha.h>

#include "base/version.h"
#include "camera/lens.h"
#include "wire/big_endian.h"

namespace camrig {
namespace {

// The specification asks for about 2 s. A receiver has no field of view until it has had them.
constexpr Seconds kStaticPeriod = 1;

// From the first 16 bytes, as RFC 4122 has it.
std::string uuid_text(std::span<unsigned char> bytes, unsigned version) {
  bytes[6] = static_cast<unsigned char>((bytes[6] & 0x0FU) | (version << 4U));
  bytes[8] = static_cast<unsigned char>((bytes[8] & 0x3FU) | 0x80U);
  const auto part = [&](std::size_t from, std::size_t count) {
    return fmt::format("{:02x}", fmt::join(bytes.subspan(from, count), ""));
  };
  return fmt::format("{}-{}-{}-{}-{}", part(0, 4), part(4, 2), part(6, 2), part(8, 2), part(10, 6));
}

// Version 5, in the name space for URLs.
std::string uuid_named(std::string_view url) {
  std::string named;
  append_big_endian(std::uint64_t{0x6BA7B8119DAD11D1}, named);
  append_big_endian(std::uint64_t{0x80B400C04FD430C8}, named);
  named += url;
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const unsigned char*>(named.data()), named.size(), digest.data());
  return uuid_text(digest, 5);
}

std::mt19937_64 freshly_seeded() {
  std::random_device device;
  std::seed_seq seed{device(), device(), device(), device()};
  return std::mt19937_64(seed);
}

std::string_view tracker_status(PoseStatus status) {
  switch (status) {
    case PoseStatus::Tracking:
      return "Tracking";
    case PoseStatus::Holding:
      return "Holding";
    case PoseStatus::TargetLost:
      break;
  }
  return "Target lost";
}

std::string rate_json(SampleRate rate) {
  return fmt::format(R"({{"num":{},"denom":{}}})", rate.samples, rate.seconds);
}

// Frames since midnight, numbered without drops. Empty at a rate that timecode does not have.
std::string timecode_json(const StudioSample& sample, Seconds room_epoch) {
  constexpr Seconds kDay = 86400;
  constexpr std::int64_t kFastestTimecode = 120;
  const SampleRate rate = sample.rate;
  const std::int64_t nominal = std::llround(rate.hertz());
  const bool is_ntsc = rate.seconds == 1001 && rate.samples == nominal * 1000;
  if (nominal > kFastestTimecode || (rate.seconds != 1 && !is_ntsc)) {
    return "";
  }
  const Seconds midnight = std::floor((room_epoch + sample.pose.time) / kDay) * kDay;
  // Only this is rounded, and it is the same all day, so no frame's number is skipped or repeated.
  const std::int64_t first = std::llround(std::floor((room_epoch - midnight) * rate.hertz()));
  const std::int64_t frame =
      std::max<std::int64_t>(first + static_cast<std::int64_t>(sample.index), 0);
  const std::int64_t second = frame / nominal;
  return fmt::format(
      R"(,"timecode":{{"hours":{},"minutes":{},"seconds":{},"frames":{},"frameRate":{}}})",
      second / 3600 % 24, second / 60 % 60, second % 60, frame % nominal, rate_json(rate));
}

std::string timing_json(const StudioSample& sample, std::uint64_t count, Seconds room_epoch) {
  constexpr std::int64_t kMillion = 1'000'000;
  const std::int64_t microseconds = std::llround((room_epoch + sample.pose.time) * kMillion);
  return fmt::format(R"({{"mode":"internal","sampleRate":{},"sequenceNumber":{},)"
                     R"("sampleTimestamp":{{"seconds":{},"nanoseconds":{}}}{}}})",
                     rate_json(sample.rate), static_cast<std::uint32_t>(count),
                     microseconds / kMillion, microseconds % kMillion * 1000,
                     timecode_json(sample, room_epoch));
}

std::string transform_json(const StudioTransform& transform) {
  return fmt::format(R"({{"id":"Camera","translation":{{"x":{:.6f},"y":{:.6f},"z":{:.6f}}},)"
                     R"("rotation":{{"pan":{:.6f},"tilt":{:.6f},"roll":{:.6f}}}}})",
                     transform.metres.x, transform.metres.y, transform.metres.z, transform.pan_left,
                     transform.tilt_up, transform.roll_clockwise);
}

// Its sums wrap at 256, where the usual Fletcher-16's wrap at 255.
std::uint16_t opentrackio_checksum(std::string_view header, std::string_view payload) {
  std::uint8_t first = 0;
  std::uint8_t second = 0;
  for (const std::string_view part : {header, payload}) {
    for (const char byte : part) {
      first += static_cast<std::uint8_t>(byte);
      second += first;
    }
  }
  return static_cast<std::uint16_t>((second * 256) + first);
}

std::string with_opentrackio_header(std::string_view payload, std::uint64_t count) {
  constexpr std::uint8_t kJsonEncoding = 1;
  constexpr std::size_t kLastSegment = 0x8000;
  std::string datagram = "OTrk";
  append_big_endian(std::uint8_t{0}, datagram);  // Reserved.
  append_big_endian(kJsonEncoding, datagram);
  append_big_endian(static_cast<std::uint16_t>((count % 0xFFFF) + 1), datagram);  // Never 0.
  append_big_endian(std::uint32_t{0}, datagram);  // The segment's offset.
  append_big_endian(static_cast<std::uint16_t>(kLastSegment | payload.size()), datagram);
  append_big_endian(opentrackio_checksum(datagram, payload), datagram);
  datagram += payload;
  return datagram;
}

}  // namespace

OpenTrackIoStream::OpenTrackIoStream(const StudioOutput& output,
                                     const OpenTrackIoSettings& settings)
    : settings_(settings), camera_(output.camera), random_(freshly_seeded()) {
  if (settings.source_id.empty()) {
    settings_.source_id = uuid_named(fmt::format("camrig:{}/{}", output.room, output.name));
  }
}

std::string OpenTrackIoStream::encode(const StudioSample& sample, const StudioTransform& transform,
                                      Seconds room_epoch) {
  const Pose& pose = sample.pose;
  std::string payload = fmt::format(
      R"({{"protocol":{{"name":"OpenTrackIO","version":[1,0,1]}},)"
      R"("sampleId":"urn:uuid:{}","sourceId":"urn:uuid:{}","sourceNumber":{},"timing":{},)"
      R"("tracker":{{"status":"{}"}},"transforms":[{}],"lens":{{"pinholeFocalLength":{:.9g}}},)"
      R"("custom":{{"cut":{}}})",
      next_sample_id(), settings_.source_id, settings_.source_number,
      timing_json(sample, count_, room_epoch), tracker_status(pose.status),
      transform_json(transform), settings_.sensor_mm.y / 2 / half_height(pose.fov_degrees),
      pose.cut);
  if (pose.time >= static_due_) {
    payload += static_json(sample.rate);
    static_due_ = std::floor(pose.time) + kStaticPeriod;
  }
  return with_opentrackio_header(payload + '}', count_++);
}

std::string OpenTrackIoStream::static_json(SampleRate rate) const {
  // A name has no control characters, so only its quotes and backslashes need escaping.
  std::ostringstream label;
  label << std::quoted(camera_);
  return fmt::format(
      R"(,"static":{{"camera":{{"make":"camrig","model":"virtual","label":{},)"
      R"("captureFrameRate":{},"activeSensorPhysicalDimensions":{{"width":{:g},"height":{:g}}}}},)"
      R"("lens":{{"make":"camrig","model":"pinhole"}},)"
      R"("tracker":{{"make":"camrig","firmwareVersion":"{}"}}}})",
      label.str(), rate_json(rate), settings_.sensor_mm.x, settings_.sensor_mm.y, version());
}

std::string OpenTrackIoStream::next_sample_id() {
  std::array<unsigned char, 16> bytes{};
  for (unsigned char& byte : bytes) {
    byte = static_cast<unsigned char>(random_());
  }
  return uuid_text(bytes, 4);
}

}  // namespace camrig
