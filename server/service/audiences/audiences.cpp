#include "service/audiences/audiences.h"

#include <algorithm>
#include <utility>

#include "camrig/v1/camrig.pb.h"
#include "math/state_hash.h"
#include "service/spectators/gallery.h"
#include "wire/codec.h"

namespace camrig {
namespace {

// A frame of no more poses, targets and obstacles than this costs little more than its send, which
// the limits on connections bound. It is charged to nobody.
constexpr std::size_t kFreeFrameItems = 16;
// Reading the CPU clock is a system call, so members are timed together until they have had this
// many.
constexpr std::size_t kItemsTimedTogether = 4096;

bool is_charged(const Subscription& subscription, const Show& show) {
  return subscription.vantage.owner != 0 || subscription.items_in(show) > kFreeFrameItems;
}

// Another is first in each tick, so that those of one address take turns. It is scrambled, since a
// plain rotation can fall in step with the ticks in which the address has something to spend.
std::size_t first_in(Tick tick) {
  StateHash hash;
  hash.add(tick);
  return hash.value() >> 32U;
}

// One that is not is told so, now and then.
bool is_within_share(const Session& member, const Broadcast& round) {
  Allowance* allowance = member.link.allowance();
  const std::optional<Overdraft> over =
      allowance != nullptr ? allowance->frame_overdraft(round.show.world().time_of(1), round.now)
                           : std::nullopt;
  if (over && allowance->is_time_to_tell(round.now)) {
    const Error notice =
        over_limit(over->limit,
                   "this client's frames and own cameras are over {} {}, so it gets fewer frames",
                   over->rate, over->unit)
            .value();
    round.metrics.count_refusal(notice);
    member.link.send_reply(encode(member.encoding, error_message(notice)));
  }
  return !over;
}

void share_cost(Seconds cost, std::span<Audience::Seat* const> seats, Seconds now) {
  for (const Audience::Seat* seat : seats) {
    if (Allowance* allowance = seat->link->allowance()) {
      allowance->take_frame_cpu(cost / static_cast<double>(seats.size()), now);
    }
  }
}

}  // namespace

void Audiences::subscribe(const Session& session, Subscription subscription) {
  unsubscribe(session);
  if (!subscription.all && subscription.cameras.empty() && subscription.vantage.owner == 0) {
    return;
  }
  // Audiences of one are spread over the ticks too, since each starts at another phase.
  const auto [group, is_new] = groups_.try_emplace(subscription, subscription, groups_made_);
  if (is_new) {
    ++groups_made_;
    ++revision_;
  }
  places_[session.id] = {group, group->second.seats().size()};
  group->second.add(session);
}

void Audiences::unsubscribe(const Session& session) {
  const auto place = places_.find(session.id);
  if (place == places_.end()) {
    return;
  }
  const auto [group, seat] = place->second;
  Audience& audience = group->second;
  places_.at(audience.seats().back().session->id).seat = seat;
  audience.remove(seat);
  places_.erase(place);
  if (audience.seats().empty()) {
    groups_.erase(group);
    ++revision_;
  }
}

void Audiences::move_to(const Session& session, Vantage vantage) {
  const auto place = places_.find(session.id);
  if (place == places_.end()) {
    subscribe(session, {.vantage = vantage});
  } else if (place->second.group->first.vantage != vantage) {
    Subscription moved = place->second.group->first;
    moved.vantage = vantage;
    subscribe(session, std::move(moved));
  }
}

void Audiences::visit(const std::function<void(const Subscription&)>& each) const {
  for (const auto& [subscription, audience] : groups_) {
    each(subscription);
  }
}

std::size_t Audiences::serve_freely(Audience& audience, const Broadcast& round) {
  audience.begin(round.tick, workshop_);
  std::size_t work = 0;
  const std::span<Audience::Seat> seats = audience.seats();
  for (std::size_t next = 0; next < seats.size();) {
    Audience::Seat& seat = seats[next++];
    if (next < seats.size()) {
      // The kernel's work for a crowd pushes every link out of the cache between two ticks.
      __builtin_prefetch(seats[next].link);
    }
    work += audience.serve(seat, round, workshop_);
  }
  audience.end(round, workshop_);
  return work;
}

std::size_t Audiences::serve_within_shares(Audience& audience, const Broadcast& round) {
  audience.begin(round.tick, workshop_);
  const std::span<Audience::Seat> seats = audience.seats();
  const Subscription& subscription = audience.subscription();
  const ClientId owner = subscription.vantage.owner;
  const std::size_t items = subscription.items_in(round.show);
  std::size_t work = 0;
  for (std::size_t next = 0; next < seats.size();) {
    timed_together_.clear();
    while (next < seats.size() && timed_together_.size() * items < kItemsTimedTogether) {
      Audience::Seat& seat = seats[(first_in(round.tick) + next++) % seats.size()];
      // Own cameras run at every tick, however few of their frames are wanted.
      if ((owner != 0 || audience.takes_frame(seat)) && is_within_share(*seat.session, round)) {
        timed_together_.push_back(&seat);
      } else if (audience.takes_frame(seat)) {
        audience.pass_over(seat, round, workshop_);
      }
    }
    if (timed_together_.empty()) {
      break;
    }
    round.gallery.film(owner);
    for (Audience::Seat* seat : timed_together_) {
      work += audience.serve(*seat, round, workshop_);
    }
    // Sending them is part of the cost.
    workshop_.datagrams.flush(round.udp);
    const Seconds began = std::exchange(charged_until_, round.cpu_clock());
    share_cost(charged_until_ - began, timed_together_, round.now);
  }
  audience.end(round, workshop_);
  return work;
}

std::size_t Audiences::broadcast(const Broadcast& round) {
  std::size_t work = 0;
  charged_.clear();
  for (auto& [subscription, audience] : groups_) {
    work += audience.seats().size();
    if (is_charged(subscription, round.show)) {
      charged_.push_back(&audience);
    } else {
      work += serve_freely(audience, round);
    }
  }
  if (!charged_.empty()) {
    charged_until_ = round.cpu_clock();
  }
  for (std::size_t next = 0; next < charged_.size(); ++next) {
    work += serve_within_shares(*charged_[(first_in(round.tick) + next) % charged_.size()], round);
  }
  return work;
}

}  // namespace camrig
