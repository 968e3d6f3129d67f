#include "files/scenes/scene.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "files/scenes/assignments.h"

namespace camrig {
namespace {

using testing::HasSubstr;

Result<Params> assigned(std::vector<std::string> words) {
  return parse_assignments(words);
}

std::string repeated(std::string_view part, int count) {
  std::string text;
  for (int at = 0; at < count; ++at) {
    text += part;
  }
  return text;
}

TEST(Scene, BecomesTargetsThenCamerasInItsOwnFrame) {
  const auto scene = parse_scene(R"(
    [cameras.tv]
    rig = "chase"
    target = "statue"
    lens.fov = 50

    [targets.statue]
    position = [100, 200, 300]
    orientation = [0, 0, 0, 2]

    [room]
    name = "arena"
    tick_rate = 30
    history = 12.5
    frame = "unreal"
  )",
                                 "s.toml");
  ASSERT_TRUE(scene) << scene.error().message;
  EXPECT_EQ(scene->room, "arena");
  EXPECT_EQ(scene->settings.tick_rate, 30U);
  EXPECT_EQ(scene->settings.history, 12.5);
  ASSERT_EQ(scene->actions.size(), 2U);
  const TargetUpdate& statue = std::get<FeedTargets>(scene->actions[0]).updates.at(0);
  EXPECT_EQ(statue.position, Vec3(2, 3, -1));
  EXPECT_EQ(statue.orientation, kUnrotated);
  const auto& camera = std::get<SetCamera>(scene->actions[1]);
  EXPECT_EQ(camera.rig, "chase");
  EXPECT_EQ(camera.frame.name(), "unreal");
  EXPECT_EQ(camera.params, (Params{{"target", "statue"}, {"lens.fov", 50}}));
}

TEST(Scene, AnEmptyOneIsTheMainRoomAt60Hz) {
  const auto scene = parse_scene("", "s.toml");
  EXPECT_EQ(scene->room, "main");
  EXPECT_EQ(scene->settings.tick_rate, 60U);
}

TEST(Scene, AnErrorNamesItsLineAndCause) {
  const std::string tv = "[cameras.tv]\nrig = 'chase'\ntarget = 'hero'\n";
  const std::string freed = "[outputs.a]\nformat = 'FreeD'\ncamera = 'tv'\n";
  const std::string otrk = "[outputs.a]\nformat = 'opentrackio'\ncamera = 'tv'\n";
  std::string outputs = "[outputs]\n";
  for (int number = 0; number < 257; ++number) {
    outputs += fmt::format("{} = {{format = 'opentrackio', camera = 'tv'}}\n", number);
  }
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {tv + "distnace = 4", 4, "did you mean 'distance'?"},
      {tv + "[cameras.tv.lens]\nfov = 500", 5, "lens.fov"},
      {tv + "distance = nan", 4, "distance"},
      {tv + "distance = 2024-01-01", 4, "is a date"},
      {tv + "distance =", 4, "not valid TOML"},
      {tv + "lens.fov = 40\n'lens.fov' = 50", 4, "set twice"},
      {"\n[cameras.tv]\ntarget = 'hero'", 2, "rig is required"},
      {"[cameras.tv]\n\nrig = 'chaise'", 3, "did you mean 'chase'?"},
      {"[cameras]\nrig = 'chase'", 2, "[cameras.NAME]"},
      {"\n[camera.tv]", 2, "did you mean 'cameras'?"},
      {"[room]\ntickrate = 30", 2, "did you mean 'tick_rate'?"},
      {"[room]\ntick_rate = 59.94", 2, "whole number"},
      {"[room]\nhistory = '2m'", 2, "history must be a number of seconds"},
      {"[room]\nhistory = 1801", 2, "history must be from 0 to 1800 s"},
      {"[room]\nframe = 'maya'", 2, "frame must be gltf"},
      {"[room]\nname = ''", 2, "name must not be empty"},
      {"[targets.a]", 1, "a mover or a position"},
      {"[targets.a]\nposition = [1, 2]", 2, "list of 3 numbers"},
      {"[targets.a]\nposition = [1, 2, 3]\norientation = [0, 0, 0, 0]", 3, "all zero"},
      {"[targets.a]\ninterest = 3", 2, "comes with its samples (the `interest` column"},
      {"[targets.a]\nposition = [1, 2, 3]\nspeed = 2", 3, "without a mover has no 'speed'"},
      {"[outputs.a]\ncamera = 'tv'", 1, "outputs.a: format is required"},
      {"[outputs.a]\nformat = 'mosys'", 2, "must be freed or opentrackio"},
      {"[outputs.a]\nformat = 'freed'", 1, "camera is required"},
      {freed, 1, "to is required"},
      {freed + "to = 40000", 4, "to must be text"},
      {freed + "to = 'stage'", 4, "needs the receiver's port"},
      {freed + "to = 'stage:65536'", 4, "port from 1 to 65535"},
      {freed + "to = 'tcp://stage:9'", 4, "for UDP"},
      {freed + "to = '192.0.2.010:9'", 4, "no leading 0"},
      {freed + "to = '192.0.2:9'", 4, "four numbers"},
      {freed + "to = '2001:db8::7:40000'", 4, "[2001:db8::7]:40000"},
      {freed + "to = '0.0.0.0:9'", 4, "only for listening"},
      {freed + "cameraid = 2", 4, "did you mean 'camera_id'?"},
      {freed + "camera_id = 256", 4, "whole number from 0 to 255"},
      {freed + "zoom.tight_fov = 130", 4, "less than zoom.wide_fov"},
      {freed + "zoom.tight_count = 0", 4, "must differ"},
      {freed + "sensor = [36, 24]", 4, "only for opentrackio"},
      {otrk + "source_number = 201", 4, "from 1 to 200"},
      {otrk + "source_id = 'stage'", 4, "must be a UUID"},
      {otrk + "sensor = [0.036, 0.024]", 4, "from 1 to 1000 mm"},
      {otrk + "rate = 100", 4, "the room's tick_rate, 60"},
      {otrk + "rate = '25/0'", 4, "rate must be"},
      {otrk + "scale = 0", 4, "scale must be"},
      {otrk + "origin = [1, 2]", 4, "origin must be [x, y, z]"},
      {outputs, 258, "at most 256 outputs"},
      {"\na = " + repeated("[", 100000), 2, "nesting"},
      {"\n" + repeated("a.", 100000) + "a = 1", 2, "nesting"},
      {"[" + repeated("'a'.", 100000) + "a]", 1, "nesting"},
  };
  for (const auto& [text, line, cause] : cases) {
    const auto scene = parse_scene(text, "s.toml");
    ASSERT_FALSE(scene) << cause;
    EXPECT_THAT(scene.error().message, testing::StartsWith(fmt::format("s.toml:{}: ", line)));
    EXPECT_THAT(scene.error().message, HasSubstr(cause));
  }
}

TEST(Scene, BracketsAndDotsInTextOrCommentsAreNotNesting) {
  const std::string noise = repeated("[.", 40);
  EXPECT_TRUE(parse_scene(fmt::format("# {0}\n[room]\nname = \"\\\"{0}\"", noise), "s.toml"));
  EXPECT_TRUE(parse_scene(fmt::format("[room]\nname = '''\n'{}'''", noise), "s.toml"));
}

TEST(Assignments, AValueIsTomlOrABareWord) {
  EXPECT_EQ(assigned({"a=1", "a = 6.5", "b=[0,5,10]", "c=hero", "d=\"null\"", "e=false", "f=007",
                      "g=7#2", "h=2024-01-01", "i=null", "j=", "lens={fov=50}"})
                .value(),
            (Params{{"a", 6.5},
                    {"b", Vec3{0, 5, 10}},
                    {"c", "hero"},
                    {"d", "null"},
                    {"e", false},
                    {"f", "007"},
                    {"g", "7#2"},
                    {"h", "2024-01-01"},
                    {"i", Value()},
                    {"j", Value()},
                    {"lens.fov", 50}}));
}

TEST(Assignments, ABrokenOneIsNamed) {
  EXPECT_THAT(assigned({"distance"}).error().message, HasSubstr("'distance' must be KEY=VALUE"));
  EXPECT_THAT(assigned({"offset=[0,5"}).error().message, HasSubstr("offset cannot be '[0,5'"));
  EXPECT_THAT(assigned({"a=[1]\nb=2"}).error().message, HasSubstr("more than one value"));
  EXPECT_EQ(assigned({"target=caf\xe9"}).error().message, "'target=caf\\xe9' must be UTF-8 text");
  EXPECT_EQ(assigned({"\xff=1"}).error().message, "'\\xff=1' must be UTF-8 text");
}

}  // namespace
}  // namespace camrig
