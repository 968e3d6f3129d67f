#pragma once

#include <limits>
#include <span>
#include <vector>

#include "service/audiences/broadcast.h"
#include "service/audiences/datagram_queue.h"
#include "service/audiences/held_frames.h"
#include "service/session.h"
#include "wire/frame_draft.h"

namespace camrig {

// Memory that a room's audiences use in turn, so that a steady tick allocates none.
struct FrameWorkshop {
  FrameDraft draft;
  std::vector<Parcel> parcels;       // Those of one audience in one tick.
  std::vector<Tick> parcels_firsts;  // The first tick of each that is in use.
  DatagramQueue datagrams;           // Of those parcels.
};

// The subscribers who want the same thing, and when each is sent it. Each has a phase of its own,
// so that an equal share of them is due in every tick.
//
// A tick is `begin`, then `serve` or `pass_over` for each seat, then `end`. Datagrams may
// wait in the workshop until then.
class Audience {
 public:
  struct Seat {
    const Session* session = nullptr;
    Link* link = nullptr;  // The session's. A frame for it so reads nothing of the session.
    std::uint32_t phase = 0;
    Tick next = kAtOnce;  // Of the first frame that it has not been sent.
  };

  Audience(Subscription subscription, std::uint32_t first_phase)
      : subscription_(std::move(subscription)), next_phase_(first_phase) {}

  [[nodiscard]] const Subscription& subscription() const { return subscription_; }
  [[nodiscard]] std::span<Seat> seats() { return seats_; }
  // It takes the last seat.
  void add(const Session& session) { seats_.push_back({&session, &session.link, next_phase_++}); }
  // Whoever has the last seat moves to this one.
  void remove(std::size_t seat);

  void begin(Tick tick, FrameWorkshop& workshop);
  // Whether this tick's frame is among those that the seat gets.
  [[nodiscard]] bool takes_frame(const Seat& seat) const {
    return subscription_.pacing.stride == 1 ||
           (tick_ + seat.phase) % subscription_.pacing.stride == 0;
  }
  // Adds the frame to its batch if so, and sends that if it is due. Returns the work done, as a
  // count of poses, targets and datagrams.
  std::size_t serve(Seat& seat, const Broadcast& round, FrameWorkshop& workshop);
  // In place of `serve`, for one that takes the frame: it loses that, and is sent its batch so far.
  void pass_over(Seat& seat, const Broadcast& round, FrameWorkshop& workshop);
  void end(const Broadcast& round, FrameWorkshop& workshop);

 private:
  // A newcomer need not wait for a batch to fill.
  static constexpr Tick kAtOnce = std::numeric_limits<Tick>::max();

  std::size_t encode(const Broadcast& round, FrameWorkshop& workshop);
  [[nodiscard]] std::size_t send(const Parcel& parcel, const Seat& seat, const Broadcast& round,
                                 DatagramQueue& datagrams) const;
  std::size_t send_if_due(Seat& seat, const Broadcast& round, FrameWorkshop& workshop);
  [[nodiscard]] Tick first_unsent(const Seat& seat) const;
  [[nodiscard]] bool is_due(const Seat& seat, Tick first) const;
  const Parcel& parcel_from(Tick first, FrameWorkshop& workshop);

  Subscription subscription_;
  std::vector<Seat> seats_;
  std::uint32_t next_phase_;
  Tick tick_ = 0;
  bool is_encoded_ = false;
  // Frames in a message. Fewer than were asked for, if a batch would otherwise take two packets.
  std::size_t batch_ = subscription_.pacing.batch;
  HeldFrames frames_{subscription_.delivery};
};

}  // namespace camrig
