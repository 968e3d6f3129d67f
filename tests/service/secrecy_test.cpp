// The promise of the spectators' delay D: what a spectator receives up to time t is the same bytes,
// whatever feeders sent after t - D.
#include <algorithm>
#include <random>

#include "camera/catalogue.h"
#include "service/theatre.h"

namespace camrig::theatre {
namespace {

constexpr Tick kHeldTicks = 15;
constexpr Seconds kHeld = static_cast<double>(kHeldTicks) / kRate;
constexpr Tick kLastFork = 70;

// A feeder with every habit that makes a room revise its past. Its choices come from one seed.
class WildFeeder {
 public:
  explicit WildFeeder(Theatre& theatre) : theatre_(theatre) {}

  void reseed(std::uint32_t seed) { random_.seed(seed); }

  // Somewhere between this tick and the next.
  void act() {
    theatre_.now += between(0.01, 0.99) / kRate;
    for (Player& player : players_) {
      move(player);
    }
    if (chance(0.03)) {
      clock_lead_ += between(-3, 3);
    }
    if (chance(0.25)) {
      send(R"("event":{{"time":{},"kind":"k{}","subject":"{}","other":"{}","impulse":1}})",
           stamp() + between(-2 * kHeld, 1), pick(9), anyone(), anyone());
    }
    change_scenery();
    change_movers();
  }

 private:
  struct Player {
    std::string name;
    Vec3 position{};
    int silent_for = 0;
  };

  double between(double low, double high) {
    return low + ((high - low) * static_cast<double>(random_()) / std::mt19937::max());
  }
  bool chance(double share) { return between(0, 1) < share; }
  int pick(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }
  const std::string& anyone() { return players_.at(static_cast<std::size_t>(pick(3))).name; }
  [[nodiscard]] Seconds stamp() const { return theatre_.now + clock_lead_; }

  // The room may refuse it.
  template <typename... Args>
  void send(fmt::format_string<Args...> text, Args&&... args) {
    theatre_.feeder.ask(fmt::format(text, std::forward<Args>(args)...));
  }

  void move(Player& player) {
    const Metres stride = chance(0.03) ? 30 : 0.5;
    player.position += Vec3{between(-0.5, 1), 0, between(-1, 1)} * stride;
    if (player.silent_for > 0) {
      --player.silent_for;
    } else if (chance(0.04)) {
      player.silent_for = pick(2 * kHeldTicks);
    } else if (chance(0.01)) {
      send(R"("removeTarget":{{"name":"{}"}})", player.name);
    } else {
      const Seconds late = chance(0.1) ? between(0, 0.9) : 0;
      send(
          R"("targets":{{"time":{},"updates":[{{"name":"{}","position":[{},0,{}],"interest":{}}}]}})",
          stamp() - late, player.name, player.position.x, player.position.z, pick(4));
    }
  }

  void change_scenery() {
    const Vec3 near = players_.front().position;
    if (chance(0.3)) {
      send(R"("setObstacle":{{"time":{},"obstacle":{{"name":"o{}","shape":"SPHERE","radius":1,)"
           R"("position":[{},1,{}]}}}})",
           stamp(), pick(2), near.x + between(-3, 3), near.z + between(1, 5));
    }
    if (chance(0.05)) {
      send(R"("removeObstacle":{{"name":"o{}"}})", pick(2));
    }
    if (chance(0.1)) {
      send(
          R"("setLevel":{{"mesh":{{"vertices":[-99,-1,{0},99,-1,{0},0,99,{0}],"triangles":[0,1,2]}}}})",
          near.z + between(1, 6));
      theatre_.finish_jobs();
    }
  }

  void change_movers() {
    if (chance(0.1)) {
      send(R"("setTarget":{{"name":"bot","mover":"path","params":{{"destination":[{},0,{}]}}}})",
           between(-9, 9), between(-9, 9));
    }
    send(R"("setTarget":{{"name":"pawn","mover":"steer","params":{{"camera":"live","speed":{}}}}})",
         1 + pick(4));
    send(R"("input":{{"target":"pawn","sequence":{},"move":[{},0,1]}})", ++inputs_, between(-1, 1));
  }

  Theatre& theatre_;
  std::mt19937 random_{1};
  std::array<Player, 3> players_{{{"a"}, {"b", {4, 0, 0}}, {"c", {0, 0, -4}}}};
  Seconds clock_lead_ = 1000;
  int inputs_ = 0;
};

std::string settings_for(const RigType& type, Seconds delay, Seconds foresight) {
  const std::map<std::string_view, std::string_view> particular{
      {"head", R"("target":"b","watch":"live")"},
      {"group", R"("targets":["a","b","bot"])"},
      {"rail", R"("target":"a","points":[[-20,3,9],[40,3,9]])"},
      {"keyframes", R"("target":"pawn","start":1002,"keys":[[0,3,9],[9,3,0]])"},
      {"director", R"("sources":["live","auto","post"],"own_shots":true,"min_shot":0.5)"},
  };
  const auto found = particular.find(type.kind.name);
  return fmt::format(R"({},"delay":{},"foresight":{})",
                     found != particular.end() ? found->second : R"("target":"a")", delay,
                     foresight);
}

// Every rig is the room's, and each that can be is the spectator's too. Half have foresight.
void set_up_cameras(Theatre& theatre, Seat& watcher) {
  theatre.crew.must(set_camera("live", "chase", R"("target":"a")"));
  theatre.crew.must(set_camera("auto", "follow", R"("target":"b","delay":"auto")"));
  theatre.crew.must(set_camera("post", "tripod", R"("target":"c")"));
  std::string names;
  for (bool foresees = false; const RigType& type : rig_catalogue()) {
    const std::string name(type.kind.name);
    foresees = !foresees;
    theatre.crew.must(set_camera(name, name, settings_for(type, kHeld, foresees ? 0 : 0.5)));
    theatre.spectator.ask(
        set_camera("my " + name, name, settings_for(type, kHeld, foresees ? 0.5 : 0)));
    names += fmt::format(R"({}"{}")", names.empty() ? "" : ",", name);
  }
  theatre.spectator.must(set_camera("my auto", "follow", R"("target":"b","delay":"auto")"));
  theatre.spectator.must(set_camera("my crowd", "group", ""));
  EXPECT_EQ(theatre.spectator.describe().cameras_size(), rig_catalogue().size());
  theatre.spectator.must(R"("subscribe":{"all":true,"targets":true})");
  watcher.must(fmt::format(R"("subscribe":{{"cameras":[{}]}})", names));
}

void work_cameras(Seat& crew, Tick tick) {
  static const std::multimap<Tick, std::string> kCues{
      {24, R"("setPlayhead":{"camera":"live","speed":0})"},
      {24, set_camera("director", "", R"("take":"live")")},
      {33, set_camera("late", "tripod", R"("target":"a")")},
      {35, set_camera("director", "", R"("take":"late")")},
      {40, set_camera("live", "", R"("delay":1.6)")},
      {44, R"("setPlayhead":{"camera":"auto","back":0.5,"speed":0.5})"},
      {44, set_camera("director", "", R"("take":"auto")")},
      {50, R"("setPlayhead":{"camera":"chase","back":1,"speed":3})"},
      {52, set_camera("director", "", R"("take":"")")},
      {55, set_camera("boom", "", R"("delay":1.2)")},
      {60, set_camera("boom", "", R"("delay":1.5)")},
      {62, R"("setPlayhead":{"camera":"follow","time":6.2})"},
      {66, R"("setPlayhead":{"camera":"post","back":3,"speed":2})"},
      {66, set_camera("director", "", R"("take":"post")")},
      {75, R"("setPlayhead":{"camera":"orbit","speed":-1})"},
  };
  const auto [first, end] = kCues.equal_range(tick);
  for (auto cue = first; cue != end; ++cue) {
    crew.must(cue->second);
  }
}

// Refusals tell things too.
void pry(Seat& spectator, Tick tick) {
  const Seconds now = static_cast<double>(tick) / kRate;
  spectator.describe();
  spectator.must(R"("getTimeline":{"camera":"director"})");
  spectator.ask(R"("getLevel":{})");
  spectator.ask(R"("getTimeline":{"camera":"auto"})");
  spectator.ask(fmt::format(R"("setPlayhead":{{"camera":"my boom","sourceTime":{}}})", 1e6));
  spectator.ask(fmt::format(R"("setPlayhead":{{"camera":"my chase","time":{},"speed":0}})", now));
  spectator.must(fmt::format(R"("input":{{"camera":"my orbit","sequence":{},"look":[{},0]}})",
                             tick + 1, tick));
}

struct Tapes {
  std::vector<Received> spectator;
  std::vector<Received> watcher;  // An operator, of the room's cameras that have the delay.
};

// If there is a `fork`, the feeder goes its own way straight after that tick.
Tapes play(std::uint32_t seed, std::optional<Tick> fork) {
  Theatre theatre({.spectators = {.delay = kHeld, .cameras = kMostOwnCameras}});
  Seat watcher = theatre.seat(Role::Operator);
  set_up_cameras(theatre, watcher);
  WildFeeder feeder(theatre);
  feeder.reseed(seed);
  for (Tick tick = 0; tick <= fork.value_or(kLastFork) + kHeldTicks; ++tick) {
    work_cameras(theatre.crew, tick);
    if (tick == fork) {
      feeder.reseed(seed + static_cast<std::uint32_t>(1000 * tick));
    }
    feeder.act();
    theatre.run_tick(tick + 1);
    pry(theatre.spectator, tick + 1);
  }
  return {theatre.spectator.tape, watcher.tape};
}

// The tick at which one tape first departs from the other, if it does.
std::optional<Tick> parting_of(const std::vector<Received>& one,
                               const std::vector<Received>& other) {
  const auto [here, there] = std::ranges::mismatch(one, other, [](const auto& a, const auto& b) {
    return a.time == b.time && a.bytes == b.bytes;
  });
  if (here == one.end() || there == other.end()) {
    return std::nullopt;
  }
  return static_cast<Tick>(std::lround(std::min(here->time, there->time) * kRate));
}

void check_secrecy(std::uint32_t seed, std::initializer_list<Tick> forks) {
  const Tapes plain = play(seed, std::nullopt);
  for (const Tick fork : forks) {
    SCOPED_TRACE(fmt::format("seed {}, fork after tick {}", seed, fork));
    const Tapes forked = play(seed, fork);
    // Not before, and not later either.
    EXPECT_EQ(parting_of(plain.spectator, forked.spectator), fork + kHeldTicks + 1);
    // A delay on the room's own cameras would not have been enough.
    EXPECT_LE(parting_of(plain.watcher, forked.watcher).value_or(kLastFork * 2), fork + kHeldTicks);
  }
}

TEST(Secrecy, ASpectatorLearnsNothingOfWhatWasFedWithinTheDelay) {
  check_secrecy(1, {22, 43, kLastFork});
}

// `./dev soak` runs it.
TEST(Secrecy, DISABLED_NorWithManyMoreFeeders) {
  for (std::uint32_t seed = 2; seed <= 40; ++seed) {
    check_secrecy(seed,
                  {20 + (seed % 10), 30 + (seed % 13), 45 + (seed % 11), kLastFork - (seed % 14)});
  }
}

}  // namespace
}  // namespace camrig::theatre
