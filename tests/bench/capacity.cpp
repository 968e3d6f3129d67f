// How many spectators and rooms a server carries, and how its costs grow with them.
#include "figures.h"
#include "rounds.h"
#include "senders.h"
#include "wire/commands.h"

namespace camrig::bench {
namespace {

// `small` and `large` differ in load by ten times. Time is for each pose, as a full core would
// otherwise hide what the larger lacks.
void add_growth(std::string_view load, const Reception& small, const Reception& large,
                Figures& figures) {
  const auto add = [&](std::string_view cost, double of_large, double of_small, const char* unit) {
    figures.push_back({.name = fmt::format("ten times the {}: {}", load, cost),
                       .cost = of_large,
                       .baseline = of_small,
                       .target = "at most 12 times",
                       .met = of_large <= 12 * of_small,
                       .unit = unit});
  };
  const double small_share = 100 * small.core_share();
  add("core", 10 * small_share * large.cpu_a_pose() / small.cpu_a_pose(), small_share, "%");
  add("memory", large.heap_growth / 1e6, small.heap_growth / 1e6, "MB");
}

Result<> add_crowd(const std::string& program, const Crowd& crowd, Figures& figures) {
  const auto full = send_by_camrig(program, crowd, kLongSitting);
  CAMRIG_TRY(full);
  Crowd tenth = crowd;
  tenth.size /= 10;
  const auto small = send_by_camrig(program, tenth, kLongSitting);
  CAMRIG_TRY(small);
  const std::string_view pace = crowd.batch_time > 0 ? "batched" : "unbatched";
  // A server that is only just too slow falls behind for many seconds before it skips a tick.
  const Seconds usual_lateness = quantile(full->lateness, 0.5);
  const auto size = static_cast<double>(crowd.size);
  const Seconds length = full->end - full->start;
  figures.insert(
      figures.end(),
      {{.name = fmt::format("{} by UDP on a core, {}: ticks that each missed", crowd.size, pace),
        .cost = full->ticks_missed / size,
        .target = "none, and median lateness under a tick",
        .met = full->ticks_missed == 0 && usual_lateness < 1 / kTicksASecond,
        .unit = ""},
       {.name = "  poses that each got", .cost = full->poses_a_second() / size, .unit = "/s"},
       {.name = "  the server's share of its core", .cost = 100 * full->core_share(), .unit = "%"},
       {.name = "  the receivers' share of theirs",
        .cost = 100 * full->load_cpu / length,
        .unit = "%"},
       {.name = "  tick lateness: median", .cost = 1e3 * usual_lateness, .unit = "ms"},
       {.name = "  tick lateness: 99th percentile",
        .cost = 1e3 * quantile(full->lateness, 0.99),
        .unit = "ms"},
       {.name = "  tick to arrival: 99th percentile",
        .cost = 1e3 * quantile(full->delays, 0.99),
        .unit = "ms"}});
  add_growth(fmt::format("spectators, {}", pace), *small, *full, figures);
  return {};
}

// Each has `chase` cameras on movers, and one spectator who watches one of those by UDP.
struct RoomLoad {
  std::size_t count = 0;
  int cameras = 0;
  int movers = 0;
  std::uint32_t tick_rate = 60;
};

Result<> furnish(Peer& crew, const RoomLoad& rooms) {
  for (int camera = 0; camera < rooms.cameras; ++camera) {
    crew.send(to_message(SetCamera{.name = std::to_string(camera),
                                   .rig = "chase",
                                   .params = {{"target", std::to_string(camera % rooms.movers)}}}));
  }
  for (int mover = 0; mover < rooms.movers; ++mover) {
    const Value::List lap{Vec3{mover, 0, 0}, Vec3{20, 0, 5}, Vec3{5, 0, 20}};
    crew.send(
        to_message(SetTarget{.name = std::to_string(mover),
                             .mover = "path",
                             .params = {{"points", lap}, {"curve", "spline"}, {"end", "loop"}}}));
  }
  v1::ClientMessage ping;
  ping.mutable_ping();
  CAMRIG_TRY(crew.request(ping));
  return {};
}

Result<Reception> run_rooms(const std::string& program, const RoomLoad& rooms, Cores cores,
                            int threads, const Sitting& sitting) {
  // With a short history, memory stops growing within 3 s.
  const auto server =
      ServerProcess::camrig(program, cores, {"--history=1", fmt::format("--threads={}", threads)});
  CAMRIG_TRY(server);
  auto audience = Audience::with_room_for(rooms.count);
  CAMRIG_TRY(audience);
  for (std::size_t room = 0; room < rooms.count; ++room) {
    v1::Hello hello;
    hello.set_room(std::to_string(room));
    hello.set_tick_rate(rooms.tick_rate);
    auto crew = server->join_as_operator(Transport::Binary, hello);
    CAMRIG_TRY(crew);
    CAMRIG_TRY(furnish(*crew, rooms));
    auto spectator = Peer::join(Transport::Udp, server->port, hello);
    CAMRIG_TRY(spectator);
    CAMRIG_TRY(spectator->subscribe("0"));
    audience->add(std::move(*spectator));
  }
  auto reception = audience->watch(*server->child, sitting);
  CAMRIG_TRY(reception);
  const auto growth = server->heap_growth();
  CAMRIG_TRY(growth);
  reception->heap_growth = *growth;
  return reception;
}

Result<Figures> two_threads_beside_one(const std::string& program) {
  // More than two cores can do. At this rate few of the ticks that run follow a skip, and so cut.
  constexpr RoomLoad kHeavy{.count = 4, .cameras = 2500, .movers = 25, .tick_rate = 1000};
  constexpr Sitting kSitting{.settle = 1, .length = 3};
  const auto one = run_rooms(program, kHeavy, Cores::Both, 1, kSitting);
  CAMRIG_TRY(one);
  const auto two = run_rooms(program, kHeavy, Cores::Both, 2, kSitting);
  CAMRIG_TRY(two);
  if (two->most_poses > 0.9 * kHeavy.tick_rate * kSitting.length) {
    return fail(ErrorCode::FailedPrecondition,
                "a room kept up, so it needs more cameras to be bound by compute");
  }
  return Figures{{.name = "ticks of overloaded rooms on two threads, beside one",
                  .cost = two->poses_a_second(),
                  .baseline = one->poses_a_second(),
                  .target = "at least 1.7 times",
                  .met = two->poses_a_second() >= 1.7 * one->poses_a_second(),
                  .unit = "/s"},
                 {.name = "  the server's share of a core",
                  .cost = 100 * two->core_share(),
                  .baseline = 100 * one->core_share(),
                  .unit = "%"}};
}

Result<Figures> ten_times_the_rooms(const std::string& program) {
  constexpr Sitting kSitting{.settle = 3, .length = 2};
  const auto few =
      run_rooms(program, {.count = 20, .cameras = 10, .movers = 10}, Cores::Sender, 1, kSitting);
  CAMRIG_TRY(few);
  const auto many =
      run_rooms(program, {.count = 200, .cameras = 10, .movers = 10}, Cores::Sender, 1, kSitting);
  CAMRIG_TRY(many);
  Figures figures;
  add_growth("rooms", *few, *many, figures);
  return figures;
}

}  // namespace

Result<Figures> measure_crowds(const std::string& program) {
  Figures figures;
  CAMRIG_TRY(add_crowd(program, {.size = 2000}, figures));
  CAMRIG_TRY(add_crowd(program, {.size = 10000, .batch_time = kBatchTime}, figures));
  return figures;
}

Result<Figures> measure_threads(const std::string& program) {
  return median_of_rounds([&] { return two_threads_beside_one(program); });
}

Result<Figures> measure_rooms(const std::string& program) {
  return median_of_rounds([&] { return ten_times_the_rooms(program); });
}

}  // namespace camrig::bench
