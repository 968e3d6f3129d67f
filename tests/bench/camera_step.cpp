#include <fmt/format.h>

#include "figures.h"
#include "replay/tick_scribe.h"
#include "room/room.h"
#include "step_baselines.h"
#include "timed_run.h"
#include "town.h"

namespace camrig::bench {
namespace {

constexpr int kChasers = 10'000;
constexpr Town kLargeTown{.blocks_a_side = 41};
constexpr int kWarmUpTicks = 120;
// Foresight makes its sums afresh every 3 s, so a round must last that long to pay for it once.
constexpr int kTimedTicks = 180;
constexpr int kStepRounds = 3;

Result<> add_chase_cameras(Room& room, int count, Seconds foresight = 0) {
  for (int index = 0; index < count; ++index) {
    const Params params{{"target", kLargeTown.runner_at(index, 0).name},
                        {"pivot", Vec3{0, 1.4, 0}},
                        {"foresight", foresight}};
    CAMRIG_TRY(room.apply({SetCamera{fmt::format("camera{}", index), "chase", params}}));
  }
  return {};
}

Command runners_now(const Room& room, int count) {
  const Seconds now = room.time_of(room.tick());
  FeedTargets targets{.time = now};
  for (int index = 0; index < count; ++index) {
    targets.updates.push_back(kLargeTown.runner_at(index, now));
  }
  return {.action = std::move(targets), .time = now};
}

struct Chasing {
  int cameras = kChasers;
  Seconds foresight = 0;
  std::shared_ptr<const Level> level;
  int rounds = kStepRounds;
};

struct ChaseCost {
  double step_nanoseconds = 0;  // For one camera.
  double feed_nanoseconds = 0;  // For one target.
  std::vector<Metres> booms;    // From each camera to its subject, at the end of each round.
};

Result<> note_booms(const Room& room, const Chasing& load, std::vector<Metres>& booms) {
  int moving = 0;
  for (int index = 0; index < load.cameras; ++index) {
    const Camera& camera = *room.cameras().find(fmt::format("camera{}", index));
    const std::optional<Pose>& pose = camera.pose();
    if (!pose || pose->status != PoseStatus::Tracking || !camera.subject() ||
        room.time_of(room.tick()) - pose->time < load.foresight) {
      return invalid("{} was not following its target with {} s of foresight", camera.name(),
                     load.foresight);
    }
    booms.push_back(glm::distance(pose->position, *camera.subject()));
    moving += glm::length(pose->velocity) > 0.1 ? 1 : 0;
  }
  // A few may be cutting, or held by a wall.
  if (moving < 0.95 * load.cameras) {
    return invalid("only {} of {} cameras were moving", moving, load.cameras);
  }
  return {};
}

Result<ChaseCost> cost_of_chasing(const Chasing& load) {
  // A minute of 10,000 targets would take 5 GB, of which a step reads nothing.
  Room room({.history = 0});
  CAMRIG_TRY(room.apply({SetLevel{load.level}}));
  CAMRIG_TRY(add_chase_cameras(room, load.cameras, load.foresight));
  ChaseCost cost;
  std::vector<Seconds> stepping(load.rounds);
  std::vector<Seconds> feeding(load.rounds);
  for (int tick = -kWarmUpTicks; tick < load.rounds * kTimedTicks; ++tick) {
    const Command feed = runners_now(room, load.cameras);
    const Seconds start = thread_time();
    CAMRIG_TRY(room.apply(feed));
    const Seconds fed = thread_time();
    room.step(room.tick() + 1);
    if (tick >= 0) {
      stepping[tick / kTimedTicks] += thread_time() - fed;
      feeding[tick / kTimedTicks] += fed - start;
    }
    if (tick % kTimedTicks == kTimedTicks - 1) {
      CAMRIG_TRY(note_booms(room, load, cost.booms));
    }
  }
  cost.step_nanoseconds = median_of(stepping) * 1e9 / kTimedTicks / load.cameras;
  cost.feed_nanoseconds = median_of(feeding) * 1e9 / kTimedTicks / load.cameras;
  return cost;
}

Result<Figures> step_figures(const std::filesystem::path& folder) {
  const Result<double> rival = camera_controls_step(folder);
  CAMRIG_TRY(rival);
  const Result<double> bare = bare_follow_step(kLargeTown, kChasers);
  CAMRIG_TRY(bare);
  const Result<ChaseCost> few = cost_of_chasing({.cameras = kChasers / 10});
  CAMRIG_TRY(few);
  const Result<ChaseCost> plain = cost_of_chasing({});
  CAMRIG_TRY(plain);
  const Result<ChaseCost> foreseen = cost_of_chasing({.foresight = 1});
  CAMRIG_TRY(foreseen);
  const double step = plain->step_nanoseconds;
  return Figures{
      {"a chase step among 1,000 cameras, beside a bare loop", few->step_nanoseconds, *bare},
      {"a chase step among 10,000 cameras, beside a bare loop", step, *bare, "under 250 ns",
       step < 250},
      {"that step, beside camera-controls at its best", step, *rival, "below it", step < *rival},
      {"that step with 1 s of foresight, beside none", foreseen->step_nanoseconds, step,
       "under 1,000 ns", foreseen->step_nanoseconds < 1000},
      {"feeding one of 10,000 targets, beside one of 1,000", plain->feed_nanoseconds,
       few->feed_nanoseconds}};
}

// Of the cameras, by comparison with the same ones at the same ticks in the open.
double share_pushed_in(const ChaseCost& walled, const ChaseCost& open) {
  constexpr Metres kNoticeable = 0.25;
  double pushed = 0;
  for (std::size_t index = 0; index < open.booms.size(); ++index) {
    pushed += walled.booms[index] < open.booms[index] - kNoticeable ? 1 : 0;
  }
  return pushed / static_cast<double>(open.booms.size());
}

// All that a recorded room does on the tick thread: the feed, the step and the log's entry.
Result<Figure> measure_checkpoint(int count) {
  constexpr int kTicksApart = 20;
  Room room({});
  TickScribe scribe(true);
  CAMRIG_TRY(add_chase_cameras(room, count));
  std::vector<Seconds> ordinary;
  std::vector<Seconds> with_checkpoint;
  for (int tick = -kWarmUpTicks; tick < kTimedTicks; ++tick) {
    const Command feed = runners_now(room, count);
    const bool takes_one = tick % kTicksApart == 0;
    const Seconds start = thread_time();
    CAMRIG_TRY(room.apply(feed));
    scribe.note(feed);
    room.step(room.tick() + 1);
    CAMRIG_TRY(scribe.finish_tick(room, takes_one));
    if (tick >= 0) {
      (takes_one ? with_checkpoint : ordinary).push_back(thread_time() - start);
    }
  }
  return Figure{.name = fmt::format("a checkpoint's tick of {} cameras, beside another", count),
                .cost = median_of(with_checkpoint) * 1e3,
                .baseline = median_of(ordinary) * 1e3,
                .unit = "ms"};
}

}  // namespace

Result<Figures> measure_camera_steps(const std::string& /*program*/) {
  return in_scratch_folder(step_figures);
}

Result<Figures> measure_avoidance(const std::string& /*program*/) {
  const auto level = Level::build(kLargeTown.mesh());
  CAMRIG_TRY(level);
  const Result<ChaseCost> open = cost_of_chasing({.rounds = 1});
  CAMRIG_TRY(open);
  const Result<ChaseCost> walled = cost_of_chasing({.level = *level, .rounds = 1});
  CAMRIG_TRY(walled);
  const std::size_t triangles = (*level)->mesh().triangles.size();
  const double pushed = share_pushed_in(*walled, *open);
  if (triangles < 100'000 || pushed < 0.15) {
    return invalid("the town is too easy: {} triangles push in {:.0f}% of the cameras", triangles,
                   100 * pushed);
  }
  const double step = walled->step_nanoseconds / 1e3;
  return Figures{
      {fmt::format("a chase step in {} triangles, beside none", triangles), step,
       open->step_nanoseconds / 1e3, "under 10 us", step < 10, "us"},
      {.name = "cameras that its walls have pushed in", .cost = 100 * pushed, .unit = "%"}};
}

Result<Figures> measure_checkpoints(const std::string& /*program*/) {
  Figures figures;
  for (const int count : {kChasers / 10, kChasers}) {
    const Result<Figure> figure = measure_checkpoint(count);
    CAMRIG_TRY(figure);
    figures.push_back(*figure);
  }
  return figures;
}

}  // namespace camrig::bench
