#pragma once

#include <set>
#include <string>

#include "bridges/relay/relayed_show.h"
#include "service/service.h"

namespace camrig {

// A room that a relay has open: which origin it follows, whether that is heard, and what is wanted.
class RelayedRoom {
 public:
  // `room` shows `show`, and is held for it.
  RelayedRoom(Service& service, ServedRoom& room, RelayedShow& show, Inquiries& inquiries)
      : service_(service), room_(room), show_(show), inquiries_(inquiries) {}

  // A notice has passed `check_notice`, unless it is of a stop.
  void hear(const v1::RoomNotice& notice, Seconds arrival);
  void hear(v1::PublishedPose published, BusTopic topic);
  // `behind` is how many later ticks have come already.
  void hear(const v1::TickEnd& end, Seconds arrival, std::size_t behind);

  // Returns whether its subjects have changed.
  bool advance(bool is_connected, Seconds now);
  void add_subjects(const Subjects& subjects, std::set<std::string>& out) const;

  [[nodiscard]] bool is_stale() const { return !show_.stale_cause().empty(); }
  // Once its origin is long gone, and so are its clients. It must then be destroyed.
  bool try_close(Seconds now);

 private:
  struct Wanted {
    bool all = false;
    std::set<std::string> cameras;

    [[nodiscard]] bool is_empty() const { return !all && cameras.empty(); }
  };

  void note_rival(Seconds now);
  void find_wanted();
  void ask_for_sights(Seconds now);
  void set_stale_cause(const std::string& cause);
  void for_each_client(const std::function<void(const Session&)>& each) const;

  Service& service_;
  ServedRoom& room_;
  RelayedShow& show_;
  Inquiries& inquiries_;

  std::optional<Seconds> heard_at_;
  Seconds silent_since_ = kUnlimited;  // For no known reason.
  Seconds rival_since_ = kUnlimited;   // Another origin has a room of this name.
  bool has_reported_rival_ = false;
  std::optional<std::uint64_t> revision_;  // Of the audiences that the two below were found from.
  Wanted poses_;
  Wanted sights_;
  Seconds ask_at_ = 0;
};

}  // namespace camrig
