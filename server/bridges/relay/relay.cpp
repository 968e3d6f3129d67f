#include "bridges/relay/relay.h"

#include <spdlog/spdlog.h>

#include "base/text.h"
#include "bridges/relay/relayed_room.h"
#include "service/metrics_page.h"

namespace camrig {
namespace {

class Relay final : public Bridge {
 public:
  Relay(std::unique_ptr<Bus> bus, Subjects subjects)
      : subjects_(std::move(subjects)), bus_(std::move(bus)) {}

  void start(Service& service, const Wake& wake) override {
    service_ = &service;
    listen();
    bus_->start(wake);
  }

  void advance(Seconds now) override {
    hear_all(bus_->take(), now);
    inquiries_.advance(now);
    const bool is_connected = bus_->state().is_connected;
    connected_at_ = is_connected ? std::min(connected_at_, now) : kUnlimited;
    bool has_changed = false;
    for (auto& [token, room] : rooms_) {
      has_changed = room.advance(is_connected, now) || has_changed;
    }
    for (auto room = rooms_.begin(); room != rooms_.end();) {
      room = room->second.try_close(now) ? rooms_.erase(room) : std::next(room);
    }
    if (has_changed) {
      listen();
    }
  }

  void stop() override { bus_->stop(); }

  // An origin that is down leaves it ready, since no other relay would do better.
  [[nodiscard]] Result<> check_ready(Seconds now) const override {
    constexpr Seconds kAllRoomsHeard = 0.6;
    if (now - connected_at_ < kAllRoomsHeard) {
      return fail(ErrorCode::Unavailable, "the relay is {}",
                  now < connected_at_ ? "not connected to NATS" : "listening for rooms");
    }
    return {};
  }

  void write_metrics(MetricsPage& page) const override {
    bus_->write_metrics(page);
    page.begin("stale_rooms", "gauge", "Rooms whose frames have stopped reaching this relay.")
        .add(
            std::ranges::count_if(rooms_, [](const auto& room) { return room.second.is_stale(); }));
  }

 private:
  void listen() {
    std::set<std::string> wanted{subjects_.of(BusTopic::Notices, "*"), inquiries_.answer_subject()};
    for (const auto& [token, room] : rooms_) {
      room.add_subjects(subjects_, wanted);
    }
    bus_->listen_to(std::move(wanted));
  }

  void hear_all(const std::vector<BusMessage>& messages, Seconds now) {
    std::map<std::string_view, std::size_t> ticks_left;
    for (const BusMessage& message : messages) {
      if (const auto [topic, room] = subjects_.parse(message.subject); topic == BusTopic::Ticks) {
        ++ticks_left[room];
      }
    }
    for (const BusMessage& message : messages) {
      const auto [topic, key] = subjects_.parse(message.subject);
      const Seconds arrival = now - message.waited;
      const auto room = rooms_.find(key);
      if (topic == BusTopic::Notices) {
        with_parsed<v1::RoomNotice>(message, [&](const auto& notice) { hear(notice, arrival); });
      } else if (topic == BusTopic::Answers) {
        with_parsed<v1::Answer>(message, [&](const auto& answer) { inquiries_.hear(answer, now); });
      } else if (room != rooms_.end() && topic == BusTopic::Ticks) {
        const std::size_t behind = --ticks_left[key];
        with_parsed<v1::TickEnd>(message,
                                 [&](const auto& end) { room->second.hear(end, arrival, behind); });
      } else if (room != rooms_.end()) {
        with_parsed<v1::PublishedPose>(
            message, [&, of = topic](auto pose) { room->second.hear(std::move(pose), of); });
      }
    }
  }

  template <typename Message, typename Use>
  static void with_parsed(const BusMessage& message, const Use& use) {
    if (Message parsed; parsed.ParseFromString(message.bytes)) {
      use(std::move(parsed));
    } else {
      spdlog::warn("a message on {} is not camrig's", quote(message.subject));
    }
  }

  void hear(const v1::RoomNotice& notice, Seconds arrival) {
    if (const Result<> heard = take(notice, arrival); !heard) {
      spdlog::warn("cannot relay room {}: {}", quote(notice.room()), heard.error().message);
    }
  }

  Result<> take(const v1::RoomNotice& notice, Seconds arrival) {
    CAMRIG_TRY(notice.stopping() ? Result<>() : check_notice(notice));
    const std::string token = Subjects::token(notice.room());
    if (!notice.stopping() && !rooms_.contains(token)) {
      const auto show = std::make_shared<RelayedShow>(inquiries_, notice);
      const Result<ServedRoom*> room = service_->rooms().open_relayed(notice.room(), show, arrival);
      CAMRIG_TRY(room);
      rooms_.try_emplace(token, *service_, **room, *show, inquiries_);
      spdlog::info("relaying room {}", quote(notice.room()));
    }
    if (const auto room = rooms_.find(token); room != rooms_.end()) {
      room->second.hear(notice, arrival);
    }
    return {};
  }

  Subjects subjects_;
  std::unique_ptr<Bus> bus_;
  Inquiries inquiries_{*bus_, subjects_};
  Service* service_ = nullptr;
  std::map<std::string, RelayedRoom, std::less<>> rooms_;  // By their tokens in subjects.
  Seconds connected_at_ = kUnlimited;
};

}  // namespace

std::unique_ptr<Bridge> make_relay(std::unique_ptr<Bus> bus, Subjects subjects) {
  return std::make_unique<Relay>(std::move(bus), std::move(subjects));
}

}  // namespace camrig
