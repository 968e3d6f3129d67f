#include "replay/resume.h"

#include <algorithm>
#include <cmath>
#include <istream>
#include <map>
#include <tuple>
#include <utility>

#include <spdlog/spdlog.h>

#include "base/text.h"
#include "replay/log_ending.h"
#include "replay/rerun.h"

namespace camrig {
namespace {

// Clients may have seen this much more than a killed server's log holds: twice what it loses while
// the disk keeps up.
constexpr Tick kUnloggedSeconds = 2;
// A file's first tick can be one that its server was still waiting for, even if a stop then logged
// it, and each quick restart adds to that wait. Only beyond this has the wall clock gone back.
constexpr Seconds kLongestWait = 30;

struct KnownLog {
  const NamedLog* file = nullptr;
  LogOrigin origin;

  // The wall clock has no say, since it may have been set back between two files.
  [[nodiscard]] auto age() const {
    return std::tie(origin.lineage.opening, origin.first_tick, file->name);
  }
};

Result<LogOrigin> origin_of(const NamedLog& log) {
  return log.open().and_then([](const auto& stream) { return find_origin(*stream); });
}

// Newest first.
std::vector<KnownLog> identify(std::span<const NamedLog> logs) {
  constexpr std::size_t kMostNamed = 16;
  std::vector<KnownLog> known;
  std::size_t unreadable = 0;
  for (const NamedLog& log : logs) {
    if (is_saved_log(log.name)) {
      continue;
    }
    if (Result<LogOrigin> origin = origin_of(log)) {
      known.push_back({&log, std::move(*origin)});
    } else if (++unreadable <= kMostNamed) {
      spdlog::warn("cannot resume from {}: {}", quote(log.name), origin.error().message);
    }
  }
  if (unreadable > kMostNamed) {
    spdlog::warn("cannot resume from {} more files", unreadable - kMostNamed);
  }
  std::ranges::sort(known, std::greater(), &KnownLog::age);
  return known;
}

struct FoundEnding {
  const KnownLog* log = nullptr;  // Null if no file was of use.
  LogEnding ending;
};

FoundEnding newest_ending(std::span<const KnownLog> logs) {
  for (const KnownLog& log : logs) {
    if (log.origin.settings.tick_rate != logs.front().origin.settings.tick_rate) {
      break;
    }
    auto ending = log.file->open().and_then([](const auto& file) { return read_ending(*file); });
    if (ending && ending->has_value()) {
      return {&log, std::move(ending->value())};  // NOLINT(*-optional-access)
    }
    spdlog::warn("cannot resume room {} from {}: {}", quote(log.origin.room), quote(log.file->name),
                 ending ? "it ends before its first tick" : ending.error().message);
    if (!log.origin.resumes) {
      break;  // The room began with this file, so older ones are of another by the same name.
    }
  }
  return {};
}

// If the wall clock has not passed every tick that a client may have seen, the room waits for the
// first that is safe. To jump there would show spectators the past sooner than their delay allows.
Resumption clock_after(const KnownLog& newest, const FoundEnding& found, mcap::Nanos wall_clock) {
  const LogOrigin& origin = newest.origin;
  const Tick rate = origin.settings.tick_rate;
  const Tick reached = std::max(found.ending.tick, origin.first_tick);
  const bool is_all_logged = found.log == &newest && found.ending.is_closed;
  const Tick safe = reached + 1 + (is_all_logged ? 0 : kUnloggedSeconds * rate);

  const bool has_run = found.log != nullptr && found.ending.tick > found.log->origin.first_tick;
  const Seconds by_log =
      std::max(has_run ? static_cast<double>(found.ending.tick) / origin.settings.tick_rate : 0,
               (static_cast<double>(reached) / origin.settings.tick_rate) - kLongestWait);
  const Seconds by_wall =
      static_cast<double>(wall_clock - std::min(wall_clock, origin.start_unix)) /
      mcap::kNanosPerSecond;
  const Seconds time = std::max(by_log, by_wall);
  return {
      .time = time,
      .first_tick = std::max(safe, static_cast<Tick>(std::ceil(time * origin.settings.tick_rate)))};
}

LoggedRoom read_room(std::span<const KnownLog> logs, const LogLineage& latest,
                     mcap::Nanos wall_clock) {
  const LogOrigin& origin = logs.front().origin;
  FoundEnding found = newest_ending(logs);
  LogEnding& ending = found.ending;
  Resumption resumption = clock_after(logs.front(), found, wall_clock);
  if (!ending.entries.empty()) {
    const Seconds ended = static_cast<double>(ending.tick) / origin.settings.tick_rate;
    spdlog::info("resuming room {} from {}, which ends at tick {}, {:.1f} s ago",
                 quote(origin.room), quote(found.log->file->name), ending.tick,
                 resumption.time - ended);
    // The clients of the last server are gone, and new ones will have their numbers.
    resumption.actions.emplace_back(ClientLeft());
    std::ranges::move(ending.repairs, std::back_inserter(resumption.actions));
  }
  for (const std::string& loss : ending.losses) {
    spdlog::warn("in resuming room {}, {}", quote(origin.room), loss);
  }
  resumption.past =
      std::make_shared<const LogPast>(LogPast{std::move(ending.entries), ending.is_whole, latest});
  return {origin.room, origin.settings, origin.spectator_delay, std::move(resumption)};
}

Result<> add_past_entry(const LogEntry& entry, bool with_tick, Rerun& rerun,
                        v1::LogCheckpoint& checkpoint) {
  if (v1::LogTick tick; with_tick && parse_logged(entry.commands, tick)) {
    CAMRIG_TRY(rerun.add_history(tick));
  }
  if (!entry.checkpoint) {
    return {};
  }
  if (!parse_logged(entry.checkpoint->message(), checkpoint)) {
    return invalid("the checkpoint at tick {} is too large", entry.tick);
  }
  return rerun.add_checkpoint(checkpoint);
}

}  // namespace

std::vector<LoggedRoom> read_logged_rooms(std::span<const NamedLog> logs, mcap::Nanos wall_clock) {
  const std::vector<KnownLog> known = identify(logs);
  std::map<std::string, std::vector<KnownLog>> by_room;
  for (const KnownLog& log : known) {
    if (log.origin.lineage.series == known.front().origin.lineage.series) {
      by_room[log.origin.room].push_back(log);
    }
  }
  std::vector<LoggedRoom> rooms;
  for (const auto& [name, files] : by_room) {
    if (const Result<> named = check_name("room", name); !named) {
      spdlog::warn("cannot resume from {}: {}", quote(files.front().file->name),
                   named.error().message);
    } else {
      rooms.push_back(read_room(files, known.front().origin.lineage, wall_clock));
    }
  }
  return rooms;
}

Result<std::shared_ptr<Room>> rebuild_room(const LogPast& past, const RoomSettings& settings) {
  if (past.entries.empty()) {
    return nullptr;
  }
  const std::optional<LogEntry::Checkpoint>& last = past.entries.back()->checkpoint;
  Rerun rerun({.settings = settings, .build = std::string(build_digest()), .resumes = true},
              RerunScope::Cameras,
              [level = last ? last->level : nullptr](std::uint64_t /*id*/) { return level; });
  v1::LogCheckpoint checkpoint;
  for (const auto& entry : past.entries) {
    const bool with_tick = past.is_whole || entry != past.entries.front();
    CAMRIG_TRY(add_past_entry(*entry, with_tick, rerun, checkpoint));
  }
  CAMRIG_TRY(rerun.start_cameras(checkpoint));
  return std::make_shared<Room>(std::move(rerun).take_room());
}

std::uint64_t latest_opening(std::span<const NamedLog> logs) {
  std::uint64_t latest = 0;
  for (const NamedLog& log : logs) {
    if (const Result<LogOrigin> origin = origin_of(log)) {
      latest = std::max(latest, origin->lineage.opening);
    }
  }
  return latest;
}

}  // namespace camrig
