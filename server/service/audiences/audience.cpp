#include "service/audiences/audience.h"

#include <algorithm>

#include "camrig/v1/camrig.pb.h"

namespace camrig {
namespace {

void fill_frame(const ShowView& show, Tick tick, const Subscription& subscription,
                FrameDraft& draft) {
  draft.begin(tick);
  const auto add = [&](const std::string& name, const Pose& pose) {
    v1::Pose& out = draft.add(name, pose, subscription.frame);
    if (subscription.targets &&
        draft.frame().poses().size() * show.things_to_see() <= limits::kTargetsPerFrame &&
        !show.write_sights(subscription.frame, out)) {
      draft.remove_last();
    }
  };
  if (subscription.all) {
    show.visit_poses(std::cref(add));
  }
  for (const std::string& name : subscription.cameras) {
    if (const Pose* pose = show.pose_of(name)) {
      add(name, *pose);
    }
  }
}

// Returns the number sent.
std::size_t send_as_datagrams(const Parcel& parcel, const Session& session, const Broadcast& round,
                              DatagramQueue& datagrams) {
  const std::optional<UdpPath>& path = session.udp.path();
  if (!path) {
    return 0;
  }
  round.metrics.poses_sent += parcel.poses;
  for (const std::string& datagram : parcel.first) {
    datagrams.add(*path, datagram, round.udp);
  }
  if (parcel.last->empty()) {
    return parcel.first.size();
  }
  datagrams.add(*path, *parcel.last, round.udp);
  return parcel.first.size() + 1;
}

void send_on_link(const Parcel& parcel, Link& link, Metrics& metrics) {
  link.send_frame(parcel.last);
  // A frame that was dropped was counted as sent then, so the one in its place is not.
  (link.take_dropped_frame() ? metrics.poses_skipped : metrics.poses_sent) += parcel.poses;
}

}  // namespace

void Audience::remove(std::size_t seat) {
  seats_[seat] = seats_.back();
  seats_.pop_back();
}

void Audience::begin(Tick tick, FrameWorkshop& workshop) {
  workshop.parcels_firsts.clear();
  is_encoded_ = false;
  // On a relay, the origin may have started over.
  if (std::exchange(tick_, tick) >= tick) {
    frames_.drop_before(kAtOnce);
    for (Seat& seat : seats_) {
      seat.next = kAtOnce;
    }
  }
}

std::size_t Audience::serve(Seat& seat, const Broadcast& round, FrameWorkshop& workshop) {
  if (!takes_frame(seat)) {
    return 0;
  }
  const std::size_t work = std::exchange(is_encoded_, true) ? 0 : encode(round, workshop);
  return work + send_if_due(seat, round, workshop);
}

std::size_t Audience::encode(const Broadcast& round, FrameWorkshop& workshop) {
  const auto is_busy = [](const Seat& seat) { return seat.link->is_busy(); };
  if (round.next_is_due && subscription_.delivery != Delivery::Datagrams &&
      std::ranges::all_of(seats_, is_busy)) {
    const auto takers =
        std::ranges::count_if(seats_, std::bind_front(&Audience::takes_frame, this));
    round.metrics.poses_skipped += takers * subscription_.poses_in(round.show);
    return 0;
  }
  fill_frame(subscription_.view_of(round.show), tick_, subscription_, workshop.draft);
  const v1::Frame& frame = workshop.draft.frame();
  if (!frame.poses().empty()) {
    batch_ = std::min<std::size_t>(subscription_.pacing.batch, frames_.add(frame));
  }
  std::size_t work = 0;
  for (const v1::Pose& pose : frame.poses()) {
    work += 1 + static_cast<std::size_t>(pose.targets_size() + pose.obstacles_size());
  }
  return work;
}

// After a gap in the ticks, frames that have waited longer than a batch may are given up.
Tick Audience::first_unsent(const Seat& seat) const {
  const auto [stride, batch] = subscription_.pacing;
  const Tick longest_wait = Tick{stride} * (batch - 1);
  return seat.next >= tick_ ? tick_ : tick_ - std::min(tick_ - seat.next, longest_wait);
}

bool Audience::is_due(const Seat& seat, Tick first) const {
  const Tick stride = subscription_.pacing.stride;
  const Tick period = stride * batch_;
  return seat.next == kAtOnce || tick_ - first + stride >= period ||
         (tick_ + seat.phase) % period == 0;
}

const Parcel& Audience::parcel_from(Tick first, FrameWorkshop& workshop) {
  std::vector<Tick>& firsts = workshop.parcels_firsts;
  const std::size_t index = std::ranges::find(firsts, first) - firsts.begin();
  if (index == firsts.size()) {
    firsts.push_back(first);
    workshop.parcels.resize(std::max(workshop.parcels.size(), firsts.size()));
    frames_.pack(first, tick_, subscription_.pacing.stride, workshop.parcels[index]);
  }
  return workshop.parcels[index];
}

std::size_t Audience::send_if_due(Seat& seat, const Broadcast& round, FrameWorkshop& workshop) {
  const Tick first = first_unsent(seat);
  if (!is_due(seat, first)) {
    return 0;
  }
  seat.next = tick_ + subscription_.pacing.stride;
  return send(parcel_from(first, workshop), seat, round, workshop.datagrams);
}

std::size_t Audience::send(const Parcel& parcel, const Seat& seat, const Broadcast& round,
                           DatagramQueue& datagrams) const {
  if (parcel.poses == 0) {
    return 0;
  }
  if (subscription_.delivery == Delivery::Datagrams) {
    return send_as_datagrams(parcel, *seat.session, round, datagrams);
  }
  send_on_link(parcel, *seat.link, round.metrics);
  return 0;
}

void Audience::pass_over(Seat& seat, const Broadcast& round, FrameWorkshop& workshop) {
  const std::uint32_t stride = subscription_.pacing.stride;
  if (const Tick first = first_unsent(seat); first < tick_) {
    Parcel waiting;
    frames_.pack(first, tick_ - 1, stride, waiting);
    std::ignore = send(waiting, seat, round, workshop.datagrams);
    workshop.datagrams.flush(round.udp);
  }
  round.metrics.poses_skipped += subscription_.poses_in(round.show);
  seat.next = tick_ + stride;
}

void Audience::end(const Broadcast& round, FrameWorkshop& workshop) {
  workshop.datagrams.flush(round.udp);
  frames_.drop_before(
      subscription_.pacing.batch == 1 ? kAtOnce : std::ranges::min(seats_, {}, &Seat::next).next);
}

}  // namespace camrig
