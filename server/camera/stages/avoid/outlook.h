#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "math/state_hash.h"

namespace camrig {

// How much of the boom will be free over the next second. Its samples are renewed in turn, at a
// fixed rate, so a step pays for one or so: 60 sweeps a second at any tick rate.
class Outlook {
 public:
  static constexpr Seconds kLongest = 1.2;

  // `share_at(ahead)` gives the free share of the boom, that far past `now`.
  template <typename ShareAt>
  void step(Seconds now, Seconds dt, Seconds reach, bool restart, const ShareAt& share_at) {
    wait_ = restart ? kSampleSeconds * (0.3 - kSamples) : wait_ - dt;
    for (std::size_t count = 0; wait_ < 0; ++count, wait_ += kSampleSeconds) {
      next_ = (next_ + 1) % kSamples;
      if (count < kSamples) {
        const Seconds ahead = std::min(reach, kLongest) * static_cast<double>(next_ + 1) / kSamples;
        samples_[next_] = {now + ahead, share_at(ahead)};
      }
    }
  }

  // The longest boom that can, shortening by `rate` a second, meet every sample `lead` early.
  [[nodiscard]] double share(Seconds now, double rate, Seconds lead) const {
    double least = 1;
    for (const Sample& sample : samples_) {
      least = std::min(least, sample.share + (rate * std::max(sample.time - now - lead, 0.0)));
    }
    return least;
  }

  void keep(Archive& archive) {
    archive.keep(samples_, next_, wait_);
    archive.require(wait_ >= 0);
  }

 private:
  static constexpr std::size_t kSamples = 8;
  static constexpr Seconds kSampleSeconds = 1.0 / 60;

  struct Sample {
    Seconds time = 0;
    double share = 1;

    void keep(Archive& archive) { archive.keep(time, share); }
  };

  std::array<Sample, kSamples> samples_{};
  std::size_t next_ = 0;
  Seconds wait_ = 0;
};

}  // namespace camrig
