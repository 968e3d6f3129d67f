#include <gmock/gmock.h>

#include "replay/busy_match.h"
#include "replay/explain/direction_words.h"
#include "replay/explain/summary.h"
#include "replay/log_parts.h"
#include "support/effort.h"

namespace camrig {

// For Google Test's messages.
static std::ostream& operator<<(std::ostream& out, const Remark& remark) {
  return out << fmt::format("{:.3f} {} {} {:.2f}: {}", remark.time, remark.name, remark.kind,
                            remark.size, remark.words);
}

namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

Summary summary_of(const std::string& log, const SummaryOptions& options = {}) {
  return summarize_log(*player_of(log).value(), options).value();
}

auto remark_of(Seconds time, const std::string& kind, const std::string& words) {
  return AllOf(Field("time", &Remark::time, DoubleNear(time, 0.11)),
               Field("kind", &Remark::kind, kind),
               Field("words", &Remark::words, HasSubstr(words)));
}

// A hero walks along x at 2 m/s, and a rigid camera keeps 10 m to his side. Each test plants one
// cause.
class PlantedCause : public testing::Test {
 protected:
  static constexpr std::uint32_t kRate = 20;
  static constexpr Seconds kDelay = 0.1;

  PlantedCause() {
    set({{"target", "hero"}, {"offset", Vec3{0, 0, 10}}, {"smoothing", 0}}, "follow");
  }

  void apply(const Action& action) { room_->apply(action); }
  void set(const Params& params, const std::string& rig = "") {
    apply(SetCamera{"tv", rig, params});
  }
  void stall(Tick ticks) { room_->step(ticks + 1); }

  void run_to(Seconds end) {
    while (room_->now() < end - 1e-9) {
      const Seconds t = room_->now();
      if (is_fed) {
        apply(FeedTargets{.updates = {{"hero", path(t)}}});
      }
      room_->step();
    }
  }

  Summary summary_at(Seconds end) {
    run_to(end);
    room_.reset();
    recorder_.reset();
    return summary_of(disk_.files().back());
  }

  std::function<Vec3(Seconds)> path = [](Seconds t) { return Vec3(2 * t, 0, 0); };
  bool is_fed = true;

 private:
  Disk disk_;
  std::unique_ptr<Recorder> recorder_{new Recorder(disk_.recorder())};
  std::unique_ptr<RecordedRoom> room_ =
      std::make_unique<RecordedRoom>(*recorder_, "main", RoomSettings{.tick_rate = kRate});
};

TEST_F(PlantedCause, WithNoneThereIsNothingToReport) {
  const Summary summary = summary_at(3);
  EXPECT_EQ(summary.ticks, 3 * kRate);
  EXPECT_EQ(summary.faults.count + summary.cuts.count + summary.jerks.count + summary.changes.count,
            0U);
}

TEST_F(PlantedCause, ASwerveIsTheFeedsAndHasTheSizeThatGeometryGives) {
  path = [](Seconds t) { return Vec3(2 * t, 3 * std::max(t - 2, 0.0), 0); };
  const Summary summary = summary_at(3);
  ASSERT_THAT(
      summary.jerks.listed,
      ElementsAre(remark_of(2 + kDelay, "feed", "'hero' changed its velocity by 3.00 m/s")));
  const Metres picture_height = 2 * 10 * std::tan(to_radians(30));
  EXPECT_NEAR(summary.jerks.listed[0].size, 3 / picture_height, 1e-6);
}

TEST_F(PlantedCause, AFeedThatJumpsIsATeleport) {
  path = [](Seconds t) { return Vec3((2 * t) + (t > 1.99 ? 80 : 0), 0, 0); };
  const Summary summary = summary_at(3);
  EXPECT_THAT(summary.cuts.listed,
              ElementsAre(remark_of(2 + kDelay, "teleport", "no teleport flag")));
  EXPECT_THAT(summary.faults.listed, ElementsAre(remark_of(2, "teleport", "'hero'")));
}

TEST_F(PlantedCause, AnOutlierIsAFaultThoughNoCameraShowsIt) {
  set({{"delay", 0.3}});
  path = [](Seconds t) { return Vec3(2 * t, std::abs(t - 2) < 0.01 ? 80 : 0, 0); };
  const Summary summary = summary_at(3);
  EXPECT_THAT(summary.faults.listed, ElementsAre(remark_of(2, "outlier", "'hero'")));
  EXPECT_EQ(summary.cuts.count + summary.jerks.count, 0U);
}

TEST_F(PlantedCause, ASilenceIsTheFeedsFaultAndStarvesTheCamera) {
  run_to(2);
  is_fed = false;
  run_to(4);
  is_fed = true;
  const Summary summary = summary_at(5);
  EXPECT_THAT(summary.faults.listed, ElementsAre(remark_of(2, "silence", "'hero' for 2.05 s"),
                                                 Field(&Remark::kind, "starved")));
  EXPECT_GT(summary.cameras.at("tv").guessed, 0);
}

TEST_F(PlantedCause, AWallIsNamed) {
  apply(SetObstacle{
      {.name = "far", .shape = Obstacle::Shape::Sphere, .position = {0, 50, 0}, .radius = 1}});
  apply(SetObstacle{{.name = "shed",
                     .shape = Obstacle::Shape::Box,
                     .position = {14, 0, 7},
                     .size = {20, 40, 1}}});
  const Summary summary = summary_at(4);
  ASSERT_THAT(summary.jerks.listed, testing::Not(IsEmpty()));
  EXPECT_EQ(summary.jerks.listed[0].kind, "avoid");
  EXPECT_THAT(summary.jerks.listed[0].words, HasSubstr("obstacle 'shed'"));
}

TEST_F(PlantedCause, AParameterChangeIsQuotedWithItsSender) {
  run_to(2);
  set({{"offset", Vec3{0, 30, 10}}});
  const Summary summary = summary_at(4);
  const std::string command = "client 7 set 'tv' offset=[0, 30, 10]";
  EXPECT_THAT(summary.changes.listed, ElementsAre(remark_of(2, "settings", command)));
  ASSERT_THAT(summary.jerks.listed, testing::Not(IsEmpty()));
  EXPECT_THAT(summary.jerks.listed[0], remark_of(2.1, "transition", command));
}

TEST_F(PlantedCause, AChangeWithACutIsThatCutsCause) {
  run_to(2);
  apply(SetCamera{.name = "tv", .rig = "orbit", .cut = true});
  const Summary summary = summary_at(3);
  EXPECT_THAT(summary.cuts.listed, ElementsAre(remark_of(2, "change", "rig=orbit")));
  EXPECT_THAT(summary.cameras.at("tv").rigs, ElementsAre("follow", "orbit"));
}

TEST_F(PlantedCause, AFlickOfTheMouseIsInput) {
  set({}, "orbit");
  apply(ApplyInput{"tv", "", {.sequence = 1}});
  run_to(2);
  apply(ApplyInput{"tv", "", {.sequence = 2, .look_degrees = {20, 0}}});
  const Summary summary = summary_at(3);
  ASSERT_THAT(summary.jerks.listed, testing::Not(IsEmpty()));
  EXPECT_THAT(summary.jerks.listed[0], remark_of(2.05, "input", "client 7"));
}

TEST_F(PlantedCause, AJoltNamesItsEvent) {
  run_to(2);
  apply(AddEvent{.event = {.kind = "blast", .impulse = 3}});
  const Summary summary = summary_at(3);
  EXPECT_THAT(summary.events.listed, ElementsAre(remark_of(2, "blast", "")));
  ASSERT_THAT(summary.jerks.listed, testing::Not(IsEmpty()));
  EXPECT_EQ(summary.jerks.listed[0].kind, "shake");
  EXPECT_THAT(summary.jerks.listed[0].words, HasSubstr("'blast' at 2.00 s"));
}

TEST_F(PlantedCause, AStallIsAFaultAndACut) {
  run_to(2);
  stall(4);
  const Summary summary = summary_at(3);
  EXPECT_THAT(summary.faults.listed, ElementsAre(remark_of(2.05, "stall", "4 ticks")));
  EXPECT_THAT(summary.cuts.listed, ElementsAre(remark_of(2.25, "stall", "stalled")));
}

TEST(Explanations, ACutInAGapIsNotBlamedOnAStall) {
  LogParts log = LogParts::of_shoot(70);
  log.edit_poses(60, [](v1::Frame& frame) { frame.mutable_poses(0)->set_cut(99); });
  std::erase_if(log.parts, [](const auto& part) { return part.tick > 54 && part.tick < 60; });
  v1::LogGap gap;
  gap.set_first_tick(55);
  gap.set_ticks(5);
  log.parts.insert(std::ranges::find(log.parts, 60U, &LogParts::Part::tick),
                   {LogTopic::Gaps, 60, gap.SerializeAsString()});
  EXPECT_THAT(summary_of(log.write(), {.stretch = LogSpan{60, 60}}).cuts.listed,
              ElementsAre(remark_of(6, "gap", "during a gap")));
}

TEST(Explanations, AReshootIsCreditedWithTheSettingsThatItWrote) {
  const Room room({});
  const FeedWatch feeds;
  Narrator narrator(room, feeds);
  v1::LogTick tick;
  tick.add_commands()->set_client(1);
  tick.mutable_commands(0)->mutable_set_camera()->set_name("tv");
  narrator.observe(tick);
  EXPECT_EQ(narrator.changes().back().words, "client 1 set 'tv'");
  tick.set_retraced(true);
  narrator.observe(tick);
  EXPECT_EQ(narrator.changes().back().words, "the reshoot, in place of client 1, set 'tv'");

  const Account account{.rig = "chase", .subject = SubjectAccount{.sharpest = {.speed = 2}}};
  EXPECT_THAT(narrator.why_jerk(Contributor::Rig, account, {}),
              testing::EndsWith("has just changed its velocity by 2.00 m/s"));
}

TEST(Explanations, ScoresThatLookAlikeAreNotSetSideBySide) {
  director::Verdict verdict;
  verdict.on_air.emplace().score = 1.181;
  verdict.rivals.emplace_back().score = 1.183;
  verdict.cut_in = 0;
  EXPECT_THAT(direction_words({}, verdict), HasSubstr("1.18, and has only just overtaken"));
}

TEST_F(PlantedCause, AnInstantReplayAccountsForItsCutsAndItsFreeze) {
  run_to(3);
  apply(SetPlayhead{.camera = "tv", .back = 2, .duration = 1});
  run_to(3.5);
  apply(SetPlayhead{.camera = "tv", .speed = 0});
  run_to(4);
  apply(SetPlayhead{.camera = "tv", .speed = 0.5});
  const Summary summary = summary_at(6);
  EXPECT_THAT(summary.cuts.listed, ElementsAre(remark_of(3, "playhead", "back=2 duration=1"),
                                               remark_of(5.1, "playhead", "live again")));
  EXPECT_THAT(summary.jerks.listed, ElementsAre(remark_of(3.5, "playhead", "frozen"),
                                                remark_of(4, "playhead", "at speed 0.5")));
  EXPECT_NEAR(summary.cameras.at("tv").replayed, 2.1, 0.11);
}

TEST_F(PlantedCause, ADirectorPassesOnTheCausesOfAReplayThatItTakes) {
  apply(SetCamera{"show", "director", {{"sources", Value::List{"tv"}}, {"take", "tv"}}});
  run_to(3);
  apply(SetPlayhead{.camera = "tv", .back = 2, .duration = 1});
  run_to(3.5);
  apply(SetPlayhead{.camera = "tv", .speed = 2});
  Summary summary = summary_at(5);
  for (Remarks* remarks : {&summary.cuts, &summary.jerks}) {
    std::erase_if(remarks->listed, [](const Remark& remark) { return remark.name != "show"; });
  }
  EXPECT_THAT(summary.cuts.listed, ElementsAre(remark_of(3, "playhead", "back=2"),
                                               remark_of(3.8, "playhead", "live again")));
  EXPECT_THAT(summary.jerks.listed, ElementsAre(remark_of(3.5, "playhead", "speed=2")));
}

TEST(Explanation, APoseThatThisBuildWouldNotMakeIsNotBlamedOnARig) {
  LogParts parts = LogParts::of_shoot(30);
  parts.edit_poses(20, [](v1::Frame& frame) {
    frame.mutable_poses(1)->set_position(1, frame.poses(1).position(1) + 5);
  });
  const Summary summary = summary_of(parts.write());
  EXPECT_THAT(summary.faults.listed, ElementsAre(remark_of(2, "differs", "'tv'")));
  EXPECT_THAT(summary.jerks.listed, testing::Contains(remark_of(2.1, "unexplained", "run again")));
}

TEST(Explanation, APoseWithTooFewNumbersIsDamage) {
  LogParts parts = LogParts::of_shoot(30);
  parts.edit_poses(20, [](v1::Frame& frame) { frame.mutable_poses(0)->clear_orientation(); });
  const Summary summary = summary_of(parts.write());
  EXPECT_EQ(summary.span.last, 19U);
  EXPECT_THAT(summary.faults.listed, testing::Contains(remark_of(1.9, "damage", "tick 20")));
}

void expect_whole_account(const Explanation& explanation) {
  EXPECT_EQ(explanation.account.part_of(Contributor::Unexplained), Stance());
  EXPECT_NE(explanation.account.cut, CutCause::Unexplained);
  if (explanation.jerk) {
    double total = 0;
    for (const Contributor one : kContributors) {
      total += explanation.jerk->shares[one];
    }
    EXPECT_NEAR(total, 1, 1e-6);
  }
}

TEST(Explanation, ItChangesNoStateAndLeavesNothingOutInABusyMatch) {
  Disk disk;
  std::map<Tick, BusyMatch::Moment> moments;
  {
    Recorder recorder = disk.recorder();
    BusyMatch match(recorder, 11);
    match.run(test::kSampleOnly ? 3 : 40);
    moments = match.moments;
  }
  const auto player = player_of(disk.files().back()).value();
  Inquiry inquiry(*player, {});
  for (const auto& [tick, moment] : moments) {
    ASSERT_TRUE(inquiry.advance().value());
    ASSERT_EQ(BusyMatch::Moment::of(player->room()), moment) << tick;
    for (const Explanation& explanation : inquiry.explanations()) {
      SCOPED_TRACE(fmt::format("{} at tick {}", explanation.pose->camera(), tick));
      expect_whole_account(explanation);
    }
  }
}

}  // namespace
}  // namespace camrig
