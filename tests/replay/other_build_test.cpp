// Logs from a release whose rigs, parameters and digests are not this one's.
#include <gmock/gmock.h>

#include "replay/log_parts.h"
#include "wire/commands.h"
#include "world/obstacles.h"

namespace camrig {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class OtherBuildsLog : public testing::TestWithParam<RerunScope> {
 protected:
  OtherBuildsLog() { log.header.set_build("f00d"); }

  // In tick 1 and in the checkpoint.
  void edit_camera(const std::string& name, const std::function<void(v1::SetCamera&)>& change) {
    const auto edit = [&](auto& commands) {
      for (v1::LogCommand& command : commands) {
        if (command.set_camera().name() == name) {
          change(*command.mutable_set_camera());
        }
      }
    };
    log.edit_tick(1, [&](v1::LogTick& tick) { edit(*tick.mutable_commands()); });
    log.edit_checkpoint(50, [&](v1::LogCheckpoint& saved) { edit(*saved.mutable_outline()); });
  }

  [[nodiscard]] std::unique_ptr<LogPlayer> player_at(Tick tick) const {
    auto player = player_of(log.write(), GetParam()).value();
    EXPECT_TRUE(player->seek(tick).value());
    return player;
  }

  LogParts log = LogParts::of_shoot(60);
};

TEST_P(OtherBuildsLog, KeepsItsLevelThoughLevelsAreNowNumberedAnotherWay) {
  constexpr std::uint64_t kOldNumber = 77;
  log.edit<v1::LevelPart>(LogTopic::Levels, 3, [](auto& part) { part.set_level(kOldNumber); });
  log.edit_tick(3, [](v1::LogTick& tick) {
    tick.mutable_commands()->rbegin()->mutable_set_level()->set_level(kOldNumber);
  });
  log.edit_checkpoint(50, [](v1::LogCheckpoint& saved) { saved.set_level(kOldNumber); });
  for (const Tick tick : {10, 55}) {
    EXPECT_EQ(player_at(tick)->room().scenery().level_id(), fence(20).level->id()) << tick;
  }
}

TEST_P(OtherBuildsLog, ACameraLosesOnlyTheParametersThatThisBuildRefusesAndTheyAreNamed) {
  edit_camera("tv", [](v1::SetCamera& set) {
    auto& params = *set.mutable_params()->mutable_fields();
    params["delay"].set_number_value(0.5);
    params["fov"].set_string_value("anamorphic");
    params["zest"].set_number_value(1);
  });
  for (const Tick tick : {10, 55}) {
    const auto player = player_at(tick);
    const Camera* tv = player->cameras().find("tv");
    ASSERT_NE(tv, nullptr) << tick;
    EXPECT_EQ(tv->params(), (Params{{"delay", 0.5}, {"target", "hero"}}));
    EXPECT_THAT(player->omissions(), ElementsAre(HasSubstr("camera 'tv' is set without 'fov'"),
                                                 HasSubstr("camera 'tv' is set without 'zest'")));
  }
}

TEST_P(OtherBuildsLog, ACameraOfAnUnknownRigIsNamedAndTheOthersRun) {
  edit_camera("tv", [](v1::SetCamera& set) { set.set_rig("zeppelin"); });
  const auto player = player_at(55);
  EXPECT_EQ(player->cameras().find("tv"), nullptr);
  EXPECT_NE(player->cameras().find("close"), nullptr);
  EXPECT_THAT(player->omissions(), ElementsAre(HasSubstr("'zeppelin'")));
}

// The checkpoint has nothing of what is added here but the event.
TEST_P(OtherBuildsLog, WhatWasRemovedInAGapIsGoneAtTheNextCheckpointAndNoEventIsDoubled) {
  log.edit_tick(5, [](v1::LogTick& tick) {
    const Obstacle crate{.name = "crate", .shape = Obstacle::Shape::Box, .size = {2, 3, 2}};
    for (const Action& action : std::vector<Action>{
             FeedTargets{.updates = {{"ghost"}}}, SetObstacle{crate}, SetTarget{"hero", "steer"}}) {
      write_logged({action, 7, 0.45}, *tick.add_commands());
    }
  });
  const Command goal{AddEvent{.event = {.kind = "goal"}}, 7, 5.5};
  log.edit_tick(5, [&](v1::LogTick& tick) { write_logged(goal, *tick.add_commands()); });
  log.edit_checkpoint(50, [&](auto& saved) { write_logged(goal, *saved.add_outline()); });
  std::erase_if(log.parts, [](const auto& part) { return part.tick > 10 && part.tick < 40; });
  const auto after = std::ranges::find(log.parts, Tick{40}, &LogParts::Part::tick);
  log.parts.insert(after, {LogTopic::Gaps, 40, ""});

  const auto player = player_at(60);
  const Tracks& tracks = player->room().targets().tracks();
  EXPECT_TRUE(tracks.find("ghost")->removed());
  EXPECT_TRUE(player->room().scenery().obstacles().all().at("crate").removed());
  EXPECT_NEAR(tracks.find("hero")->newest().position.x, 5.9, 1e-9);
  EXPECT_EQ(player->room().events().between(5, 6).size(), 1U);
}

INSTANTIATE_TEST_SUITE_P(EitherScope, OtherBuildsLog,
                         testing::Values(RerunScope::World, RerunScope::Cameras));

}  // namespace
}  // namespace camrig
