#include "sim/walker.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <glm/common.hpp>

namespace camrig::test {
namespace {

constexpr Metres kCell = 0.4;
constexpr Metres kStair = 0.35;
constexpr Metres kShoulder = 0.3;  // From the middle of the body.

std::optional<Vec3> floor_near(const Geometry& geometry, const Vec3& point) {
  const Vec3 top = point + (kUp * kStair);
  const std::optional<double> share = geometry.crossing(top, point - (kUp * kStair));
  return share ? std::optional(top - (kUp * 2.0 * kStair * *share)) : std::nullopt;
}

bool has_standing_room(const Geometry& geometry, const Vec3& feet) {
  return std::ranges::all_of(std::array{0.7, 1.1, 1.5}, [&](Metres height) {
    return geometry.distance(feet + (kUp * height), kShoulder) >= kShoulder;
  });
}

// Rounds off corners, starts and stops.
std::vector<Vec3> averaged(const std::vector<Vec3>& points, int either_side) {
  const int last = static_cast<int>(points.size()) - 1;
  std::vector<Vec3> means(points.size(), Vec3(0));
  for (int index = 0; index <= last; ++index) {
    for (int other = index - either_side; other <= index + either_side; ++other) {
      means[index] += points[std::clamp(other, 0, last)] / ((2.0 * either_side) + 1);
    }
  }
  return means;
}

std::vector<Walk::Footing> facing_ahead(const std::vector<Vec3>& feet) {
  constexpr Radians kFastestTurn = to_radians(360) * Walk::kInterval;
  std::vector<Walk::Footing> footings;
  std::optional<Radians> heading;
  for (std::size_t index = 1; index < feet.size(); ++index) {
    const Vec3 way = feet[index] - feet[index - 1];
    if (std::hypot(way.x, way.z) > 1e-4) {
      const Radians wanted = std::atan2(-way.x, -way.z);
      const Radians turn = std::remainder(wanted - heading.value_or(wanted), 2 * kPi);
      heading = heading.value_or(wanted) + std::clamp(turn, -kFastestTurn, kFastestTurn);
    }
    footings.push_back({feet[index], heading.value_or(0)});
  }
  return footings;
}

}  // namespace

Walk::Footing Walk::at(Seconds time) const {
  const double place = std::clamp(time / kInterval, 0.0, static_cast<double>(footings_.size() - 2));
  const auto index = static_cast<std::size_t>(place);
  const double share = place - static_cast<double>(index);
  return {glm::mix(footings_[index].feet, footings_[index + 1].feet, share),
          std::lerp(footings_[index].heading, footings_[index + 1].heading, share)};
}

Floors::Floors(const Geometry& geometry, const std::vector<Vec3>& starts) {
  constexpr Metres kStorey = 1;
  std::map<std::array<long, 3>, std::size_t> numbers;
  const auto key_of = [](const Vec3& feet) {
    return std::array{std::lround(feet.x / kCell), std::lround((feet.y / kStorey) + 0.013),
                      std::lround(feet.z / kCell)};
  };
  for (const Vec3& start : starts) {
    // On the grid, but off the round numbers at which levels have their seams.
    const Vec3 column = (glm::round(start / kCell) * kCell) + 0.037;
    places_.push_back({floor_near(geometry, {column.x, start.y, column.z}).value(), {}});
    numbers.emplace(key_of(places_.back().feet), places_.size() - 1);
  }
  for (std::size_t number = 0; number < places_.size(); ++number) {
    const Vec3 here = places_[number].feet;
    const Geometry nearby = geometry.around({here, here + (kUp * 1.5)}, kCell + kShoulder);
    for (const Vec3& side : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1},
                             Vec3{1, 0, 1}, Vec3{-1, 0, 1}, Vec3{1, 0, -1}, Vec3{-1, 0, -1}}) {
      const std::optional<Vec3> there = floor_near(nearby, here + (side * kCell));
      if (!there || !has_standing_room(nearby, *there) ||
          !has_standing_room(nearby, (here + *there) / 2.0)) {
        continue;
      }
      const auto [entry, is_new] = numbers.emplace(key_of(*there), places_.size());
      if (is_new) {
        places_.push_back({*there, {}});
      }
      places_[number].neighbours.push_back(entry->second);
    }
  }
}

double Floors::square_metres() const {
  return static_cast<double>(places_.size()) * kCell * kCell;
}

std::vector<std::size_t> Floors::errand(std::size_t from, Dice& dice) const {
  const Metres furthest = dice.between(5, 25);
  std::map<std::size_t, std::size_t> came_from;
  std::vector<std::size_t> reached;
  std::set<std::tuple<Metres, std::size_t, std::size_t>> frontier{{0, from, from}};
  while (!frontier.empty()) {
    const auto [gone, place, before] = frontier.extract(frontier.begin()).value();
    if (gone > furthest || !came_from.emplace(place, before).second) {
      continue;
    }
    reached.push_back(place);
    for (const std::size_t next : places_[place].neighbours) {
      if (!came_from.contains(next)) {
        frontier.emplace(gone + glm::distance(places_[place].feet, places_[next].feet), next,
                         place);
      }
    }
  }
  // One of the further half.
  std::vector<std::size_t> way{reached[reached.size() - 1 - dice.below((reached.size() + 1) / 2)]};
  while (way.back() != from) {
    way.push_back(came_from[way.back()]);
  }
  std::ranges::reverse(way);
  return way;
}

Walk Floors::walk(Dice& dice, Seconds length) const {
  const auto samples = [](Seconds time) {
    return static_cast<std::size_t>(time / Walk::kInterval);
  };
  const double speed = dice.between(1.2, 2);
  std::size_t place = dice.below(places_.size());
  std::vector<Vec3> feet{places_[place].feet};
  while (feet.size() <= samples(length)) {
    for (const std::size_t next : errand(place, dice)) {
      const Vec3& from = places_[std::exchange(place, next)].feet;
      const std::size_t count = samples(glm::distance(from, places_[next].feet) / speed);
      for (std::size_t sample = 1; sample <= count; ++sample) {
        feet.push_back(glm::mix(from, places_[next].feet,
                                static_cast<double>(sample) / static_cast<double>(count)));
      }
    }
    feet.insert(feet.end(), samples(dice.between(0.1, 1.5)), places_[place].feet);
  }
  return Walk(facing_ahead(averaged(averaged(feet, 12), 6)));
}

}  // namespace camrig::test
