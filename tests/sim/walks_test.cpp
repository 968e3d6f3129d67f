// A slice of `./dev soak`, in generated houses.
#include "sim/film_set.h"
#include "sim/shoot.h"
#include "support/effort.h"

namespace camrig::test {
namespace {

TEST(Walks, CamerasStayClearAndKeepAWalkerInSight) {
  std::array<Audit, kCrewNames.size()> totals;
  for (unsigned number = 1; number <= (kSampleOnly ? 1 : 3); ++number) {
    const Location location(house(number), {kHouseStart});
    ASSERT_GT(location.floors.square_metres(), 250) << "every room can be reached";
    for (unsigned seed = 1; seed <= (kSampleOnly ? 1 : 4); ++seed) {
      const Shoot filmed = shoot(location, (10 * number) + seed, 12);
      for (const Crew crew : kCrews) {
        totals.at(crew).add(filmed.audits.at(crew));
      }
    }
  }
  for (const Crew crew : {Chase, Foreseen, Mixed}) {
    EXPECT_TRUE(is_clear(totals.at(crew))) << kCrewNames.at(crew);
    EXPECT_GE(totals.at(crew).in_sight(), 0.97) << kCrewNames.at(crew);
  }
  EXPECT_LT(totals[Unaided].in_sight(), 0.9) << "the walks are hard enough to tell";
  EXPECT_LE(totals[Foreseen].peak_acceleration, totals[Chase].peak_acceleration / 2);
  EXPECT_LT(totals[Foreseen].peak_speed, 20);
  EXPECT_LT(totals[Chase].peak_speed, 20);
}

}  // namespace
}  // namespace camrig::test
