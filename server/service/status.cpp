#include "service/status.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "base/version.h"
#include "camrig/v1/camrig.pb.h"
#include "wire/codec.h"

namespace camrig {
namespace {

constexpr Seconds kMostOverdue = 1;

void add_tick_metrics(const Metrics& metrics, MetricsPage& page) {
  page.begin("tick_duration_seconds", "histogram",
             "Time to run a room's tick, send its frames and queue its log.")
      .add_histogram(metrics.tick_time);
  page.begin("tick_lateness_seconds", "histogram", "From when a tick was due to when it began.")
      .add_histogram(metrics.tick_lateness);
  page.begin("ticks_skipped_total", "counter", "Ticks left out after a stall.")
      .add(metrics.ticks_skipped);
  page.begin("poses_sent_total", "counter", "Poses sent, counted for each subscriber.")
      .add(metrics.poses_sent);
  page.begin("poses_skipped_total", "counter", "Poses that a slow reader was never sent.")
      .add(metrics.poses_skipped);
}

void add_client_metrics(const Service& service, MetricsPage& page) {
  std::map<std::string_view, std::size_t> clients{{"none", 0}};
  for (const Role role : {Role::Spectator, Role::Feeder, Role::Operator}) {
    clients[name_of(role)] = 0;
  }
  for (const auto& [id, session] : service.sessions()) {
    ++clients[session.room != nullptr ? name_of(session.role) : "none"];
  }
  page.begin("clients", "gauge", "Connected clients. Their role is none until a hello succeeds.");
  for (const auto& [role, count] : clients) {
    page.add(count, metric_label("role", role));
  }

  const Metrics& metrics = service.metrics();
  page.begin("refusals_total", "counter", "Messages and connections refused, by code and limit.");
  for (const auto& [cause, count] : metrics.refusals) {
    const v1::Error::Code code = error_message({cause.first}).error().code();
    page.add(count, metric_label("code", v1::Error::Code_Name(code)) + "," +
                        metric_label("limit", cause.second));
  }
  page.begin("datagrams_dropped_total", "counter", "Datagrams received and not acted on.")
      .add(metrics.datagrams_unproven, metric_label("cause", "unproven"))
      .add(metrics.datagrams_over_rate, metric_label("cause", "rate"))
      .add(metrics.datagrams_over_backlog, metric_label("cause", "backlog"));
}

// A target that was placed once has no feed.
std::optional<Seconds> newest_fed_sample(const Targets& targets) {
  std::optional<Seconds> newest;
  for (const auto& [name, track] : targets.tracks().all()) {
    const Seconds time = track.newest().time;
    if (track.removed() || newest >= time || targets.movers().contains(name)) {
      continue;
    }
    const FeedCounts* counts = targets.tracks().counts_of(name);
    if (counts != nullptr && counts->samples > 1) {
      newest = time;
    }
  }
  return newest;
}

void add_room_metrics(const Rooms& rooms, Seconds now, MetricsPage& page) {
  page.begin("rooms", "gauge", "Open rooms.").add(rooms.all().size());
  page.begin("cameras", "gauge", "A room's cameras, without spectators' own.");
  for (const auto& [name, room] : rooms.all()) {
    page.add_of_room(name, room.show().camera_count());
  }
  page.begin("feed_age_seconds", "gauge", "Age of the newest sample that a room was fed.");
  for (const auto& [name, room] : rooms.all()) {
    const Room& world = room.world();
    if (const std::optional<Seconds> newest = newest_fed_sample(world.targets())) {
      // A log that is played has a time of its own.
      const Seconds present = std::min(room.room_time(now), world.time_of(world.tick() + 1));
      page.add_of_room(name, std::max(present - *newest, 0.0));
    }
  }
}

MetricsPage metrics_here(const Service& service, Seconds now) {
  const auto& [commons, thread] = service.station();
  MetricsPage page(commons->threads() > 1 ? metric_label("thread", std::to_string(thread)) : "");
  add_tick_metrics(service.metrics(), page);
  add_client_metrics(service, page);
  add_room_metrics(service.rooms(), now, page);
  for (const std::unique_ptr<Bridge>& bridge : service.bridges()) {
    bridge->write_metrics(page);
  }
  return page;
}

Result<> check_ready_here(const Service& service, Seconds now) {
  const auto is_resuming = [](const auto& room) { return room.second.is_resuming(); };
  if (std::ranges::any_of(service.rooms().all(), is_resuming)) {
    return fail(ErrorCode::Unavailable, "a resumed room is waiting for its first tick");
  }
  for (const std::unique_ptr<Bridge>& bridge : service.bridges()) {
    CAMRIG_TRY(bridge->check_ready(now));
  }
  return {};
}

bool has_crew_here(const Service& service) {
  return std::ranges::any_of(service.sessions(), [](const auto& each) {
    return each.second.room != nullptr && each.second.role != Role::Spectator;
  });
}

Seconds longest_delay_here(const Service& service) {
  Seconds longest = 0;
  for (const auto& [name, room] : service.rooms().all()) {
    longest = std::max(longest, room.spectator_delay());
  }
  return longest;
}

}  // namespace

void post_report(const Service& service, Seconds now) {
  const auto& [commons, thread] = service.station();
  commons->post(thread, std::make_shared<ThreadReport>(
                            ThreadReport{.next_due = now + kThreadReportPeriod,
                                         .readiness = check_ready_here(service, now),
                                         .has_crew = has_crew_here(service),
                                         .longest_spectator_delay = longest_delay_here(service),
                                         .metrics = metrics_here(service, now)}));
}

Result<> check_health(const Service& service, Seconds now) {
  Seconds due = service.next_deadline();
  for (const auto& report : service.station().commons->reports()) {
    due = std::min(due, report->next_due);
  }
  if (const Seconds overdue = now - due; overdue > kMostOverdue) {
    return fail(ErrorCode::Unavailable, "ticks have stopped: one is {:.1f} s overdue", overdue);
  }
  return {};
}

Result<> check_readiness(const Service& service, Seconds now) {
  CAMRIG_TRY(check_health(service, now));
  for (const auto& report : service.station().commons->reports()) {
    CAMRIG_TRY(report->readiness);
  }
  return check_ready_here(service, now);
}

bool has_crew(const Service& service) {
  return has_crew_here(service) ||
         std::ranges::any_of(service.station().commons->reports(), &ThreadReport::has_crew);
}

Seconds longest_spectator_delay(const Service& service) {
  Seconds longest = longest_delay_here(service);
  for (const auto& report : service.station().commons->reports()) {
    longest = std::max(longest, report->longest_spectator_delay);
  }
  return longest;
}

std::string metrics_text(const Service& service, Seconds now, const Token* token) {
  MetricsPage page;
  page.begin("build_info", "gauge", "Always 1.").add(1, metric_label("version", version()));
  page.add_all(metrics_here(service, now));
  for (const auto& report : service.station().commons->reports()) {
    page.add_all(report->metrics);
  }
  if (const auto& log_health = service.metrics().log_health) {
    const LogHealth logs = log_health();
    page.begin("log_backlog_bytes", "gauge", "Replay logs waiting for the disk.")
        .add(logs.backlog_bytes);
    page.begin("log_faults_total", "counter",
               "Files ended, or not begun, because the disk failed or fell behind.")
        .add(logs.faults);
  }
  return page.text([&](std::string_view room) { return token == nullptr || token->covers(room); });
}

}  // namespace camrig
