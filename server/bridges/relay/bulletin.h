#pragma once

#include <string>
#include <utility>
#include <vector>

#include "bridges/relay/bus.h"
#include "bridges/relay/subjects.h"
#include "camrig/v1/relay.pb.h"
#include "service/served_room.h"

namespace camrig {

// What is published of one tick. It is copied from the room, to be encoded on another thread.
class Bulletin {
 public:
  using WantsSights = std::function<bool(const std::string& camera)>;

  Bulletin(const ServedRoom& room, Tick tick, std::uint64_t origin,
           const WantsSights& wants_sights);

  void add_notice(const ServedRoom& room, const std::string& alias);

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  void send(const Subjects& subjects, const Bus::Send& send) const;

 private:
  void add_sights(const ShowView& show, const std::string& camera, const Pose& pose);
  void add_terms(const ServedRoom& room);

  std::string room_;
  Tick tick_;
  std::uint64_t origin_;
  std::vector<v1::RoomNotice> notices_;
  std::vector<std::pair<std::string, Pose>> poses_;
  std::vector<v1::PublishedPose> sights_;
  std::size_t things_ = 0;  // In all of `sights_`.
  std::size_t bytes_ = 0;
};

}  // namespace camrig
