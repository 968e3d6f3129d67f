#include "bridges/studio/studio.h"

#include <cmath>
#include <ctime>
#include <map>
#include <vector>

#include "bridges/studio/sender.h"
#include "service/metrics_page.h"
#include "service/service.h"

namespace camrig {
namespace {

// PTP's time scale. Linux keeps it equal to UTC until a time daemon gives it the leap seconds.
Seconds tai_now() {
  timespec time{};
  clock_gettime(CLOCK_TAI, &time);
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) * 1e-9);
}

class StudioBridge final : public Bridge {
 public:
  StudioBridge(std::string room, std::vector<StudioSender> senders)
      : room_(std::move(room)), senders_(std::move(senders)) {}

  void start(Service& service, const Wake& /*wake*/) override { clock_ = service.metrics().clock; }

  void see_tick(const ServedRoom& room, Tick tick, Seconds now) override {
    if (room.name() != room_) {
      return;
    }
    // Both clocks run at one pace. The epoch moves only if the time is set, so stamps never jitter.
    constexpr Seconds kClockStep = 0.05;
    const Seconds epoch = tai_now() - room.room_time(clock_ ? clock_() : now);
    if (std::abs(epoch - epoch_) > kClockStep) {
      epoch_ = epoch;
    }
    for (StudioSender& sender : senders_) {
      sender.see_tick(room, tick, now, epoch_);
    }
  }

  void write_metrics(MetricsPage& page) const override {
    page.begin("output_active", "gauge", "1 while a studio output's camera has a pose.");
    add_each(page, "", [](const OutputHealth& health) { return health.has_pose ? 1 : 0; });
    page.begin("output_samples_total", "counter", "Samples that a studio output has sent.");
    add_each(page, "", [](const OutputHealth& health) { return health.sent; });
    page.begin("output_errors_total", "counter", "Sends that failed, or were reported as refused.");
    add_each(page, "", [](const OutputHealth& health) { return health.send_errors.count(); });
    page.begin("output_clamped_total", "counter", "Samples with a field out of FreeD's range.");
    add_each(page, R"(,field="position")",
             [](const OutputHealth& health) { return health.clamped_positions.count(); });
    add_each(page, R"(,field="zoom")",
             [](const OutputHealth& health) { return health.clamped_zooms.count(); });
  }

 private:
  template <typename Read>
  void add_each(MetricsPage& page, std::string_view more_labels, const Read& read) const {
    for (const StudioSender& sender : senders_) {
      page.add_of_room(room_, read(sender.health()),
                       metric_label("output", sender.output().name).append(more_labels));
    }
  }

  std::string room_;
  std::vector<StudioSender> senders_;
  Seconds epoch_ = 0;  // When room time was 0, in seconds since 1970.
  std::function<Seconds()> clock_;
};

using SendersByRoom = std::map<std::string, std::vector<StudioSender>>;

Result<> add_sender(const StudioOutput& output, SendersByRoom& rooms) {
  Result<std::unique_ptr<OutputSocket>> socket = OutputSocket::open(output.to);
  CAMRIG_TRY(socket);
  StudioSender sender(output, std::move(*socket));
  for (const auto& [room, senders] : rooms) {
    for (const StudioSender& other : senders) {
      if (sender.collides_with(other)) {
        return invalid(
            "has the destination and {} of {}, so a receiver would mix the two",
            std::holds_alternative<FreedSettings>(output.format) ? "camera_id" : "source_number",
            other.output().place);
      }
    }
  }
  rooms[output.room].push_back(std::move(sender));
  return {};
}

}  // namespace

Result<std::map<std::string, std::unique_ptr<Bridge>>> open_studio(
    std::span<const StudioOutput> outputs) {
  SendersByRoom rooms;
  for (const StudioOutput& output : outputs) {
    if (const Result<> added = add_sender(output, rooms); !added) {
      return fail(added.error().code, "{}: {}", output.place, added.error().message);
    }
  }
  std::map<std::string, std::unique_ptr<Bridge>> bridges;
  for (auto& [room, senders] : rooms) {
    bridges[room] = std::make_unique<StudioBridge>(room, std::move(senders));
  }
  return bridges;
}

}  // namespace camrig
