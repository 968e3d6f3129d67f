#include "service/audiences/held_frames.h"

#include <algorithm>

#include "base/limits.h"
#include "camrig/v1/camrig.pb.h"
#include "wire/frame_parts.h"

namespace camrig {

std::size_t HeldFrames::add(const v1::Frame& frame) {
  if (count_ == slots_.size()) {
    slots_.emplace_back();
  }
  Held& slot = slots_[count_++];
  slot.tick = frame.tick();
  slot.poses = frame.poses_size();
  slot.encoded.assign(delivery_ == Delivery::Json ? Encoding::Json : Encoding::Binary, frame);
  const bool by_udp = delivery_ == Delivery::Datagrams;
  const std::size_t fit =
      (by_udp ? limits::kDatagramBytes : limits::kBatchBytes) / slot.encoded.bytes();
  if (by_udp && fit == 0) {
    slot.parts = to_datagrams(frame);
  }
  return std::max<std::size_t>(fit, 1);
}

void HeldFrames::drop_before(Tick tick) {
  const std::span<Held> frames = held();
  const auto kept = std::ranges::lower_bound(frames, tick, {}, &Held::tick);
  for (Held& dropped : std::span(frames.begin(), kept)) {
    if (!dropped.parts.empty() || dropped.encoded.bytes() > limits::kIdleBufferBytes) {
      // Assigning to it would keep its memory.
      std::ignore = std::exchange(dropped, {});
    }
  }
  count_ = frames.end() - kept;
  std::ranges::rotate(frames, kept);
}

void HeldFrames::pack(Tick first, Tick last, std::uint32_t stride, Parcel& parcel) {
  parcel.poses = 0;
  parcel.first.clear();
  run_.clear();
  std::size_t run_bytes = 0;
  const auto end_datagram = [&] {
    if (!run_.empty()) {
      EncodedFrame::join(run_, parcel.first.emplace_back());
    }
    run_.clear();
    run_bytes = 0;
  };
  for (const Held& frame : held()) {
    if (frame.tick < first || frame.tick > last || (frame.tick - first) % stride != 0) {
      continue;
    }
    parcel.poses += frame.poses;
    if (delivery_ == Delivery::Datagrams &&
        run_bytes + frame.encoded.bytes() > limits::kDatagramBytes) {
      end_datagram();
    }
    if (frame.parts.empty()) {
      run_.push_back(&frame.encoded);
      run_bytes += frame.encoded.bytes();
    } else {
      parcel.first.insert(parcel.first.end(), frame.parts.begin(), frame.parts.end());
    }
  }
  // A slow reader's link may still have the last one.
  if (parcel.last.use_count() != 1) {
    parcel.last = std::make_shared<std::string>();
  }
  if (run_.empty()) {
    parcel.last->clear();
  } else {
    EncodedFrame::join(run_, *parcel.last);
  }
}

}  // namespace camrig
