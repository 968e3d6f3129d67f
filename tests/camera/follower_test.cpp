#include "camera/parts/follower.h"

#include "support/studio.h"

namespace camrig::test {
namespace {

std::string checkpoint_of(Follower<Vec3> follower) {
  Archive archive;
  archive.keep(follower);
  return std::move(archive).bytes();
}

// A director resets them at each cut, and a room that was loaded has only new ones.
TEST(Follower, OneThatHasLookedAheadAndIsResetSavesAsANewOneDoes) {
  Tracks tracks;
  tracks.place("hero", {.time = 0});
  tracks.place("hero", {.time = 2, .position = {4, 0, 0}});
  SubjectReader reader;
  reader.aim_at("hero", {});
  const Subject subject = reader.read(tracks, 0, 0).value_or(Subject());
  const Future future = reader.future(0.1, 1).value_or(Future());
  const Events events;
  const Scenery scenery;
  const Cameras cameras;
  const Surroundings room{tracks, events, scenery, cameras};
  const Lens lens;
  const Moment moment{
      .room = room, .subject = subject, .lens = lens, .restart = true, .future = &future};

  Follower<Vec3> used;
  used.follow(moment, step_of({.lag = 0.3}, moment), kPivotOf);
  EXPECT_GT(checkpoint_of(used).size(), checkpoint_of({}).size());
  used.reset();
  EXPECT_EQ(checkpoint_of(used), checkpoint_of({}));
}

}  // namespace
}  // namespace camrig::test
