#include "service/timeline.h"

#include <gmock/gmock.h>

#include "base/limits.h"
#include "camrig/v1/camrig.pb.h"
#include "service/live_show.h"

namespace camrig {
namespace {

std::vector<Seconds> cut_times(std::span<const CutMark> cuts) {
  std::vector<Seconds> times;
  for (const CutMark& cut : cuts) {
    times.push_back(cut.time);
  }
  return times;
}

TEST(Timeline, PagesNeitherRepeatNorLoseMarksThatShareAnInstant) {
  std::vector<CutMark> cuts;
  std::vector<Event> events(2 * limits::kTimelineMarks);
  for (std::size_t index = 0; index < events.size(); ++index) {
    cuts.push_back({std::floor(static_cast<double>(index) / 3)});
    // More than a page of them fall at one time.
    events[index].time = static_cast<double>(std::min<std::size_t>(index, 2000));
  }
  events.back().time = 9000;

  std::vector<Seconds> seen_cuts;
  std::size_t seen_events = 0;
  int pages = 0;
  for (std::optional<Seconds> from = 0; from && pages < 10; ++pages) {
    v1::Timeline page;
    write_timeline_page({.cuts = cuts, .events = events}, *from, Frame(), page);
    EXPECT_LE(page.cuts_size(), limits::kTimelineMarks);
    for (const v1::Cut& cut : page.cuts()) {
      seen_cuts.push_back(cut.time());
    }
    seen_events += page.events().size();
    from = page.has_more_from() ? std::optional(page.more_from()) : std::nullopt;
  }
  EXPECT_EQ(seen_cuts, cut_times(cuts));
  EXPECT_EQ(seen_events, events.size());
  EXPECT_LT(pages, 10);
}

TEST(Timeline, EveryShotOfADirectorIsMarkedThoughItBeBlended) {
  const auto shot = [](Seconds since) {
    return std::make_shared<const Direction>(Direction{.since = since});
  };
  CutLists lists;
  lists.note("tv", {.time = 1, .cut = 1, .direction = shot(1)});
  lists.note("tv", {.time = 2, .cut = 1, .direction = shot(1)});
  lists.note("tv", {.time = 3, .cut = 1, .direction = shot(3)});
  lists.note("tv", {.time = 4, .cut = 2, .direction = shot(4)});
  EXPECT_THAT(cut_times(lists.of("tv")), testing::ElementsAre(1, 3, 4));
}

class LiveTimeline : public testing::Test {
 protected:
  void SetUp() override { apply(SetCamera{"tv", "turntable", {{"delay", 0}}}); }

  void apply(const Action& action) {
    ASSERT_TRUE(show.apply({action, 1, show.world().time_of(tick)}));
  }

  void run_up_to(Tick end) {
    while (tick < end) {
      show.step(tick++);
      show.finish_step();
    }
  }

  void cut() { apply(SetCamera{.name = "tv", .cut = true}); }
  [[nodiscard]] std::vector<Seconds> cuts() const { return cut_times(show.timeline("tv").cuts); }

  LiveShow show{"main", {.tick_rate = 10, .history = 5}, nullptr, {}};
  Tick tick = 0;
};

TEST_F(LiveTimeline, ItReachesAsFarBackAsTheHistory) {
  for (const Tick at : {10, 40}) {
    run_up_to(at);
    cut();
    apply(AddEvent{{.kind = "goal"}});
  }
  run_up_to(51);
  EXPECT_THAT(cuts(), testing::ElementsAre(1, 4));
  run_up_to(66);
  const Timeline timeline = show.timeline("tv");
  EXPECT_EQ(std::pair(timeline.span.start, timeline.span.end), std::pair(1.5, 6.5));
  EXPECT_THAT(cuts(), testing::ElementsAre(4));
  ASSERT_EQ(timeline.events.size(), 1);
  EXPECT_EQ(timeline.events[0].time, 4);
}

TEST_F(LiveTimeline, AReplayIsNotMarkedButTheFirstCutAfterItIs) {
  run_up_to(20);
  apply(SetPlayhead{.camera = "tv", .back = 1, .speed = 3});  // It catches up with no cut.
  run_up_to(30);
  cut();
  run_up_to(35);
  apply(SetPlayhead{.camera = "tv", .back = 2, .duration = 0.5});
  run_up_to(45);
  EXPECT_THAT(cuts(), testing::ElementsAre(3));
}

}  // namespace
}  // namespace camrig
