#include <algorithm>
#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <CLI/CLI.hpp>

#include "base/limits.h"
#include "camrig/v1/camrig.pb.h"
#include "cli/filming/table_options.h"
#include "cli/interruption.h"
#include "cli/live/connection_options.h"
#include "cli/live/reconnection.h"
#include "cli/live/room_lookup.h"
#include "cli/subcommand.h"
#include "client/connection.h"
#include "files/tables/event_summary.h"
#include "files/tables/event_table.h"
#include "files/tables/track_table.h"
#include "files/text_file.h"
#include "wire/commands.h"

namespace camrig {
namespace {

constexpr auto kFeedExamples = R"(Examples:
  camrig feed lap.csv
  camrig feed round.csv --events kills.csv --frame source
  camrig feed match.csv --server 192.0.2.7:7760 --udp --loop --frame z_up
  camrig feed car.csv --speed 2 --time-unit ms --columns time=Timestamp,x=px,y=py,z=pz

If the server is lost and comes back, it goes on from the present moment of the table.
The exit status is 1 if the server refuses anything or stays lost. Ctrl-C stops it cleanly.)";

constexpr std::size_t kRefusalsShown = 5;

struct FeedOptions {
  std::string path;
  std::optional<std::string> events;
  TableOptions table;
  client::Options connection;
  client::Duration reconnect = kDefaultReconnectTime;
  double speed = 1;
  bool loop = false;
};

// The leading samples that share one time.
std::span<const TrackSample> first_instant(std::span<const TrackSample> samples) {
  return {samples.begin(), std::ranges::find_if(samples, [&](const TrackSample& sample) {
            return sample.time != samples.front().time;
          })};
}

// From the start of one lap to the start of the next: the table, and one average interval more.
Seconds lap_length(const TrackTable& table) {
  constexpr Seconds kLoneInstant = 0.1;
  double intervals = -1;
  for (std::span rest = table.samples; !rest.empty(); ++intervals) {
    rest = rest.subspan(first_instant(rest).size());
  }
  return intervals > 0 ? table.duration() * (1 + (1 / intervals)) : kLoneInstant;
}

Result<> check_may_feed(client::Connection& connection) {
  return refuse_spectator(connection, "send targets", "a feeder's or an operator's");
}

// Plays a table into a connection. Every deadline counts from the start, so lateness never adds up.
class TablePlayer {
 public:
  TablePlayer(const FeedOptions& options, const TrackTable& table, std::span<const Event> events,
              client::Connection& connection)
      : options_(options),
        table_(table),
        events_(events),
        connection_(connection),
        interests_(table.targets.size()) {}

  Result<> play() {
    const Seconds length = lap_length(table_);
    CAMRIG_TRY(play_lap(0));
    for (std::uint64_t lap = 1; options_.loop && !interrupted(); ++lap) {
      CAMRIG_TRY(play_lap(static_cast<double>(lap) * length));
    }
    if (!interrupted() || !connection_.lost()) {
      CAMRIG_TRY(connection_.flush());
      CAMRIG_TRY(listen({}));
    }
    fmt::print(stderr, "sent {} at {} by {} {}in {:.1f} s\n", counted(samples_, "sample"),
               counted(instants_, "instant"), options_.connection.udp ? "UDP" : "TCP",
               events_.empty() ? "" : fmt::format("and {} ", counted(events_sent_, "event")),
               elapsed().count());
    if (samples_missed_ + events_missed_ > 0) {
      fmt::print(stderr, "left out {} and {} that fell due while the server was lost\n",
                 counted(samples_missed_, "sample"), counted(events_missed_, "event"));
    }
    if (refusals_ > 0) {
      return invalid("the server refused {}", counted(refusals_, "message"));
    }
    return {};
  }

 private:
  [[nodiscard]] client::Duration elapsed() const {
    return std::chrono::steady_clock::now() - started_;
  }

  Result<> play_lap(Seconds lap_start) {
    has_jumped_.assign(table_.targets.size(), options_.loop);
    std::span events = events_;
    for (std::span rest = table_.samples; !rest.empty();) {
      const auto instant = first_instant(rest);
      const Seconds due = (lap_start + instant.front().time) / options_.speed;
      CAMRIG_TRY(wait_until(client::Duration(due)));
      if (interrupted()) {
        break;
      }
      CAMRIG_TRY(send_instant(instant, due));
      rest = rest.subspan(instant.size());
      // Before the next instant, so that whoever knows the tracks up to some time knows its events.
      while (!events.empty() &&
             (rest.empty() || events.front().time - table_.start <= rest.front().time)) {
        CAMRIG_TRY(send_event(events.front(), lap_start));
        events = events.subspan(1);
      }
    }
    return {};
  }

  Result<> send_event(const Event& event, Seconds lap_start) {
    const Seconds due = (lap_start + (event.time - table_.start)) / options_.speed;
    constexpr Seconds kLongestLead = 1;
    CAMRIG_TRY(wait_until(client::Duration(due - kLongestLead)));
    if (interrupted()) {
      return {};
    }
    if (was_missed(due)) {
      ++events_missed_;
      return {};
    }
    ++events_sent_;
    return ride_out(
        connection_.send(to_message(AddEvent{.event = event, .time = table_.start + due})));
  }

  Result<> send_instant(std::span<const TrackSample> samples, Seconds due) {
    for (const TrackSample& sample : samples) {
      has_jumped_[sample.target] = has_jumped_[sample.target] || sample.teleport;
      if (sample.interest >= 0) {
        interests_[sample.target] = sample.interest;
      }
    }
    if (was_missed(due)) {
      samples_missed_ += samples.size();
      return {};
    }
    FeedTargets targets{.time = table_.start + due};
    for (const TrackSample& sample : samples) {
      TargetUpdate& update = targets.updates.emplace_back(table_.update(sample));
      update.teleport = has_jumped_[sample.target];
      has_jumped_[sample.target] = false;
      if (back_at_) {  // The server may never have had it.
        update.interest = interests_[sample.target];
      }
    }
    samples_ += samples.size();
    ++instants_;
    return ride_out(connection_.send(to_message(std::move(targets))));
  }

  [[nodiscard]] bool was_missed(Seconds due) const { return back_at_ && due < *back_at_; }

  // Waits for a lost server, but not past the table's end.
  Result<> ride_out(const Result<>& outcome) {
    if (outcome) {
      return {};
    }
    const client::Duration left = client::Duration(table_.duration() / options_.speed) - elapsed();
    const auto is_back =
        reconnect(connection_, outcome.error(), options_.connection,
                  options_.loop ? options_.reconnect : std::min(options_.reconnect, left));
    CAMRIG_TRY(is_back);
    back_at_ = elapsed().count();
    return *is_back ? check_may_feed(connection_) : Result<>();
  }

  // Listens at least once, even when late. That also keeps the connection alive.
  Result<> wait_until(client::Duration due) {
    if (was_missed(due.count())) {
      return {};
    }
    do {
      CAMRIG_TRY(ride_out(listen(std::min(due - elapsed(), kInterruptionDelay))));
    } while (elapsed() < due && !interrupted());
    return {};
  }

  Result<> listen(client::Duration timeout) {
    const auto arrivals = connection_.poll(timeout);
    CAMRIG_TRY(arrivals);
    for (const Error& refusal : arrivals->refusals) {
      if (!options_.connection.udp &&
          (refusal.limit.ends_with("_rate") || refusal.limit.ends_with("_share"))) {
        fmt::print(stderr, "slowed: {}\n", refusal.message);
      } else if (++refusals_ <= kRefusalsShown) {
        fmt::print(stderr, "refused: {}\n", refusal.message);
      }
    }
    refusals_ += arrivals->refusals_dropped;
    return {};
  }

  const FeedOptions& options_;
  const TrackTable& table_;
  std::span<const Event> events_;
  client::Connection& connection_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::optional<Seconds> back_at_;  // When the connection was last made anew, since the start.
  // By target: whether a lap has begun or it has teleported since it was sent, and its last
  // interest.
  std::vector<bool> has_jumped_;
  std::vector<std::optional<double>> interests_;
  std::size_t samples_ = 0;
  std::size_t instants_ = 0;
  std::size_t events_sent_ = 0;
  std::size_t samples_missed_ = 0;
  std::size_t events_missed_ = 0;
  std::size_t refusals_ = 0;
};

Result<> feed_table(const FeedOptions& options) {
  const auto table = load_tracks(options.path, options.table);
  CAMRIG_TRY(table);
  const Seconds end = table->start + table->duration();
  TableOptions event_options = options.table;
  event_options.time_near = table->middle();
  const auto events = options.events ? load_events(*options.events, event_options) : EventTable();
  CAMRIG_TRY(events);
  std::string summary = table->summary;
  if (options.events) {
    const auto of_events = summarise_events(*events, table->start, end, table->targets);
    CAMRIG_TRY(of_events);
    summary += "\n" + *of_events;
  }
  auto connection = client::Connection::open(options.connection);
  CAMRIG_TRY(connection);
  CAMRIG_TRY(check_may_feed(*connection));
  catch_interruptions();
  fmt::print(stderr, "{}\n", summary);
  return TablePlayer(options, *table, events->during(table->start, end), *connection).play();
}

}  // namespace

void add_feed(CLI::App& app, Job& job) {
  CLI::App* feed = app.add_subcommand("feed", "Play a track table into a server in real time");
  const auto options = std::make_shared<FeedOptions>();
  feed->add_option("TRACKS", options->path, "A track table, or - for standard input")->required();
  feed->add_option("--events", options->events,
                   "A table of events to send with it, for directors and shake")
      ->type_name("FILE");
  add_connection_options(*feed, options->connection);
  add_reconnect_option(*feed, options->reconnect);
  add_clock_option(*feed, options->connection,
                   "A source clock of its own, for times unrelated to other feeders'");
  feed->add_flag("--udp", options->connection.udp, "Send the targets by UDP");
  feed->add_option("--speed", options->speed, "Play this many times as fast (default: 1)")
      ->type_name("X");
  feed->add_flag("--loop", options->loop, "Start again at the end, with a cut, until stopped");
  add_table_options(*feed, options->table);
  feed->footer(kFeedExamples);

  feed->callback([&job, options] {
    // Written so that NaN fails it, which CLI::Range lets through.
    const bool in_range =
        options->speed >= limits::kSlowestFeed && options->speed <= limits::kFastestFeed;
    if (!in_range) {
      throw CLI::ValidationError(
          "--speed",
          fmt::format("must be from {} to {}", limits::kSlowestFeed, limits::kFastestFeed));
    }
    if (options->path == kStandardStream && options->events == options->path) {
      throw CLI::ValidationError("only one of TRACKS and --events can be standard input");
    }
    job = [options] { return feed_table(*options); };
  });
}

}  // namespace camrig
