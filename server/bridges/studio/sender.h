#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "bridges/studio/opentrackio.h"
#include "bridges/studio/output_socket.h"
#include "service/served_room.h"

namespace camrig {

// Counts something that may go wrong at every tick, and says when that is worth a line of the log.
class RecurringFault {
 public:
  // True the first time, and then at most once a minute.
  bool add(Seconds now);
  [[nodiscard]] std::uint64_t count() const { return count_; }

 private:
  std::uint64_t count_ = 0;
  std::optional<Seconds> reported_at_;
};

struct OutputHealth {
  bool has_pose = false;
  std::uint64_t sent = 0;
  RecurringFault send_errors;
  RecurringFault clamped_positions;
  RecurringFault clamped_zooms;
};

// Sends one camera to one destination.
class StudioSender {
 public:
  StudioSender(StudioOutput output, std::unique_ptr<OutputSocket> socket);

  // `room_epoch` is when room time was 0, in seconds since 1970.
  void see_tick(const ServedRoom& room, Tick tick, Seconds now, Seconds room_epoch);

  // Whether a receiver would take the two for one camera.
  [[nodiscard]] bool collides_with(const StudioSender& other) const;

  [[nodiscard]] const StudioOutput& output() const { return output_; }
  [[nodiscard]] const OutputHealth& health() const { return health_; }

 private:
  enum class State : std::uint8_t { Starting, NoCamera, NoPose, Sending };

  void report_state(const ServedRoom& room, bool has_pose);
  std::string encode(const StudioSample& sample, Seconds now, Seconds room_epoch);

  StudioOutput output_;
  std::string title_;  // For the log.
  std::unique_ptr<OutputSocket> socket_;
  StudioSampler sampler_;
  std::optional<OpenTrackIoStream> opentrackio_;  // Absent for FreeD.
  State state_ = State::Starting;
  OutputHealth health_;
};

}  // namespace camrig
