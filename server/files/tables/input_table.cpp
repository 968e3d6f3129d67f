#include "files/tables/input_table.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "files/tables/table.h"
#include "files/text_file.h"

namespace camrig {
namespace {

using InputKeys = std::vector<InputTrack::Key>;
// By camera, then target.
using InputTracks = std::map<std::pair<std::string, std::string>, InputTrack>;

constexpr std::array<std::string_view, InputTrack::kChannels> kChannelNames{
    "yaw", "pitch", "roll", "zoom", "pan_right", "pan_up", "move_right", "move_up", "move_forward"};

// Indices into the schema's roles.
constexpr std::size_t kInputTime = 0;
constexpr std::size_t kInputCamera = 1;
constexpr std::size_t kInputTarget = 2;
constexpr std::size_t kFirstChannel = 3;

constexpr std::size_t kAngleChannels = 3;  // They come first.

// A tick and a row that are meant to coincide may differ by rounding.
constexpr Seconds kKeyTolerance = 1e-6;

TableSchema input_schema(const TableOptions& options) {
  TableSchema schema{.roles = {time_role(options),
                               {.name = "camera", .text = true},
                               {.name = "target", .text = true}},
                     .time_near = options.time_near};
  for (const std::string_view name : kChannelNames) {
    schema.roles.push_back({.name = name});
  }
  return schema;
}

Result<> check_input_columns(const Table& table) {
  if (!table.has(kInputCamera) && !table.has(kInputTarget)) {
    return invalid("the header has no column named camera or target\nThe columns are {}",
                   list_columns(table.header()));
  }
  std::vector<std::string_view> absent;
  for (std::size_t channel = 0; channel < kChannelNames.size(); ++channel) {
    if (!table.has(kFirstChannel + channel)) {
      absent.push_back(kChannelNames.at(channel));
    }
    CAMRIG_TRY(channel < kAngleChannels ? table.check_in_degrees(kFirstChannel + channel)
                                        : Result<>());
  }
  // Every channel is optional, so a misspelt one would otherwise do nothing in silence.
  if (const std::string misspelt = table.misspelling_of(absent); !misspelt.empty()) {
    return invalid("no input is named {}", misspelt);
  }
  if (absent.size() == kChannelNames.size()) {
    return invalid("the header has no column named {}\nThe columns are {}", either_of(absent),
                   list_columns(table.header()));
  }
  return {};
}

Result<InputTrack*> track_of_row(const Table& table, Seconds time, InputTracks& tracks) {
  const std::string camera(table.text(kInputCamera));
  const std::string target(table.text(kInputTarget));
  if (camera.empty() == target.empty()) {
    return invalid("a row must name either a camera or a target");
  }
  CAMRIG_TRY(camera.empty() ? check_name("target", target) : check_name("camera", camera));
  const auto [entry, is_new] = tracks.try_emplace({camera, target});
  if (tracks.size() > limits::kCamerasPerRoom + limits::kTargetsPerRoom) {
    return fail(ErrorCode::ResourceExhausted, "more cameras and targets than a room can hold");
  }
  InputTrack& track = entry->second;
  if (is_new) {
    track = {.camera = camera, .target = target, .line = table.line(), .start = time};
  }
  track.start = std::min(track.start, time);
  return &track;
}

Result<> read_keys(Table& table, Seconds time, Frame frame, InputTrack& track) {
  for (std::size_t channel = 0; channel < kChannelNames.size(); ++channel) {
    const auto cell = table.number(kFirstChannel + channel);
    CAMRIG_TRY(cell);
    const std::optional<double> value = *cell;
    if (!value) {
      continue;
    }
    const double most = channel < InputTrack::kTotals ? limits::kInputTotal : 1;
    if (std::abs(*value) > most) {
      return invalid_field(kChannelNames.at(channel), "must be from {:g} to {:g}, not {:g}", -most,
                           most, *value);
    }
    const bool is_yaw = channel == 0;
    track.channels.at(channel).push_back({time, is_yaw ? *value * frame.handedness() : *value});
  }
  return {};
}

// A total whose first cells are empty rises from zero at the track's first row.
void put_keys_in_order(InputTrack& track) {
  for (InputKeys& keys : track.channels) {
    std::ranges::stable_sort(keys, {}, &InputTrack::Key::time);
    if (!keys.empty() && keys.front().time > track.start) {
      keys.insert(keys.begin(), {track.start, 0});
    }
  }
}

double held_at(const InputKeys& keys, Seconds time) {
  const auto after = std::ranges::upper_bound(keys, time, {}, &InputTrack::Key::time);
  return after == keys.begin() ? 0 : std::prev(after)->value;
}

double interpolated_at(const InputKeys& keys, Seconds time) {
  const auto after =
      std::ranges::upper_bound(keys, time + kKeyTolerance, {}, &InputTrack::Key::time);
  if (after == keys.begin() || after == keys.end()) {
    return held_at(keys, time + kKeyTolerance);
  }
  const InputTrack::Key& before = *std::prev(after);
  const double fraction = (time - before.time) / (after->time - before.time);
  return std::lerp(before.value, after->value, std::max(fraction, 0.0));
}

}  // namespace

InputState InputTrack::during_tick(Seconds time, Seconds tick_length) const {
  const auto total = [&](std::size_t at) { return interpolated_at(channels.at(at), time); };
  // An axis acts for the whole tick, so it is read in the middle.
  const auto axis = [&](std::size_t at) {
    return held_at(channels.at(kTotals + at), time - (tick_length / 2));
  };
  return {.look_degrees = {total(0), total(1)},
          .roll_degrees = total(2),
          .zoom = total(3),
          .pan = {total(4), total(5)},
          .move = {axis(0), axis(1), axis(2)}};
}

Result<InputTable> load_inputs(const std::string& path, const TableOptions& options) {
  const auto text = read_text(path, limits::kTableBytes);
  CAMRIG_TRY(text);
  return parse_inputs(*text, source_name_of(path), options);
}

Result<InputTable> parse_inputs(std::string_view text, std::string_view source_name,
                                const TableOptions& options) {
  auto table = Table::open(text, source_name, input_schema(options));
  CAMRIG_TRY(table);
  if (const Result<> checked = check_input_columns(*table); !checked) {
    return table->at_header(checked.error());
  }
  const double per_second = table->times_per_second(kInputTime, options);
  InputTable inputs{.source_name = std::string(source_name),
                    .start = std::numeric_limits<double>::max(),
                    .end = std::numeric_limits<double>::lowest()};
  InputTracks tracks;
  const auto read_row = [&]() -> Result<> {
    const Result<Seconds> cell = table->seconds(kInputTime, per_second);
    CAMRIG_TRY(cell);
    const Seconds time = *cell;
    inputs.start = std::min(inputs.start, time);
    inputs.end = std::max(inputs.end, time);
    return track_of_row(*table, time, tracks).and_then([&](InputTrack* track) {
      return read_keys(*table, time, options.frame, *track);
    });
  };
  CAMRIG_TRY(table->for_each_row(read_row));
  if (tracks.empty()) {
    return invalid("{} has no rows below its header", source_name);
  }
  for (auto& [name, track] : tracks) {
    put_keys_in_order(track);
    inputs.tracks.push_back(std::move(track));
  }
  return inputs;
}

}  // namespace camrig
