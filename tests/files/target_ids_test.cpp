#include <random>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "files/tables/track_table.h"

namespace camrig {
namespace {

// The targets of a table whose rows, 10 ms apart, are `row(0)` to `row(199)`; or else the error.
template <typename MakeRow>
std::string targets_read(std::string_view headings, MakeRow row, const TableOptions& options = {}) {
  std::string text = fmt::format("time,{}\n", headings);
  for (int at = 0; at < 200; ++at) {
    text += fmt::format("{},{}\n", at / 100.0, row(at));
  }
  const auto table = parse_tracks(text, "t.csv", options);
  return table ? fmt::to_string(fmt::join(table->targets, " ")) : table.error().message;
}

// Targets 0 to `count - 1` in turn, 5 m apart.
auto taking_turns(int count) {
  return
      [count](int at) { return fmt::format("{},{},0,{}", at % count, at / 100.0, at % count * 5); };
}

TEST(TargetIds, AreFoundUnderTheirUsualHeadings) {
  for (const std::string heading : {"name", "Player", "object_id", "Entity Name", "trackId"}) {
    EXPECT_EQ(targets_read(heading + ",x,y,z", taking_turns(2)), "0 1") << heading;
  }
  EXPECT_EQ(targets_read("name,x,y,z", taking_turns(1)), "0");
}

TEST(TargetIds, AreNotTakenFromLabelsOrConstants) {
  const auto frames = [](int at) { return fmt::format("{0}.png,{0},0,0", at); };
  EXPECT_EQ(targets_read("name,x,y,z", frames), "target");
  const auto marks = [](int at) { return fmt::format("{},{},0,0", at % 9 == 0 ? "gate" : "", at); };
  EXPECT_EQ(targets_read("name,x,y,z", marks), "target");
  const auto race = [](int at) { return "Monza," + taking_turns(2)(at); };
  EXPECT_EQ(targets_read("track,car,x,y,z", race), "0 1");
  EXPECT_EQ(targets_read("id,name,x,y,z", race, {.columns = {{"x", ""}, {"z", ""}}}), "Monza");
}

TEST(TargetIds, TwoLikelyColumnsAreRefused) {
  const auto both = [](int at) { return fmt::format("p{},{}", at % 2, taking_turns(2)(at)); };
  EXPECT_THAT(targets_read("name,player,x,y,z", both),
              testing::HasSubstr("'name' and 'player' could both"));
  EXPECT_EQ(targets_read("name,player,x,y,z", both, {.columns = {{"id", "name"}}}), "p0 p1");
}

TEST(TargetIds, AreAskedForWhenRowsAlternateBetweenPaths) {
  for (const int count : {2, 3, 22}) {
    EXPECT_THAT(targets_read("who,x,y,z", taking_turns(count)),
                testing::HasSubstr("alternate between several paths, so name the column"));
  }
  EXPECT_EQ(targets_read("who,x,y,z", taking_turns(2), {.columns = {{"id", ""}}}), "target");
}

TEST(TargetIds, NoiseIsNotSeveralPaths) {
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  std::normal_distribution<double> noise;
  EXPECT_EQ(targets_read("x,y,z", [&](int) { return fmt::format("{},0,0", noise(random)); }),
            "target");
}

}  // namespace
}  // namespace camrig
