#include <algorithm>
#include <map>

#include <spdlog/spdlog.h>

#include "camera/catalogue.h"
#include "camrig/v1/camrig.pb.h"
#include "figures.h"
#include "service/service.h"
#include "support/heap_count.h"
#include "town.h"
#include "wire/commands.h"

namespace camrig::bench {
namespace {

constexpr Town kSmallTown{.blocks_a_side = 3};
// Past the room's minute of history, and the 2 s that it keeps to spare.
constexpr Tick kFillingTicks = Tick{70} * 60;
constexpr Tick kCountedTicks = Tick{60} * 60;

// Too long for a string to hold in itself, so that a copy of one is seen.
std::string long_name(std::string_view name) {
  return fmt::format("{}_with_a_long_name", name);
}

// Every rig, with and without foresight. One director has sources, and one makes its own shots.
std::vector<SetCamera> cameras_of_every_rig() {
  const Value::List path{Vec3{12, 3, -10}, Vec3{12, 4, 20}, Vec3{12, 3, 50}};
  const Value::List sources{long_name("chase0"), long_name("tripod0"), long_name("group0")};
  std::vector<SetCamera> cameras;
  for (const int foresight : {0, 1}) {
    std::map<std::string_view, Params> special{
        {"chase", {{"shake.amplitude", 1}}},
        {"head", {{"watch", long_name("chase0")}}},
        {"rail", {{"points", path}}},
        {"keyframes", {{"keys", path}, {"end", "loop"}}},
        {"group", {{"target", {}}}},
        {"director", {{"target", {}}, {"sources", foresight == 0 ? Value() : Value(sources)}}}};
    for (const RigType& rig : rig_catalogue()) {
      Params params = special[rig.kind.name];
      params.emplace("target", long_name(kSmallTown.runner_at(foresight, 0).name));
      params.emplace("foresight", foresight);
      cameras.push_back({long_name(fmt::format("{}{}", rig.kind.name, foresight)),
                         std::string(rig.kind.name), params});
    }
  }
  return cameras;
}

Result<std::vector<Action>> busy_room_setup() {
  const auto level = Level::build(kSmallTown.mesh());
  CAMRIG_TRY(level);
  const Value::List block{Vec3{12, 0, 12}, Vec3{36, 0, 12}, Vec3{36, 0, 36}, Vec3{12, 0, 36}};
  std::vector<Action> actions{
      SetLevel{*level}, SetTarget{long_name("cart"), "path", {{"points", block}, {"end", "loop"}}},
      SetTarget{long_name("player"), "steer", {{"position", Vec3{12, 0, 12}}}},
      SetObstacle{{.name = long_name("load"),
                   .shape = Obstacle::Shape::Sphere,
                   .radius = 1,
                   .target = long_name("cart")}}};
  for (const SetCamera& camera : cameras_of_every_rig()) {
    actions.emplace_back(camera);
  }
  return actions;
}

// The feed of 23 runners, and the input of a player who walks in circles and looks about.
std::vector<Action> busy_room_traffic(Tick tick, Seconds now) {
  FeedTargets feed{.time = now};
  for (int index = 0; index < 23; ++index) {
    TargetUpdate& runner = feed.updates.emplace_back(kSmallTown.runner_at(index, now));
    runner.name = long_name(runner.name);
  }
  const InputState input{.sequence = static_cast<std::uint32_t>(tick + 1),
                         .look_degrees = {20 * now, 0},
                         .move = {0.3, 0, 1}};
  return {feed, ApplyInput{.target = long_name("player"), .state = input},
          ApplyInput{.camera = long_name("orbit0"), .state = input}};
}

// Adds up the allocations of what it is given to run in the steady ticks.
struct HeapTally {
  void run(Tick tick, const auto& work) {
    const std::uint64_t before = test::allocations_so_far();
    work();
    (tick > kFillingTicks ? steady : filling) +=
        static_cast<double>(test::allocations_so_far() - before);
  }

  [[nodiscard]] Figure figure(std::string_view what, std::string target) const {
    return {fmt::format("allocations in {} ticks: {}", kCountedTicks, what),
            steady,
            0,
            std::move(target),
            steady == 0,
            ""};
  }

  double filling = 0;
  double steady = 0;
};

Result<Figures> room_allocations(const std::vector<Action>& setup) {
  Room room({});
  for (const Action& action : setup) {
    CAMRIG_TRY(room.apply({action}));
  }
  HeapTally applying;
  HeapTally stepping;
  for (Tick tick = 1; tick <= kFillingTicks + kCountedTicks; ++tick) {
    for (const Action& action : busy_room_traffic(tick, room.time_of(tick))) {
      const Command command{action, 1, room.time_of(tick)};
      Result<> applied;
      applying.run(tick, [&] { applied = room.apply(command); });
      CAMRIG_TRY(applied);
    }
    stepping.run(tick, [&] { room.step(tick); });
  }
  if (applying.filling == 0 || stepping.filling == 0) {
    return invalid("no allocation was seen while the history filled, so they are not counted");
  }
  for (const SetCamera& camera : cameras_of_every_rig()) {
    const Pose* const pose = room.cameras().pose_of(camera.name);
    if (pose == nullptr || pose->status != PoseStatus::Tracking) {
      return invalid("camera {} was not filming", camera.name);
    }
  }
  return Figures{stepping.figure("Room::step", "none"),
                 applying.figure("Room::apply, feed and input", "none")};
}

// A client in memory, which reads at once and keeps nothing.
struct CountingLink final : Link {
  void send_reply(std::string_view message) override {
    v1::ServerMessage reply;
    if (reply.ParseFromString(std::string(message)) && reply.has_error()) {
      refusal = reply.error().message();
    }
  }
  void send_frame(const std::shared_ptr<const std::string>& /*message*/) override { ++messages; }
  void resume() override {}
  void close(const Error& error) override { refusal = error.message; }
  [[nodiscard]] bool is_backed_up() const override { return false; }
  [[nodiscard]] bool is_busy() const override { return false; }
  [[nodiscard]] bool is_gone() const override { return false; }

  Tick messages = 0;
  std::string refusal;
};

struct NoDatagrams final : DatagramSender {
  void send(const UdpPath& /*path*/, std::string_view /*datagram*/) override {}
};

// With no `camera`, it subscribes to nothing.
Result<ClientId> join_in_memory(Service& service, CountingLink& link, const std::string& camera) {
  const ClientId client = service.connect(link, Encoding::Binary, {});
  v1::ClientMessage message;
  message.mutable_hello()->set_version(1);
  service.receive(client, message.SerializeAsString(), 0);
  if (!camera.empty()) {
    message.mutable_subscribe()->add_cameras(camera);
    message.mutable_subscribe()->set_batch_time(0.1);
    service.receive(client, message.SerializeAsString(), 0);
  }
  if (!link.refusal.empty()) {
    return invalid("a client was refused: {}", link.refusal);
  }
  return client;
}

Result<Figures> service_allocations(const std::vector<Action>& setup) {
  CountingLink feeder_link;
  std::vector<CountingLink> links(1000);
  NoDatagrams udp;
  Service service({}, udp, {});
  CAMRIG_TRY(service.start({{.name = "main", .actions = setup}}, 0));
  const Result<ClientId> feeder = join_in_memory(service, feeder_link, "");
  CAMRIG_TRY(feeder);
  const std::vector<SetCamera> cameras = cameras_of_every_rig();
  for (std::size_t index = 0; index < links.size(); ++index) {
    CAMRIG_TRY(join_in_memory(service, links[index], cameras[index % cameras.size()].name));
  }
  HeapTally receiving;
  HeapTally advancing;
  constexpr Tick kTicks = kFillingTicks + kCountedTicks;
  for (Tick tick = 0; tick <= kTicks; ++tick) {
    const Seconds now = service.next_deadline();
    for (const Action& action : busy_room_traffic(tick, now)) {
      const std::string message = to_message(action).SerializeAsString();
      receiving.run(tick, [&] { service.receive(*feeder, message, now); });
    }
    advancing.run(tick, [&] { service.advance(now); });
  }
  if (!feeder_link.refusal.empty()) {
    return invalid("the feeder was refused: {}", feeder_link.refusal);
  }
  for (const CountingLink& link : links) {
    if (link.messages < kTicks / 8 || link.messages > kTicks / 5) {
      return invalid("a subscriber got {} messages in {} ticks, which is not one each 0.1 s. {}",
                     link.messages, kTicks, link.refusal);
    }
  }
  return Figures{advancing.figure("serving 1,000 subscribers", "none"),
                 receiving.figure("decoding feed and input", "")};
}

}  // namespace

Result<Figures> measure_allocations(const std::string& /*program*/) {
  spdlog::set_level(spdlog::level::warn);
  const auto setup = busy_room_setup();
  CAMRIG_TRY(setup);
  Result<Figures> figures = room_allocations(*setup);
  CAMRIG_TRY(figures);
  // Counted apart, since only such a director resets lookaheads at each cut.
  std::vector<Action> foreseeing = *setup;
  foreseeing.emplace_back(SetCamera{"foreseeing", "director", {{"foresight", 4}}});
  Result<Figures> with_foresight = room_allocations(foreseeing);
  CAMRIG_TRY(with_foresight);
  figures->push_back(with_foresight->front());
  figures->back().name += ", own shots with foresight";
  const Result<Figures> served = service_allocations(*setup);
  CAMRIG_TRY(served);
  figures->insert(figures->end(), served->begin(), served->end());
  return figures;
}

}  // namespace camrig::bench
