#pragma once

#include <cstdint>
#include <random>
#include <string>

#include "bridges/studio/sample.h"

namespace camrig {

// One source's samples in OpenTrackIO 1.0, as JSON behind the UDP header. Names are short enough
// that the longest sample fits an Ethernet frame, so none is segmented.
class OpenTrackIoStream {
 public:
  OpenTrackIoStream(const StudioOutput& output, const OpenTrackIoSettings& settings);

  // The next datagram. `room_epoch` is when room time was 0, in seconds since 1970.
  std::string encode(const StudioSample& sample, const StudioTransform& transform,
                     Seconds room_epoch);

 private:
  [[nodiscard]] std::string static_json(SampleRate rate) const;
  std::string next_sample_id();

  OpenTrackIoSettings settings_;
  std::string camera_;
  std::mt19937_64 random_;
  std::uint64_t count_ = 0;  // Of the samples so far.
  Seconds static_due_ = 0;
};

}  // namespace camrig
