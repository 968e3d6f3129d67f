#include "client/inbox.h"

#include <iterator>
#include <utility>

#include "base/limits.h"
#include "camrig/v1/camrig.pb.h"

namespace camrig::client {

Inbox::Inbox() = default;

Inbox::~Inbox() = default;

void Inbox::add_frame(v1::Frame frame) {
  if (frame.tick() > newest_tick_) {
    newest_tick_ = frame.tick();
    newest_parts_.clear();
  }
  if (frame.tick() < newest_tick_ || newest_parts_.size() == limits::kClientPartsPerFrame ||
      !newest_parts_.insert(frame.part()).second) {
    return;
  }
  frame_bytes_ += frame.ByteSizeLong();
  frames_.push_back(std::move(frame));
  while (frame_bytes_ > limits::kClientFrameQueueBytes && frames_.size() > 1) {
    frame_bytes_ -= frames_.front().ByteSizeLong();
    frames_.pop_front();
  }
}

void Inbox::add_refusal(Error refusal) {
  if (refusals_.size() < limits::kClientRefusalQueue) {
    refusals_.push_back(std::move(refusal));
  } else {
    ++refusals_dropped_;
  }
}

void Inbox::set_stream(StreamState stream) {
  stream_ = std::move(stream);
}

bool Inbox::empty() const {
  return frames_.empty() && refusals_.empty() && !stream_;
}

Arrivals Inbox::take() {
  Arrivals arrivals{.refusals = std::exchange(refusals_, {}),
                    .refusals_dropped = std::exchange(refusals_dropped_, 0),
                    .stream = std::exchange(stream_, std::nullopt)};
  arrivals.frames.assign(std::make_move_iterator(frames_.begin()),
                         std::make_move_iterator(frames_.end()));
  frames_.clear();
  frame_bytes_ = 0;
  return arrivals;
}

}  // namespace camrig::client
