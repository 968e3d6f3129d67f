#include "files/tables/event_table.h"

#include "files/bake_run.h"
#include "files/tables/event_summary.h"
#include "support/matchers.h"

namespace camrig::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> events_in(std::string_view text, const TableOptions& options = {}) {
  const auto table = parse_events(text, "e.csv", options);
  if (!table) {
    return {table.error().message};
  }
  std::vector<std::string> lines;
  for (const Event& event : table->events) {
    lines.push_back(fmt::format("{:g} {} {}>{} {:g}", event.time, event.kind, event.subject,
                                event.other, event.priority));
  }
  return lines;
}

TEST(EventTable, IsReadAsPeopleSaveIt) {
  for (const char* text : {
           "time,kind,subject,other\n1.5,kill,a,b\n2,plant,7,\n",
           "Round 3\r\n\r\nKind;Time;Other;Subject\r\nplant;2;;7\r\n;;;\r\nkill;1,5;b;a\r\n",
           "time "
           "(ms)\tevent\tattacker\tvictim\tweapon\n1500\tkill\ta\tb\tawp\n2000\tplant\t7\t\t\n",
           "1.5,kill,a,b\n2,plant,7,\n",
       }) {
    EXPECT_THAT(events_in(text), ElementsAre("1.5 kill a>b 1", "2 plant 7> 1")) << text;
  }
}

TEST(EventTable, TakesPriorityImpulseAndAPlaceInTheTablesFrame) {
  const auto table = parse_events(
                         "time,kind,priority,impulse,x,y,z\n1,blast,0,2,100,200,300\n"
                         "2,horn,,,,,\n",
                         "e.csv", {.frame = Frame::named("unreal").value()})
                         .value();
  EXPECT_EQ(table.events[0].priority, 0);
  EXPECT_EQ(table.events[0].impulse, 2);
  EXPECT_TRUE(near(table.events[0].position.value_or(Vec3()), {2, 3, -1}));
  EXPECT_EQ(table.events[1].priority, 1);
  EXPECT_FALSE(table.events[1].position);
}

TEST(EventTable, AFaultIsNamedWithItsLine) {
  EXPECT_THAT(events_in("time,kind,priority\n1,a,1\n2,b,-3\n"),
              ElementsAre(AllOf(HasSubstr("e.csv:3"), HasSubstr("priority"))));
  EXPECT_THAT(events_in("time,kind,subjet\n1,a,b\n"),
              ElementsAre(HasSubstr("did you mean 'subject'")));
  EXPECT_THAT(events_in("time,what\n1,a\n"), ElementsAre(HasSubstr("--event-columns")));
  EXPECT_THAT(events_in("time,what\n1,a\n", {.event_columns = {{"kind", "what"}}}),
              ElementsAre("1 a > 1"));
}

TEST(EventTable, PartiesAreFoundUnderTheirUsualHeadings) {
  for (const std::string parties :
       {"killer,victim", "player,target", "Attacker Name,victim_name", "killer_id,target_id"}) {
    EXPECT_THAT(events_in("time,kind," + parties + "\n1,kill,a,b\n"), ElementsAre("1 kill a>b 1"))
        << parties;
  }
  EXPECT_THAT(events_in("time,attacker,victim\n1,a,b\n"), ElementsAre("1 event a>b 1"));
  EXPECT_THAT(events_in("1,hit,player,target\n2,hit,a,b\n"),
              ElementsAre("1 hit player>target 1", "2 hit a>b 1"));
}

TEST(EventTable, WithARateTheHeadingSaysWhetherAFractionIsFramesOrSeconds) {
  const TableOptions rate{.times_per_second = 20, .frame_numbers = true};
  EXPECT_THAT(
      events_in("time,kind\n7.5,goal\n", rate),
      ElementsAre(AllOf(HasSubstr("e.csv:2"), HasSubstr("--rate 20"), HasSubstr("'time [s]'"))));
  for (const char* text : {"time [s],kind\n7.525,goal\n", "frame,kind\n150.5,goal\n",
                           "time,kind\n00:00:07.525,goal\n"}) {
    EXPECT_THAT(events_in(text, rate), ElementsAre("7.525 goal > 1")) << text;
  }
  const EventTable whole = parse_events("time,kind\n150,goal\n", "e.csv", rate).value();
  EXPECT_THAT(summarise_events(whole, 0, 10, {}).value(),
              HasSubstr("1 event at 7.500 s; times taken as frame numbers"));
}

TEST(EventTable, TheSummaryGivesTheSpanAndColumnsThatMayBeAParty) {
  const auto summary = [](const TableOptions& options) {
    const auto table = parse_events(
        "time,kind,shooter,victim,gun\n1,hit,a,b,awp\n2.5,hit,b,a,awp\n", "e.csv", options);
    return summarise_events(table.value(), 0, 10, std::vector<std::string>{"a", "b"}).value();
  };
  const std::string span = "e.csv: 2 events from 1.000 to 2.500 s";
  EXPECT_EQ(summary({}), span +
                             "; no column was found for subject, and 'shooter', 'gun' went unused: "
                             "choose with --event-columns subject=NAME");
  EXPECT_EQ(summary({.event_columns = {{"subject", "shooter"}}}), span);
  EXPECT_EQ(summary({.event_columns = {{"subject", ""}}}), span);
}

BakeJob job_with_events(std::string_view events) {
  return {.scene = parse_scene("[cameras.tv]\nrig = 'follow'\ntarget = 'hero'\nforesight = 2\n",
                               "s.toml")
                       .value(),
          .tracks = parse_tracks("time,id,x,y,z,interest\n100,hero,0,0,0,\n101,hero,1,0,0,4\n"
                                 "102,hero,2,0,0,\n105,hero,5,0,0,0\n",
                                 "t.csv", {})
                        .value(),
          .events = parse_events(events, "e.csv", {}).value()};
}

TEST(EventTable, ABakeGivesACameraEventsAndInterestAsFarAheadAsItsForesight) {
  const BakeJob job = job_with_events("time,kind,subject\n103,kill,hero\n");
  const BakePlan plan = plan_bake(job).value();
  BakeRun run(job, plan);
  ASSERT_TRUE(accepted(run.open()));
  while (!run.has_filmed(1)) {
    ASSERT_TRUE(accepted(run.step()));
  }
  ASSERT_EQ(run.room().cameras().pose_of("tv")->time, 1);
  EXPECT_EQ(run.room().events().between(2.999, 3).size(), 1U);
  const Track& hero = *run.room().targets().tracks().find("hero");
  EXPECT_EQ(hero.interest_at(0.5), 1);
  EXPECT_EQ(hero.interest_at(3), 4);
}

TEST(EventTable, WhatDoesNotFitTheTracksIsSaid) {
  EXPECT_THAT(plan_bake(job_with_events("time,kind,subject\n103,kill,Hero\n900,kill,hero\n"))
                  .value()
                  .events_summary,
              AllOf(HasSubstr("warning: there is no target 'Hero'; did you mean 'hero'?"),
                    HasSubstr("1 event left out for lying outside")));
  EXPECT_TRUE(refused(plan_bake(job_with_events("time,kind\n3,kill\n")), "", "same clock"));
}

}  // namespace
}  // namespace camrig::test
