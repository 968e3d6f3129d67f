#include <limits>

#include "params/kind.h"
#include "params/reader.h"
#include "support/matchers.h"

namespace camrig::test {
namespace {

struct CraneSettings {
  Metres reach;
  Radians swing;
  Vec3 base;
  std::string target;
};

CraneSettings read_crane(ParamReader& params) {
  params.optional_number(
      {.name = "min_swing", .unit = Unit::Yaw, .range = kAnyYaw, .mirror = "max_swing"});
  params.optional_number(
      {.name = "max_swing", .unit = Unit::Yaw, .range = kAnyYaw, .mirror = "min_swing"});
  params.optional_number({.name = "fit", .range = {0, 1}, .excludes = "reach"});
  params.direction({.name = "axis", .fallback = kUp});
  params.flag({.name = "locked", .fallback = false});
  params.choice<int>({.name = "grip", .choices = {"soft", "firm"}});
  return {
      .reach = params.number({.name = "reach",
                              .unit = Unit::Length,
                              .fallback = 2,
                              .range = {1, 5},
                              .excludes = "fit"}),
      .swing = params.number({.name = "swing", .unit = Unit::Yaw, .fallback = 0, .range = kAnyYaw}),
      .base = params.vector({.name = "base", .unit = Unit::Length, .range = kAnyOffset}),
      .target = params.target({.name = "target"}),
  };
}

Kind crane() {
  const Params none;
  ParamReader reader(none, nullptr);
  read_crane(reader);
  return {.name = "crane", .table = reader.table()};
}

Result<Tuning> tune(const Params& changes, std::string_view frame = "gltf", Params current = {}) {
  return retune(crane(), std::move(current), changes, Frame::named(frame).value());
}

TEST(Params, AreConvertedFromTheUsersFrameByTheirUnit) {
  const Params typed{{"reach", 300}, {"swing", 90}, {"base", Vec3{100, 200, 300}}};
  const Params values = tune(typed, "unreal").value().values;
  ParamReader reader(values, nullptr);
  const CraneSettings settings = read_crane(reader);
  EXPECT_DOUBLE_EQ(settings.reach, 3);
  EXPECT_DOUBLE_EQ(settings.swing, -kPi / 2);
  EXPECT_TRUE(near(settings.base, {2, 3, -1}));
  EXPECT_EQ(in_frame(crane(), values, Frame::named("unreal").value()), typed);
}

TEST(Params, YawLimitsChangePlacesInALeftHandedFrame) {
  const Params typed{{"min_swing", 10}, {"max_swing", 40}};
  const Params values = tune(typed, "unity").value().values;
  EXPECT_EQ(values, (Params{{"min_swing", -40}, {"max_swing", -10}}));
  EXPECT_EQ(in_frame(crane(), values, Frame::named("unity").value()), typed);
}

TEST(Params, ARefusalNamesTheParameterAndWhatIsAllowedInTheUsersUnits) {
  EXPECT_TRUE(refused(tune({{"reach", 6}}), "reach", "a number from 1 to 5 m, not 6"));
  EXPECT_TRUE(refused(tune({{"reach", 6}}, "unreal"), "reach", "from 100 to 500 cm"));
  EXPECT_TRUE(refused(tune({{"reach", "far"}}), "reach", "not \"far\""));
  EXPECT_TRUE(refused(tune({{"reach", std::numeric_limits<double>::quiet_NaN()}}), "reach", "nan"));
  EXPECT_TRUE(refused(tune({{"base", Value::List{1, 2}}}), "base", "[x, y, z]"));
  EXPECT_TRUE(refused(tune({{"base", Vec3{1e308, 0, 0}}}), "base", "each from"));
  EXPECT_TRUE(refused(tune({{"axis", Vec3(0)}}), "axis", "not zero"));
  EXPECT_TRUE(refused(tune({{"locked", 1}}), "locked", "true or false"));
  EXPECT_TRUE(refused(tune({{"grip", "loose"}}), "grip", "soft or firm"));
  EXPECT_TRUE(refused(tune({{"target", ""}}), "target", "a target's name"));
  EXPECT_TRUE(refused(tune({{"raech", 2}}), "raech", "did you mean 'reach'?"));
  EXPECT_TRUE(refused(tune({{"colour", 2}}), "colour", "it takes min_swing, "));
}

TEST(Params, OnlyWhatIsNamedChangesAndNullRestoresTheDefault) {
  const Params current{{"reach", 3}, {"swing", 10}, {"locked", true}};
  EXPECT_EQ(tune({{"swing", 20}, {"locked", Value()}}, "gltf", current).value().values,
            (Params{{"reach", 3}, {"swing", 20}}));
}

TEST(Params, ANameMayBeWrittenAsAWholeNumber) {
  EXPECT_EQ(tune({{"target", 7}}).value().values, (Params{{"target", "7"}}));
  EXPECT_FALSE(tune({{"target", 7.5}}));
}

TEST(Params, OfTwoWaysToSayOneThingTheLaterReplacesTheEarlier) {
  EXPECT_EQ(tune({{"fit", 1}}, "gltf", {{"reach", 3}}).value().values, (Params{{"fit", 1}}));
  EXPECT_TRUE(refused(tune({{"fit", 1}, {"reach", 3}}), "fit", "together with reach"));
}

}  // namespace
}  // namespace camrig::test
