#include <algorithm>
#include <cmath>
#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/limits.h"
#include "files/exports/pose_table.h"
#include "files/tables/cells.h"
#include "files/tables/input_table.h"
#include "files/tables/track_table.h"

namespace camrig {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

// Every sample as "time name x y z;", or else the error.
std::string samples_of(std::string_view text, const TableOptions& options = {}) {
  const auto table = parse_tracks(text, "t.csv", options);
  if (!table) {
    return table.error().message;
  }
  std::string listed;
  for (const TrackSample& sample : table->samples) {
    const Vec3 at = sample.position + 0.0;
    listed += fmt::format("{:g} {} {:g} {:g} {:g};", table->start + sample.time,
                          table->targets[sample.target], at.x, at.y, at.z);
  }
  return listed;
}

TargetUpdate first_update(std::string_view text, const TableOptions& options = {}) {
  const TrackTable table = parse_tracks(text, "t.csv", options).value();
  return table.update(table.samples.front());
}

MATCHER_P(points_along, direction, "") {
  return glm::distance(arg, direction) < 1e-9;
}

TEST(TrackTable, ReadsTheSameHoweverItWasSaved) {
  for (const std::string_view text : {
           "time,id,x,y,z\n0.5,car,1.5,2,-3\n1,car,4,5.25,6\n",
           "\xef\xbb\xbfTime,ID,X,Y,Z\r\n0.5,car,1.5,2,-3\r\n1,car,4,5.25,6",
           "time,id,x,y,z\r0.5,car,1.5,2,-3\r1,car,4,5.25,6\r",
           "sep=;\ntime;id;x;y;z\n0,5;car;1,5;2;-3\n1;car;4;5,25;6\n;;;;\n",
           "time\tid\tx\ty\tz\n0.5\tcar\t1.5\t2\t-3\n1\tcar\t4\t5.25\t6\n",
           "  time  id   x  y  z\n 0,5  car 1,5 2\t-3 \n 1 car 4 5,25 6\n",
           "time, id, x, y, z,\n 0.5 , car , 1.5, 2, -3,\n\n \n1, car, +4, 525e-2, 6,\n",
           "\"time\",\"id\",\"x\",\"y\",\"z\"\n\"0,5\",car,\"1,5\",2,-3\n1,car,4,\"5,25\",6\n",
           "Lap 3,,,,\nRate,120,,,\n\ntime,id,x,y,z\n0.5,car,1.5,2,-3\n1,car,4,5.25,6\n",
           "# x y z are in m\n# id time x/m y/m z/m\ncar\t0.5\t1.5\t2\t-3\ncar\t1\t4\t5.25\t6\n",
           "z,note,y,x,id,t\n6,\"a, b\nc\",5.25,4,car,1\n-3,5\" tall,2,1.5,car,0.5\n",
           "time,id,x,y,z\n0.5,car,1.5,2,-3\n# pit stop\ntime,id,x,y,z\n1,car,4,5.25,6\n",
           "time [ms],id,Pos.X,Pos.Y,Pos.Z\n500,car,1.5,2,-3\n1000,car,4,5.25,6\n",
           "time,id,x,y,z\n00:00:00.5,car,1.5,2,-3\n1970-01-01T01:00:01+01:00,car,4,5.25,6\n",
           "0.5,car,1.5,2,-3\n1,car,4,5.25,6\n",
       }) {
    EXPECT_EQ(samples_of(text), "0.5 car 1.5 2 -3;1 car 4 5.25 6;") << text;
  }
}

TEST(TrackTable, TheOrderOfRowsMakesNoDifference) {
  std::vector<std::string> rows;
  std::string expected;
  for (int time = 0; time < 200; ++time) {
    for (const char* name : {"a", "b", "car 7"}) {
      rows.push_back(fmt::format("{0}\t{1}\t{0}\t1\t2\n", time, name));
      expected += fmt::format("{0} {1} {0} 1 2;", time, name);
    }
  }
  std::seed_seq seed{1};
  std::ranges::shuffle(rows, std::mt19937(seed));
  std::string text = "time\tid\tx\ty\tz\n";
  for (const std::string& row : rows) {
    text += row;
  }
  EXPECT_EQ(samples_of(text), expected);
}

TEST(TrackTable, ColumnsAreChosenByNameOrNumber) {
  EXPECT_EQ(samples_of("Stamp,x,East,Up\n1,2,3,4\n",
                       {.columns = {{"time", "stamp"}, {"x", "East"}, {"y", "4"}, {"z", "x"}}}),
            "1 target 3 4 2;");
  EXPECT_EQ(
      samples_of("a,b,c\n1,2,3\n", {.columns = {{"time", "3"}, {"x", "1"}, {"y", ""}, {"z", "2"}}}),
      "3 target 1 0 2;");
}

TEST(TrackTable, OneColumnCannotBeChosenTwice) {
  EXPECT_THAT(samples_of("time,x,y,z\n0,1,2,3\n", {.columns = {{"x", "x"}, {"y", "2"}}}),
              HasSubstr("--columns names column 2 as both x and y"));
}

TEST(TrackTable, RoundedTimesAreRefusedButExactRepeatsAreNot) {
  std::string rounded = "time,id,x,y,z\n";
  std::string repeated = rounded;
  for (int row = 0; row < 20; ++row) {
    rounded += fmt::format("{},a,{},0,0\n", row / 10, row);
    repeated += fmt::format("{0},a,{0},0,0\n", row / 10);
  }
  EXPECT_THAT(samples_of(rounded), HasSubstr("the times look rounded: 18 rows"));
  EXPECT_THAT(samples_of(rounded, {.columns = {{"id", ""}}}), HasSubstr("look rounded"));
  EXPECT_EQ(samples_of(repeated), "0 a 0 0 0;1 a 1 0 0;");
}

TEST(TrackTable, TimesOfDayRunOnThroughMidnight) {
  EXPECT_EQ(samples_of("time,id,x,y,z\n23:59:59,a,1,0,0\n00:00:01,a,2,0,0\n"
                       "23:59:58,b,3,0,0\n0:00:02,b,4,0,0\n"),
            "86398 b 3 0 0;86399 a 1 0 0;86401 a 2 0 0;86402 b 4 0 0;");
  EXPECT_EQ(samples_of("time,x,y,z\n00:00:01,2,0,0\n23:59:59,1,0,0\n"),
            "-1 target 1 0 0;1 target 2 0 0;");
  EXPECT_EQ(samples_of("time,x,y,z\n01:00:00,1,0,0\n12:00:00,2,0,0\n23:00:00,3,0,0\n"),
            "3600 target 1 0 0;43200 target 2 0 0;82800 target 3 0 0;");
  EXPECT_THAT(samples_of("time,x,y,z\n20:00:00,1,0,0\n06:00:00,2,0,0\n"),
              HasSubstr("t.csv:3: the times may cross midnight"));
}

TEST(TrackTable, UnknownColumnsAreListedWithTheOptionToType) {
  EXPECT_THAT(samples_of("Title\nTimestamp,WorldZ,WorldY,WorldX\n1,2,3,4\n"),
              AllOf(HasSubstr("t.csv:2:"), HasSubstr("--columns x=WorldX,y=WorldY,z=WorldZ"),
                    HasSubstr("1 'Timestamp', 2 'WorldZ', 3 'WorldY', 4 'WorldX'")));
  EXPECT_THAT(samples_of("1 0 2 3 4\n"), AllOf(HasSubstr("no header"), HasSubstr("time=NUMBER")));
  EXPECT_THAT(samples_of("frame,x,y,z\n1,2,3,4\n"), HasSubstr("--rate"));
}

TEST(TrackTable, ABadTableIsRefusedWithItsLineAndCause) {
  const std::string top = "time,id,x,y,z,qx,qy,qz,qw,teleport\n0,a,1.5,2,3,0,0,0,1,0\n\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {top + "1,a,fast,2,3", "t.csv:4: x must be a finite number"},
      {top + "#REF!,a,1,2,3", "t.csv:4: time must be a finite number"},
      {top + "1,a,1,inf,3", "t.csv:4: y must be a finite number"},
      {top + "1,a,1,2,1e308", "t.csv:4: z '1e308' is past the limit"},
      {top + "1,a,1,2", "t.csv:4: the table has 10 columns"},
      {top + "1,a,1,5,2,3,0,0,0,1,0", "t.csv:4: the table has 10 columns"},
      {top + "1,a,1,2,3,0,0,0,0", "t.csv:4: qx, qy, qz and qw are no rotation"},
      {top + "1,a,1,2,3,0,0,0,1,maybe", "t.csv:4: teleport must be"},
      {top + "1,\x1b[31m,1,2,3", "t.csv:4: id must be UTF-8 with no control characters"},
      {top + "1,\"a,1,2,3\n2,a,1,2,3\n", "t.csv:4: a quotation mark"},
      {top + "1,a,\"1,234\",2,3", "a point on line 2 and a comma on line 4"},
      {top + "03/05/2024 10:00:00,a,1,2,3", "t.csv:4: time '03/05/2024 10:00:00' is not a"},
      {top + "00:01.5,a,1,2,3", "give the column the format hh:mm:ss.000"},
      {"time,id,x,y\n0,a,1,2\n", "--columns z= --frame z_up"},
      {top + "1700000000000,a,1,2,3", "--time-unit ms"},
      {top + std::string(limits::kTableRowBytes + 1, '1'), "t.csv:4: the line is longer"},
      {top + std::string(limits::kTableColumns, ','), "t.csv:4: the row has more than"},
      {"time,x,y,z\n0,\"1,234\",2,3\n", "t.csv:2: the comma in '1,234' could mark"},
      {"time,x,y,z,X\n0,1,2,3,4\n", "t.csv:1: columns 2 and 5 could both be x"},
      {"time,x,y,z,qx,qy,qz,w\n0,1,2,3,0,0,0,1\n", "t.csv:1: a quaternion needs all"},
      {"time,x/cm,y/cm,z/cm\n0,1,2,3\n", "--scale 0.01"},
      {"time,x,y,z,yaw (rad)\n0,1,2,3,1\n", "yaw must be in degrees"},
      {"time,who,x,y,z\n0,a,1,2,3\n0,b,4,5,6\n", "--columns id=NAME"},
      {"time,x,y,z\n0,,,\n", "no complete row"},
      {"time,x,y,z\n", "no rows"},
      {"", "no rows"},
      {std::string("\xff\xfet\0i\0", 6), "not UTF-8"},
  };
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(samples_of(text), HasSubstr(cause));
  }
}

TEST(TrackTable, MoreTargetsThanARoomHoldsAreRefused) {
  std::string text = "time,id,x,y,z\n";
  for (std::size_t id = 0; id <= limits::kTargetsPerRoom; ++id) {
    text += fmt::format("0,{},0,0,0\n", id);
  }
  EXPECT_THAT(samples_of(text),
              HasSubstr(fmt::format("t.csv:{}: id", limits::kTargetsPerRoom + 2)));
}

TEST(TrackTable, RowsWithoutAPositionAreLeftOutAndCounted) {
  const std::string_view text =
      "time,id,x,y,z\n0,a,-100,1,1\n1,a,-100,-100,-100\n2,a,NaN,1,1\n,a,1,1,1\n3,a,1,,1\n"
      "4,a,9,9,9\n4,a,2,2,2\n4,flat,5,,6\n";
  EXPECT_EQ(samples_of(text, {.missing = -100}), "0 a -100 1 1;4 a 2 2 2;4 flat 5 0 6;");
  EXPECT_EQ(parse_tracks(text, "t.csv", {.missing = -100})->summary,
            "t.csv: 3 samples of 2 targets over 4 s, 105 m wide by 5 m deep by 2 m high; 4 rows "
            "left out for a missing value; "
            "1 row left out for a repeated time; 1 empty height taken as 0");
}

TEST(TrackTable, ItsExtentShowsAWrongFrame) {
  const std::string_view text = "time,x,y,z\n0,-1000,0,0\n60,3000,2000,100\n";
  EXPECT_THAT(parse_tracks(text, "t.csv", {})->summary,
              HasSubstr("4000 m wide by 100 m deep by 2000 m high"));
  EXPECT_THAT(parse_tracks(text, "t.csv", {.frame = Frame::named("source").value()})->summary,
              HasSubstr("50.8 m wide by 102 m deep by 2.54 m high"));
}

TEST(TrackTable, NamesThatDifferOnlyInCaseArePointedOut) {
  EXPECT_THAT(parse_tracks("time,id,x,y,z\n0,Car,0,0,0\n1,car,0,0,0\n", "t.csv", {})->summary,
              HasSubstr("'Car' and 'car' are separate targets"));
}

TEST(TrackTable, EpochMillisecondsLoseNoDigits) {
  const auto table = parse_tracks("time,x,y,z\n1687180408469,0,0,0\n1687180408470,0,0,0\n", "t.csv",
                                  {.times_per_second = 1000});
  EXPECT_EQ(table->start, 1687180408.469);
  EXPECT_EQ(table->duration(), 0.001);
}

TEST(TrackTable, ARateMakesTheFrameNumberTheTime) {
  EXPECT_EQ(
      samples_of("time,frame,x,y,z\n7,30,1,2,3\n", {.times_per_second = 20, .frame_numbers = true}),
      "1.5 target 1 2 3;");
}

TEST(TrackTable, ScaleAppliesToTheTablesOwnAxesBeforeItsFrame) {
  // Unreal writes the point (x, y, z) as 100 (-z, x, y).
  EXPECT_EQ(samples_of("time,x,y,z\n0,100,100,100\n",
                       {.frame = *Frame::named("unreal"), .scale = {2, 3, 4}}),
            "0 target 3 4 -2;");
}

TEST(TrackTable, YawTurnsInTheHandednessOfTheFrame) {
  const std::string_view text = "time,x,y,z,yaw,teleport\n0,0,0,0,90,TRUE\n";
  EXPECT_THAT(*first_update(text).orientation * kForward, points_along(-kRight));
  EXPECT_THAT(*first_update(text, {.frame = *Frame::named("unity")}).orientation * kForward,
              points_along(kRight));
  EXPECT_TRUE(first_update(text).teleport);
}

TEST(TrackTable, AQuaternionIsNormalisedAndWinsOverYaw) {
  const Quat rotation = *first_update("t,x,y,z,yaw,qx,qy,qz,qw\n0,0,0,0,45,3,0,0,3\n").orientation;
  EXPECT_THAT(rotation * kForward, points_along(kUp));
  EXPECT_FALSE(first_update("t,x,y,z,qx,qy,qz,qw\n0,0,0,0,,,,\n").orientation);
}

TEST(TrackTable, ABodyMayHaveItsOwnAxes) {
  // A quarter turn back about X takes the body's +Z to z_up's +Y, and its -Y to z_up's +Z.
  const std::string_view text = "0 0 0 0 -1 0 0 1\n";
  TableOptions options{.frame = *Frame::named("z_up"), .forward = Vec3{0, 0, 1}};
  EXPECT_THAT(samples_of(text, options), HasSubstr("--forward and --up"));
  options.up = Vec3{0, -1, 0};
  const Quat rotation = *first_update(text, options).orientation;
  EXPECT_THAT(rotation * kForward, points_along(kForward));
  EXPECT_THAT(rotation * kUp, points_along(kUp));
}

TEST(Cells, DatesAreSecondsSince1970) {
  // date -u -d 2024-02-29T10:00:00 +%s
  for (const auto* text : {"2024-02-29T10:00:00.25Z", "2024-02-29 10:00:00,25",
                           "2024-02-29T15:30:00.25+05:30", "2024-02-29 05:00:00.250 -0500"}) {
    EXPECT_EQ(parse_date_time(text), 1709200800.25) << text;
  }
  for (const auto* text : {"2023-02-29T10:00:00", "24-02-28 10:00:00", "2024-02-29", "10:00",
                           "10:00:00 PM", "2024-02-29T25:00:00"}) {
    EXPECT_EQ(parse_date_time(text), std::nullopt) << text;
  }
}

TEST(Cells, ARateMayBeARatio) {
  EXPECT_EQ(parse_rate("30000/1001"), 30000.0 / 1001);
  EXPECT_EQ(parse_rate("25"), 25);
  for (const auto* text : {"1/0", "1/", "/2", "1/2/3", "1e300/1e-300"}) {
    EXPECT_EQ(parse_rate(text), std::nullopt) << text;
  }
}

TEST(InputTable, TotalsAreInterpolatedAndMoveAxesAreHeld) {
  const auto inputs = parse_inputs(
      "time,camera,yaw,zoom,move_forward\n14,tv,40,2,0\n10,tv,0,,1\n11,tv,,,\n", "in.csv", {});
  const InputTrack& track = inputs->tracks.at(0);
  EXPECT_EQ(std::pair(inputs->start, inputs->end), std::pair(10.0, 14.0));
  EXPECT_EQ(track.during_tick(9, 0.1).look_degrees.x, 0);
  EXPECT_EQ(track.during_tick(13, 0.1).look_degrees.x, 30);
  EXPECT_EQ(track.during_tick(13, 0.1).zoom, 1.5);
  EXPECT_EQ(track.during_tick(99, 0.1).look_degrees.x, 40);
  const auto forward = [&](double time) { return track.during_tick(time, 0.1).move.z; };
  EXPECT_THAT((std::array{forward(10), forward(10.1), forward(14), forward(14.1)}),
              ElementsAre(0, 1, 1, 0));
}

TEST(InputTable, YawChangesSignInALeftHandedFrame) {
  const auto inputs = parse_inputs("time,target,yaw,pitch\n0,hero,30,10\n", "in.csv",
                                   {.frame = *Frame::named("unity")});
  EXPECT_EQ(inputs->tracks.at(0).target, "hero");
  EXPECT_EQ(inputs->tracks.at(0).during_tick(0, 0.1).look_degrees, Vec2(-30, 10));
}

TEST(InputTable, ABadTableIsRefusedWithItsLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"time,yaw\n0,1\n", "in.csv:1: the header has no column named camera or target"},
      {"time,camera,pitch [rad]\n0,tv,1\n", "in.csv:1: pitch must be in degrees"},
      {"time,camera,yaw,zom\n0,tv,1,1\n", "in.csv:1: no input is named 'zom'; did you mean"},
      {"time,camera,note\n0,tv,1\n", "in.csv:1: the header has no column named yaw"},
      {"time,camera,target,yaw\n0,tv,hero,1\n", "in.csv:2: a row must name either"},
      {"time,camera,move_up\n0,tv,1\n1,tv,2\n", "in.csv:3: move_up must be from -1 to 1"},
      {"time,camera,yaw\n0,tv,1\n,tv,2\n", "in.csv:3: time has no value"},
  };
  for (const auto& [text, cause] : cases) {
    const auto inputs = parse_inputs(text, "in.csv", {});
    ASSERT_FALSE(inputs) << text;
    EXPECT_THAT(inputs.error().message, HasSubstr(cause));
  }
}

std::string pose_row(std::string_view camera, const Pose& pose = {}, Frame frame = {}) {
  std::string row;
  append_pose_row(row, camera, pose, frame);
  return row;
}

TEST(PoseTable, ARowIsInItsFrameWithMicrosecondsAndMicrometres) {
  const Pose pose{.time = 1687180408.469001,
                  .position = {1.000001, 2, 1e-9},
                  .orientation = Quat(0.8, 0, 0.6, 0),
                  .fov_degrees = 50,
                  .cut = 3};
  EXPECT_EQ(pose_row("tv", pose, *Frame::named("z_up")),
            "1687180408.469001,tv,1.000001,0.000000,2.000000,"
            "0.000000000,0.000000000,0.600000000,0.800000000,50.000000,3\n");
}

TEST(PoseTable, ANameStaysOneCellOfTextInASpreadsheet) {
  EXPECT_THAT(pose_row("=1+1"), HasSubstr(",'=1+1,"));
  EXPECT_THAT(pose_row("a,\"b\""), HasSubstr(",\"a,\"\"b\"\"\","));
  EXPECT_THAT(pose_row("a;=b"), HasSubstr(",\"a;=b\","));
}

}  // namespace
}  // namespace camrig
