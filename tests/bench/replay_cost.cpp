#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>

#include <spdlog/spdlog.h>

#include "figures.h"
#include "match.h"
#include "replay/log_player.h"
#include "replay/recorder.h"
#include "timed_run.h"

namespace camrig::bench {
namespace {

namespace fs = std::filesystem;

constexpr Seconds kHour = 3600;
constexpr Seconds kShortLog = 360;
constexpr int kSeeks = 200;

// CPU time on the tick thread.
struct Recording {
  fs::path log;
  Seconds in_room = 0;
  Seconds in_journal = 0;
};

Result<Recording> record_match(const fs::path& folder, Seconds duration) {
  const auto recorder = Recorder::open(folder, {.rotate_seconds = 2 * duration});
  CAMRIG_TRY(recorder);
  Room room({});
  const std::unique_ptr<Journal> journal = (*recorder)->journal("match", room.settings());
  for (const SetCamera& camera : match_cameras()) {
    CAMRIG_TRY(room.apply({camera}));
    journal->applied({camera});
  }
  Recording recording;
  for (Tick tick = 0; room.time_of(tick) < duration; ++tick) {
    const Command feed{players_at(room.time_of(tick)), 1, room.time_of(tick)};
    const Seconds start = thread_time();
    CAMRIG_TRY(room.apply(feed));
    room.step(tick);
    const Seconds stepped = thread_time();
    journal->applied(feed);
    journal->stepped(room);
    recording.in_room += stepped - start;
    recording.in_journal += thread_time() - stepped;
  }
  recording.log = fs::directory_iterator(folder)->path();
  return recording;
}

// Each opens the file afresh, so reading its index counts.
Result<Seconds> slowest_seek(const fs::path& log) {
  std::mt19937 random(1);  // NOLINT(*-seed, cert-*): the same ticks in every run.
  Seconds slowest = 0;
  for (int seek = 0; seek < kSeeks; ++seek) {
    const Tick tick = random() % static_cast<Tick>(kHour * RoomSettings().tick_rate);
    const Seconds start = thread_time();
    const auto player = LogPlayer::open(std::make_unique<std::ifstream>(log), RerunScope::Cameras);
    CAMRIG_TRY(player);
    CAMRIG_TRY((*player)->seek(tick));
    slowest = std::max(slowest, thread_time() - start);
    if ((*player)->room().tick() != tick || !(*player)->is_exact()) {
      return invalid("seeking to tick {} did not give the room as it was", tick);
    }
  }
  return slowest;
}

Result<TimedRun> verify_with(const std::string& program, const fs::path& log) {
  return run_timed({program, "replay", "verify", log}, log.parent_path());
}

Result<Figures> replay_figures(const std::string& program, const fs::path& folder) {
  const Result<Recording> hour = record_match(folder / "hour", kHour);
  CAMRIG_TRY(hour);
  const Result<Recording> tenth = record_match(folder / "tenth", kShortLog);
  CAMRIG_TRY(tenth);
  const Result<TimedRun> verified = verify_with(program, hour->log);
  CAMRIG_TRY(verified);
  const Result<TimedRun> verified_tenth = verify_with(program, tenth->log);
  CAMRIG_TRY(verified_tenth);
  const Result<Seconds> seek = slowest_seek(hour->log);
  CAMRIG_TRY(seek);

  fmt::print(stderr, "The hour's log takes {:.0f} MB, and verifies at {:.0f} times real time.\n",
             static_cast<double>(fs::file_size(hour->log)) / 1e6, kHour / verified->cpu);
  const double ticks = kHour * RoomSettings().tick_rate;
  return Figures{
      {"recording a tick of a match", hour->in_journal / ticks * 1e6, hour->in_room / ticks * 1e6,
       "", true, "us"},
      {"the slowest seek in an hour's log", *seek * 1e3, verified->cpu * 1e3, "under 100 ms",
       *seek < 0.1, "ms"},
      {"verifying that hour", verified->cpu * 1e3, hour->in_room * 1e3, "200 times real time",
       kHour / verified->cpu >= 200, "ms"},
      {"memory, to verify that hour", verified->peak_megabytes, verified_tenth->peak_megabytes,
       "as for 6 minutes", verified->peak_megabytes < 1.1 * verified_tenth->peak_megabytes, "MB"}};
}

}  // namespace

Result<Figures> measure_replay(const std::string& program) {
  spdlog::set_level(spdlog::level::warn);
  return in_scratch_folder([&](const fs::path& folder) { return replay_figures(program, folder); });
}

}  // namespace camrig::bench
