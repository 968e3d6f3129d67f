#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "replay/latest_lineage.h"
#include "replay/log_writer.h"
#include "replay/recent_ticks.h"
#include "replay/recorder.h"
#include "replay/tick_scribe.h"

namespace camrig {

// One room's recording: when its files start and end, and what happens when the disk fails.
class LogJournal final : public Journal {
 public:
  // `latest` is the recorder's. A resumed room moves it on.
  LogJournal(const LogOrigin& origin, const RecordOptions& options, LogWriter& writer,
             RecentBudget& budget, LatestLineage& latest);
  LogJournal(const LogJournal&) = delete;
  LogJournal& operator=(const LogJournal&) = delete;
  ~LogJournal() override;

  void opened(Seconds spectator_delay) override;
  void resumed(const Resumption& resumption) override;
  void applied(const Command& command) override { scribe_.note(command); }
  void stepped(const Room& room) override;
  void closed(const Room& room) override;
  void request(const RecordRequest& request, RecordReply reply) override;

 private:
  struct File {
    std::shared_ptr<LogHandle> handle;
    Tick first_tick = 0;
  };

  // From a fault until a new file is on disk.
  struct Outage {
    std::string cause;
    File broken;  // The writer may still be at work on it.
    Seconds retry_at = 0;
  };

  struct Awaited {
    RecordAction action;
    RecordReply reply;
    Seconds deadline = 0;
    Result<std::shared_ptr<LogHandle>> log;  // The one saved or finished, if any.
  };

  void carry_out(const RecordRequest& request, RecordReply reply);
  [[nodiscard]] Tick next_tick() const { return std::max(tick_.value_or(0) + 1, first_tick_); }
  void watch_disk();
  [[nodiscard]] bool is_file_due() const;
  void begin_file(Seconds back);
  std::shared_ptr<LogHandle> end_file();
  void interrupt(std::string cause);
  [[nodiscard]] Tick first_lost_tick() const;
  Result<std::shared_ptr<LogHandle>> save(Seconds seconds);
  File begin(RecentTicks::Excerpt excerpt, std::string_view suffix);
  [[nodiscard]] std::optional<Result<RecordingStatus>> outcome_of(const Awaited& awaited) const;

  LogOrigin origin_;
  RecordOptions options_;
  LogWriter* writer_;
  LatestLineage* latest_;
  TickScribe scribe_;
  RecentTicks recent_;

  std::optional<Tick> tick_;  // The last that ran.
  Tick first_tick_ = 0;       // That it can run, if it was resumed.
  Seconds now_ = 0;
  Seconds checkpoint_at_ = kCheckpointSeconds;
  bool active_;
  bool warned_of_size_ = false;
  std::optional<File> file_;
  std::optional<Outage> outage_;
  std::uint32_t gaps_ = 0;
  std::vector<std::pair<RecordRequest, RecordReply>> asked_;  // Since the last tick.
  std::vector<Awaited> awaited_;
};

}  // namespace camrig
