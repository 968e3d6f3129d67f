#include "bridges/relay/relayed_room.h"

#include <spdlog/spdlog.h>

#include "base/text.h"

namespace camrig {
namespace {

// Two notices have been missed.
constexpr Seconds kStaleAfter = 1;
constexpr Seconds kForgottenAfter = 30;
constexpr Seconds kSightsRenewal = 0.5;
// A relay that is further behind than this skips to newer ticks.
constexpr std::size_t kMostTicksBehind = 8;

}  // namespace

void RelayedRoom::hear(const v1::RoomNotice& notice, Seconds arrival) {
  const bool is_followed = heard_at_ && notice.origin() == show_.notice().origin();
  if (notice.stopping()) {
    if (is_followed) {
      silent_since_ = kUnlimited;
      set_stale_cause("the origin has stopped");
    }
    return;
  }
  if (heard_at_ && !is_followed && !is_stale()) {
    note_rival(arrival);
    return;
  }
  if (!is_followed) {
    rival_since_ = kUnlimited;
    if (std::exchange(has_reported_rival_, false)) {
      spdlog::warn("room {} now comes from another of its origins", quote(room_.name()));
    }
  }
  if (heard_at_ && !show_.is_continued_by(notice)) {
    for_each_client([&](const Session& session) {
      room_.audiences().unsubscribe(session);
      session.link.close({ErrorCode::Unavailable, "the origin has started the room afresh"});
    });
  }
  if (notice.alias() != show_.notice().alias()) {
    service_.rooms().directory().set_alias(room_.name(), notice.alias());
  }
  if (show_.take_notice(notice)) {
    revision_.reset();
  }
  heard_at_ = silent_since_ = arrival;
  room_.keep_time_with(notice.tick(), arrival);
  set_stale_cause("");
}

// One that has just restarted is no rival, for the last is about to be found silent.
void RelayedRoom::note_rival(Seconds now) {
  rival_since_ = std::min(rival_since_, now);
  if (heard_at_ > rival_since_ && !std::exchange(has_reported_rival_, true)) {
    spdlog::warn(
        "more than one origin has a room {}, and only the first is shown; name the rooms "
        "apart, or give each origin and its relays a --nats-prefix",
        quote(room_.name()));
  }
}

void RelayedRoom::hear(v1::PublishedPose published, BusTopic topic) {
  if (published.origin() != show_.notice().origin()) {
    return;
  }
  if (topic == BusTopic::Poses) {
    show_.take_pose(published);
  } else {
    show_.take_sights(std::move(published));
  }
}

void RelayedRoom::hear(const v1::TickEnd& end, Seconds arrival, std::size_t behind) {
  if (end.origin() != show_.notice().origin() || !show_.end_tick(end.tick())) {
    return;
  }
  heard_at_ = silent_since_ = arrival;
  room_.keep_time_with(end.tick(), arrival);
  set_stale_cause("");
  if (behind > kMostTicksBehind) {
    ++service_.metrics().ticks_skipped;
  } else {
    room_.relay(end.tick(), arrival, behind > 0, service_.outlets());
  }
}

bool RelayedRoom::advance(bool is_connected, Seconds now) {
  if (!is_connected) {
    silent_since_ = now;
    set_stale_cause("the relay has lost its connection to NATS");
  } else if (now - silent_since_ > kStaleAfter + room_.world().time_of(1)) {
    set_stale_cause("nothing is coming from the origin");
  }
  const std::uint64_t revision = room_.audiences().revision();
  const bool has_changed = std::exchange(revision_, revision) != revision;
  if (has_changed) {
    find_wanted();
  }
  if (!sights_.is_empty() && now >= ask_at_) {
    ask_for_sights(now);
  }
  return has_changed;
}

void RelayedRoom::find_wanted() {
  Wanted poses;
  Wanted sights;
  const auto add = [&](const Subscription& subscription, Wanted& wanted) {
    wanted.all = wanted.all || subscription.all;
    for (const std::string& camera : subscription.cameras) {
      if (show_.gives(camera)) {
        wanted.cameras.insert(camera);
      }
    }
  };
  room_.audiences().visit([&](const Subscription& subscription) {
    add(subscription, poses);
    if (subscription.targets) {
      add(subscription, sights);
    }
  });
  if (sights.all != sights_.all || !std::ranges::includes(sights_.cameras, sights.cameras)) {
    ask_at_ = 0;
  }
  poses_ = std::move(poses);
  sights_ = std::move(sights);
}

void RelayedRoom::ask_for_sights(Seconds now) {
  // More would not fit a message.
  constexpr std::size_t kMostNamed = 2048;
  v1::Question question;
  question.set_room(room_.name());
  question.set_all_sights(sights_.all || sights_.cameras.size() > kMostNamed);
  if (!question.all_sights()) {
    question.mutable_sights()->Assign(sights_.cameras.begin(), sights_.cameras.end());
  }
  inquiries_.tell(show_.notice().origin(), question);
  ask_at_ = now + kSightsRenewal;
}

void RelayedRoom::add_subjects(const Subjects& subjects, std::set<std::string>& out) const {
  if (poses_.is_empty()) {
    return;
  }
  const std::string room = Subjects::token(room_.name());
  out.insert(subjects.of(BusTopic::Ticks, room));
  for (const auto& [topic, wanted] :
       {std::pair{BusTopic::Poses, &poses_}, std::pair{BusTopic::Sights, &sights_}}) {
    if (wanted->all) {
      out.insert(subjects.of(topic, room, "*"));
      continue;
    }
    for (const std::string& camera : wanted->cameras) {
      out.insert(subjects.of(topic, room, Subjects::token(camera)));
    }
  }
}

bool RelayedRoom::try_close(Seconds now) {
  if (room_.holders() > 1 || now - heard_at_.value_or(now) < kForgottenAfter) {
    return false;
  }
  service_.rooms().leave(room_);
  return true;
}

void RelayedRoom::set_stale_cause(const std::string& cause) {
  if (!show_.set_stale_cause(cause)) {
    return;
  }
  if (is_stale()) {
    spdlog::warn("room {} is stale: {}", quote(room_.name()), show_.stale_cause());
  } else {
    spdlog::info("room {} is live again", quote(room_.name()));
    ask_at_ = 0;
  }
  for_each_client([&](const Session& session) { show_.tell_stream(session); });
  if (is_stale()) {
    inquiries_.give_up_on(room_.name(), show_.stale_refusal());
  }
}

void RelayedRoom::for_each_client(const std::function<void(const Session&)>& each) const {
  if (room_.holders() == 1) {
    return;
  }
  for (const auto& [client, session] : service_.sessions()) {
    if (session.room == &room_) {
      each(session);
    }
  }
}

}  // namespace camrig
