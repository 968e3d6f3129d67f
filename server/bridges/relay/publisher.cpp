#include "bridges/relay/publisher.h"

#include "bridges/relay/bulletin.h"
#include "bridges/relay/help_desk.h"
#include "service/reads.h"
#include "service/service.h"

namespace camrig {
namespace {

constexpr Seconds kNoticePeriod = 0.5;
constexpr Seconds kSightsLease = 2;

// What the publisher remembers of a room.
struct Channel {
  [[nodiscard]] bool wants_sights(const std::string& camera, Seconds now) const {
    return now < all_sights_until || sights_until.contains(camera);
  }

  Seconds notice_due = 0;
  std::pair<std::size_t, std::size_t> cameras;  // In all, and of those that spectators may watch.
  Seconds all_sights_until = 0;
  std::map<std::string, Seconds> sights_until;
};

class Publisher final : public Bridge {
 public:
  Publisher(std::unique_ptr<Bus> bus, Subjects subjects)
      : subjects_(std::move(subjects)), bus_(std::move(bus)) {}

  void start(Service& service, const Wake& wake) override {
    rooms_ = &service.rooms();
    bus_->listen_to({subjects_.of(BusTopic::Questions, origin_)});
    bus_->start(wake);
  }

  void see_tick(const ServedRoom& room, Tick tick, Seconds now) override {
    Channel& channel = channels_[room.name()];
    if (!is_connected_) {
      channel.notice_due = now;
      return;
    }
    Bulletin bulletin(room, tick, origin_,
                      [&](const std::string& camera) { return channel.wants_sights(camera, now); });
    const std::pair cameras(room.show().camera_count(), room.public_view().camera_count());
    if (std::exchange(channel.cameras, cameras) != cameras || now >= channel.notice_due) {
      bulletin.add_notice(room, rooms_->directory().alias_of(room.name()));
      channel.notice_due = now + kNoticePeriod;
      std::erase_if(channel.sights_until, [&](const auto& lease) { return lease.second < now; });
    }
    const std::size_t bytes = bulletin.bytes();
    bus_->post(bytes, [this, bulletin = std::move(bulletin)](const Bus::Send& send) {
      bulletin.send(subjects_, send);
    });
  }

  void advance(Seconds now) override {
    is_connected_ = bus_->state().is_connected;
    for (const BusMessage& message : bus_->take()) {
      if (v1::Question question; question.ParseFromString(message.bytes)) {
        hear(std::move(question), now);
      }
    }
    desk_.advance(*rooms_, now);
    if (channels_.size() > rooms_->all().size()) {
      std::erase_if(channels_,
                    [&](const auto& each) { return !rooms_->all().contains(each.first); });
    }
  }

  void stop() override {
    v1::RoomNotice notice;
    notice.set_origin(origin_);
    notice.set_stopping(true);
    for (const auto& [room, channel] : channels_) {
      notice.set_room(room);
      bus_->post_message(subjects_.of(BusTopic::Notices, Subjects::token(room)),
                         notice.SerializeAsString());
    }
    bus_->stop();
  }

  void write_metrics(MetricsPage& page) const override { bus_->write_metrics(page); }

 private:
  void hear(v1::Question question, Seconds now) {
    if (is_read(question.read())) {
      desk_.add(std::move(question), now);
      return;
    }
    const auto room = rooms_->all().find(question.room());
    if (room == rooms_->all().end()) {
      return;
    }
    Channel& channel = channels_[room->first];
    if (question.all_sights()) {
      channel.all_sights_until = now + kSightsLease;
    }
    for (const std::string& camera : question.sights()) {
      if (room->second.public_view().pose_of(camera) != nullptr) {
        channel.sights_until[camera] = now + kSightsLease;
      }
    }
  }

  const Subjects subjects_;  // The bus's thread reads it.
  std::unique_ptr<Bus> bus_;
  const std::uint64_t origin_ = Subjects::random_id();
  const Rooms* rooms_ = nullptr;
  bool is_connected_ = false;
  std::map<std::string, Channel> channels_;
  HelpDesk desk_{*bus_, subjects_};
};

}  // namespace

std::unique_ptr<Bridge> make_publisher(std::unique_ptr<Bus> bus, Subjects subjects) {
  return std::make_unique<Publisher>(std::move(bus), std::move(subjects));
}

}  // namespace camrig
