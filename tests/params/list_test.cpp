#include "params/kind.h"
#include "params/reader.h"
#include "support/matchers.h"

namespace camrig::test {
namespace {

struct Stop {
  std::string target;
  Metres reach;
  Radians swing;
};

std::vector<Stop> read_stops(ParamReader& params) {
  return params.list({.name = "stops", .required = true}, [](ParamReader& item) {
    Stop stop{
        item.target({.name = "target", .required = true}),
        item.number({.name = "reach", .unit = Unit::Length, .fallback = 2, .range = {1, 5}}),
        item.number({.name = "swing", .unit = Unit::Yaw, .fallback = 0, .range = kAnyYaw}),
    };
    item.require(stop.target != "wall" || stop.reach < 2, "reach", "must be short of a wall");
    return stop;
  });
}

Kind tour() {
  const Params none;
  ParamReader reader(none, nullptr);
  read_stops(reader);
  return {.name = "tour", .table = reader.table()};
}

Result<Tuning> plan(const Value& stops, Frame frame = {}) {
  return retune(tour(), {}, {{"stops", stops}}, frame);
}

TEST(ListParams, ItemsHaveDefaultsAndFramesAndABareOneIsItsFirstField) {
  const Frame unreal = Frame::named("unreal").value();
  const Params second{{"target", "b"}, {"reach", 300}, {"swing", 90}};
  const Params values = plan(Value::List{7, second}, unreal).value().values;
  ParamReader reader(values, nullptr);
  const std::vector<Stop> stops = read_stops(reader);
  ASSERT_EQ(stops.size(), 2);
  EXPECT_EQ(stops[0].target, "7");
  EXPECT_DOUBLE_EQ(stops[0].reach, 2);
  EXPECT_DOUBLE_EQ(stops[1].reach, 3);
  EXPECT_DOUBLE_EQ(stops[1].swing, -kPi / 2);
  EXPECT_EQ(to_text(in_frame(tour(), values, unreal).at("stops")),
            R"([{target = "7"}, {reach = 300, swing = 90, target = "b"}])");
}

TEST(ListParams, ARefusalNamesTheItemAndTheField) {
  const auto second = [](const Value& item) { return plan(Value::List{"a", item}); };
  EXPECT_TRUE(refused(second(Params{{"target", "b"}, {"reach", 6}}), "stops",
                      "stops item 2: reach must be a number from 1 to 5 m, not 6"));
  EXPECT_TRUE(refused(second(Params{{"raech", 2}}), "stops", "did you mean 'reach'?"));
  EXPECT_TRUE(refused(second(Params{{"reach", 2}}), "stops", "item 2: target is required"));
  EXPECT_TRUE(refused(second(true), "stops", "item 2: target must be a target's name"));
  EXPECT_TRUE(refused(plan("a"), "stops", "each {target, reach, swing} or just its target"));

  const Params values = second("wall").value().values;
  ParamReader reader(values, nullptr);
  read_stops(reader);
  EXPECT_TRUE(refused(reader.verdict(), "stops", "item 2: reach must be short of a wall"));
}

TEST(ListParams, TheNumberOfItemsIsLimited) {
  EXPECT_TRUE(plan(Value::List(limits::kItemsPerList, "a")));
  EXPECT_TRUE(refused(plan(Value::List(limits::kItemsPerList + 1, "a")), "stops", "1 to 4096"));
  EXPECT_TRUE(refused(plan(Value::List{}), "stops", "1 to 4096 items"));
}

}  // namespace
}  // namespace camrig::test
