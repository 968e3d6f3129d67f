#include "camera/parts/key_path.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/format.h>

#include "camera/lens.h"
#include "math/ramp.h"
#include "math/rotation.h"

namespace camrig {
namespace {

constexpr Seconds kUsualLeg = 2;
constexpr Seconds kShortestLeg = 1e-3;

struct GivenKey {
  Key key;
  bool timed = false;
};

void read_regard(ParamReader& item, Key& key) {
  key.yaw = item.number({
      .name = "yaw",
      .unit = Unit::Yaw,
      .range = kAnyYaw,
      .usual = kHalfTurns,
      .help = "Of a fixed rotation. From key to key it turns the short way.",
  });
  key.pitch = item.number({
      .name = "pitch",
      .unit = Unit::Angle,
      .range = kAnyPitch,
      .help = "Of a fixed rotation. If only one of yaw and pitch is set, the other is 0.",
  });
  key.roll = item.number({
      .name = "roll",
      .unit = Unit::Angle,
      .fallback = 0,
      .range = kHalfTurns,
      .usual = {-45, 45},
      .help = "About the line of sight, whatever the key looks at.",
  });
  const std::optional<Vec3> look_at = item.optional_vector({
      .name = "look_at",
      .unit = Unit::Length,
      .range = kAnyPosition,
      .usual = {-50, 50},
      .help = "A point to look at, in place of yaw and pitch. With neither, the key looks at the "
              "camera's target.",
  });
  const bool rotated = item.has("yaw") || item.has("pitch");
  item.require(!look_at || !rotated, "look_at", "cannot be given together with yaw or pitch");
  if (look_at) {
    key.regard = Regard::Point;
    key.look_at = *look_at;
  } else if (rotated) {
    key.regard = Regard::Rotation;
  }
}

GivenKey read_key(ParamReader& item) {
  Key key;
  key.position = item.vector({
      .name = "position",
      .unit = Unit::Length,
      .range = kAnyPosition,
      .usual = {-50, 50},
      .help = "Where the camera is.",
      .required = true,
  });
  key.time = item.number({
      .name = "time",
      .unit = Unit::Time,
      .range = {0, limits::kClockSeconds},
      .usual = {0, 20},
      .help = "From the start of the move. If not set, 2 s after the key before, or 0.",
  });
  read_regard(item, key);
  const std::optional<Radians> fov = item.optional_number({
      .name = "fov",
      .unit = Unit::Angle,
      .range = {kNarrowestFov, kWidestFov},
      .usual = {10, 120},
      .help = "Vertical field of view. If not set, what the keys around it give, or else lens.fov.",
  });
  key.fov = fov ? std::optional(to_degrees(*fov)) : std::nullopt;
  key.pacing = item.choice<Pacing>({
      .name = "easing",
      .help = "Of the way to the next key. Smooth flows through both keys, linear has one speed, "
              "ease_in starts from rest, and ease_out comes to rest. None overshoots.",
      .choices = {"smooth", "linear", "ease_in", "ease_out", "ease_in_out"},
  });
  return {key, item.has("time")};
}

// A key with no field of view takes one in proportion from those on either side that have.
void fill_in_fovs(std::vector<Key>& keys) {
  const auto has_fov = [](const Key& key) { return key.fov.has_value(); };
  for (auto gap = keys.begin(); (gap = std::find_if_not(gap, keys.end(), has_fov)) != keys.end();) {
    const auto next = std::find_if(gap, keys.end(), has_fov);
    const bool is_first = gap == keys.begin();
    const bool is_last = next == keys.end();
    const Key from = is_first && !is_last ? *next : *(gap - (is_first ? 0 : 1));
    const Key to = is_last ? from : *next;
    for (; gap != next; ++gap) {
      const double share =
          is_first || is_last ? 0 : (gap->time - from.time) / (to.time - from.time);
      gap->fov = std::lerp(from.fov.value_or(0), to.fov.value_or(0), share);
    }
  }
}

bool is_same_view(const Key& one, const Key& other) {
  constexpr double kClose = 1e-9;
  const auto same_angle = [](Radians a, Radians b) {
    return std::abs(nearest_turn(a - b, 0)) < kClose;
  };
  return one.position == other.position && one.regard == other.regard &&
         one.look_at == other.look_at && same_angle(one.yaw, other.yaw) &&
         one.pitch == other.pitch && same_angle(one.roll, other.roll) && one.fov == other.fov;
}

}  // namespace

std::vector<Key> read_keys(ParamReader& params) {
  std::vector<Key> keys;
  const ParamSpec spec{
      .name = "keys", .help = "The views that the camera passes through.", .required = true};
  for (GivenKey& given : params.list(spec, read_key)) {
    if (!given.timed && !keys.empty()) {
      given.key.time = keys.back().time + kUsualLeg;
    }
    keys.push_back(given.key);
  }
  std::ranges::stable_sort(keys, {}, &Key::time);
  const auto clash = std::ranges::adjacent_find(keys, [](const Key& one, const Key& next) {
    return next.time - one.time < kShortestLeg / 2;
  });
  if (clash != keys.end()) {
    params.require(false, "keys",
                   fmt::format("has two keys at {} s; they must be at least {} s apart",
                               clash->time, kShortestLeg));
    keys.clear();
  }
  return keys;
}

KeyPath::KeyPath(std::vector<Key> keys, bool closed, std::optional<Seconds> closing) {
  fill_in_fovs(keys);
  if (keys.size() == 1 || (closed && !is_same_view(keys.front(), keys.back()))) {
    const Seconds span = keys.back().time - keys.front().time;
    Key again = keys.front();
    again.time =
        keys.back().time +
        closing.value_or(span > 0 ? span / static_cast<double>(keys.size() - 1) : kUsualLeg);
    keys.push_back(again);
  }
  for (std::size_t index = 1; index < keys.size(); ++index) {
    const Key& from = keys[index - 1];
    Key& to = keys[index];
    to.yaw = nearest_turn(to.yaw, from.yaw);
    to.roll = nearest_turn(to.roll, from.roll);
    legs_.push_back({from.time, to.time - from.time, from.pacing});
  }
  std::ranges::transform(keys, std::back_inserter(regards_), &Key::regard);

  // Of the keys that have the regard `only`, or else of all.
  const auto curve = [&](auto value_of, std::optional<Regard> only = std::nullopt) {
    std::vector<std::optional<double>> values;
    values.reserve(keys.size());
    for (const Key& key : keys) {
      values.push_back(only.value_or(key.regard) == key.regard
                           ? std::optional<double>(std::invoke(value_of, key))
                           : std::nullopt);
    }
    return KeyCurve(legs_, values, closed);
  };
  for (std::size_t index = 0; index < position_.size(); ++index) {
    const auto axis = static_cast<int>(index);
    position_[index] = curve([axis](const Key& key) { return key.position[axis]; });
    look_at_[index] = curve([axis](const Key& key) { return key.look_at[axis]; }, Regard::Point);
  }
  yaw_ = curve(&Key::yaw, Regard::Rotation);
  pitch_ = curve(&Key::pitch, Regard::Rotation);
  roll_ = curve(&Key::roll);
  fov_ = curve(&Key::fov);
}

KeyPath::Place KeyPath::at(Seconds time) const {
  const auto next = std::ranges::upper_bound(legs_.begin() + 1, legs_.end(), time, {}, &Leg::start);
  const auto leg = static_cast<std::size_t>(next - legs_.begin()) - 1;
  const double share = std::clamp((time - legs_[leg].start) / legs_[leg].length, 0.0, 1.0);
  const auto point = [&](const std::array<KeyCurve, 3>& axes) {
    return Vec3{axes[0].at(leg, share), axes[1].at(leg, share), axes[2].at(leg, share)};
  };
  return {.leg = leg,
          .from = regards_[leg],
          .to = regards_[leg + 1],
          .handover = legs_[leg].pacing == Pacing::Linear ? share : ramp_between(0, 1, share),
          .position = point(position_),
          .look_at = point(look_at_),
          .yaw = yaw_.at(leg, share),
          .pitch = pitch_.at(leg, share),
          .roll = roll_.at(leg, share),
          .fov = fov_.at(leg, share)};
}

}  // namespace camrig
