#pragma once

#include <iosfwd>
#include <memory>
#include <optional>
#include <vector>

#include "replay/log_reader.h"
#include "replay/rerun.h"

namespace camrig {

struct LogSpan {
  Tick first = 0;
  Tick last = 0;
};

// Runs a log's room again, a tick at a time, from anywhere in it. Its memory is that of the room,
// one chunk, and once it has sought, 24 bytes for each chunk. An error means that the log is
// damaged or cannot be read; after one, only `rewind` or `seek` may carry on.
class LogPlayer {
 public:
  // It stands before the first tick. `advance` alone can read from a pipe.
  static Result<std::unique_ptr<LogPlayer>> open(std::unique_ptr<std::istream> log,
                                                 RerunScope scope);
  LogPlayer(const LogPlayer&) = delete;
  LogPlayer& operator=(const LogPlayer&) = delete;
  ~LogPlayer();

  [[nodiscard]] const LogOrigin& origin() const { return origin_; }

  // As `Rerun::set_retaker`. Follow it with `rewind`, and then only `advance`.
  void set_retaker(Retaker* retaker) { rerun_->set_retaker(retaker); }

  // Runs the next tick. False at the end of the log, or at a cut.
  Result<bool> advance();
  [[nodiscard]] bool cut_short() const { return reader_.cut_short(); }

  // Nothing, if it has no ticks. The first call must be followed by `rewind` or `seek`.
  Result<std::optional<LogSpan>> span();
  // Stands before `tick`, at the nearest point from which cameras can start: some seconds earlier.
  Result<> rewind(Tick tick);
  // Runs up to the first tick that is not before `tick`, or else the last. False if there is none.
  Result<bool> seek(Tick tick);
  // Seeking makes only as much history as the log's cameras read. This asks for more, for cameras
  // that are not the log's. It takes effect at the next `rewind` or `seek`.
  void keep_history(Seconds seconds);
  // As `Room::set_witness`. It also sees the ticks that a seek runs through.
  void set_witness(Witness* witness) { rerun_->set_witness(witness); }

  // The room is one object throughout, so other cameras can be stepped on its `surroundings`. The
  // rest is as in `Rerun`. Just after `rewind`, the cameras have their state in either scope.
  [[nodiscard]] const Room& room() const { return rerun_->room(); }
  [[nodiscard]] const Cameras& cameras() const { return rerun_->cameras(); }
  [[nodiscard]] bool is_exact() const { return rerun_->is_exact(); }
  [[nodiscard]] const std::set<std::string>& omissions() const { return rerun_->omissions(); }
  // The first that was conclusive.
  [[nodiscard]] const std::optional<Divergence>& divergence() const { return divergence_; }

  // Of the tick that it last ran.
  [[nodiscard]] const v1::LogTick& logged() const { return reader_.tick(); }
  [[nodiscard]] std::span<const Command> commands() const { return rerun_->commands(); }
  [[nodiscard]] bool has_recorded_poses() const { return reader_.frame().has_value(); }
  // Null if they were left out.
  Result<const v1::Frame*> recorded_poses();
  // Those that the last `advance` passed.
  [[nodiscard]] std::span<const v1::LogGap> gaps() const { return gaps_; }

 private:
  // How much history a seek has made. If the cameras then leave the log, it tries the next.
  enum class Depth : std::uint8_t { Playheads, Room, Whole };

  explicit LogPlayer(std::unique_ptr<std::istream> log);

  Result<bool> run_to(Tick tick);
  Result<bool> run_tick();
  Result<> take(LogReader::Found found);
  Result<> rewind(Tick tick, Depth depth);
  Result<std::optional<Tick>> edge_tick(bool last);
  [[nodiscard]] const mcap::ChunkPlace* checkpoint_before(mcap::Nanos time) const;

  std::unique_ptr<std::istream> log_;
  LogReader reader_;
  LogOrigin origin_;
  std::unique_ptr<Rerun> rerun_;

  std::span<const mcap::ChunkPlace> chunks_;  // Empty until the span is known.
  std::optional<LogSpan> span_;
  Seconds wanted_history_ = 0;
  Depth depth_ = Depth::Whole;
  std::optional<Tick> position_;  // The last tick that ran, if a seek may simply run on from it.
  std::optional<Divergence> divergence_;
  std::vector<v1::LogGap> gaps_;
  v1::Frame poses_;
};

}  // namespace camrig
