#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "files/tables/pose_table_reader.h"

namespace camrig {
namespace {

std::string refusal_of_poses(std::string_view text) {
  const Result<PoseTable> table = parse_pose_table(text, "p.csv", Frame());
  return table ? "" : table.error().message;
}

TEST(PoseTableReader, AHeadingsUnitMustBeTheFrames) {
  constexpr auto kInCentimetres = "time [ms],x [cm],y,z,qx,qy,qz,qw\n500,0,0,250,0,0,0,1\n";
  EXPECT_THAT(refusal_of_poses(kInCentimetres),
              testing::HasSubstr("p.csv:1: the header says cm, but lengths in the gltf frame"));
  const PoseRow row =
      parse_pose_table(kInCentimetres, "p.csv", Frame::named("unreal").value()).value().rows.at(0);
  EXPECT_DOUBLE_EQ(row.time, 0.5);
  EXPECT_DOUBLE_EQ(row.position.y, 2.5);
}

TEST(PoseTableReader, AFieldOfViewIsInDegrees) {
  EXPECT_THAT(refusal_of_poses("time,x,y,z,qx,qy,qz,qw,fov (rad)\n0,0,0,0,0,0,0,1,0.9\n"),
              testing::HasSubstr("p.csv:1: fov must be in degrees"));
  EXPECT_THAT(refusal_of_poses("time,x,y,z,qx,qy,qz,qw,fov\n0,0,0,0,0,0,0,1,-50\n"),
              testing::HasSubstr("p.csv:2: fov must be from 0 to under 180 degrees, not -50"));
}

TEST(PoseTableReader, CamerasWithNoNamesAreAskedForThem) {
  EXPECT_THAT(refusal_of_poses("time,x,y,z,qx,qy,qz,qw\n0,0,0,0,0,0,0,1\n0,5,0,0,0,0,0,1\n"),
              testing::EndsWith("several cameras need a column named camera"));
}

}  // namespace
}  // namespace camrig
