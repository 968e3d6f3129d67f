#include "files/scenes/scene_outputs.h"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <vector>

#include "base/text.h"
#include "camera/lens.h"
#include "files/scenes/scene_keys.h"
#include "params/reader.h"

namespace camrig {
namespace {

using OutputKeys = std::span<const std::string_view>;

constexpr std::array<std::string_view, 9> kOutputKeys{"format", "camera", "to",  "interface", "ttl",
                                                      "rate",   "origin", "yaw", "scale"};
constexpr std::array<std::string_view, 6> kFreedKeys{
    "camera_id", "zoom.wide_fov", "zoom.tight_fov", "zoom.wide_count", "zoom.tight_count", "focus"};
constexpr std::array<std::string_view, 3> kOpenTrackIoKeys{"source_number", "source_id", "sensor"};

// Each `read` leaves its place as it was if the key is absent. After a failure, none does anything.
class OutputReader {
 public:
  OutputReader(const Params& keys, Frame frame) : keys_(&keys), frame_(frame) {}

  // `use(const Value&)` returns a `Result<>`.
  template <typename Use>
  void read(std::string_view key, const Use& use) {
    if (const auto given = keys_->find(key); verdict_ && given != keys_->end()) {
      verdict_ = use(given->second);
    }
  }

  // `use(const Value&)` gets it checked and canonical.
  template <typename Use>
  void read_param(const ParamSpec& spec, const Use& use) {
    read(spec.name, [&](const Value& value) { return to_canonical(spec, value, frame_).map(use); });
  }

  void read_number(const ParamSpec& spec, double& place) {
    read_param(spec, [&](const Value& value) { place = std::get<double>(value.data); });
  }

  template <typename Place>
  void read_whole(std::string_view key, Range range, Place& place) {
    read(key, [&](const Value& value) -> Result<> {
      const auto* number = value.as<double>();
      if (number == nullptr || *number != std::floor(*number) || *number < range.min ||
          *number > range.max) {
        return invalid_field(key, "must be a whole number from {:.0f} to {:.0f}, not {}", range.min,
                             range.max, to_text(value));
      }
      place = static_cast<std::uint32_t>(*number);
      return {};
    });
  }

  // `use(const std::string&)` returns a `Result<>`.
  template <typename Use>
  void read_text(std::string_view key, const Use& use) {
    read(key, [&](const Value& value) {
      return text_of({.key = std::string(key), .value = value}).and_then(use);
    });
  }

  void require(bool holds, std::string_view key, std::string_view problem) {
    if (verdict_ && !holds) {
      verdict_ = invalid_field(key, "{}", problem);
    }
  }

  [[nodiscard]] const Result<>& verdict() const { return verdict_; }

 private:
  const Params* keys_;
  Frame frame_;
  Result<> verdict_;
};

SampleRate in_lowest_terms(std::uint32_t samples, std::uint32_t seconds) {
  const std::uint32_t common = std::gcd(samples, seconds);
  return {samples / common, seconds / common};
}

// 23.98, 29.97, 59.94 and their like are the trade's names for 24000/1001 and so on.
SampleRate rate_called(double hertz) {
  for (const std::uint32_t nominal : {24U, 30U, 48U, 60U, 120U}) {
    if (const SampleRate ntsc{nominal * 1000, 1001}; std::abs(hertz - ntsc.hertz()) < 0.005) {
      return ntsc;
    }
  }
  return in_lowest_terms(static_cast<std::uint32_t>(std::lround(hertz * 1000)), 1000);
}

// As in "30000/1001".
std::optional<SampleRate> rate_of_fraction(std::string_view text) {
  constexpr std::uint32_t kMostSamples = 1'000'000;
  const char* const end = text.data() + text.size();
  SampleRate rate{0, 0};
  const char* const slash =
      std::from_chars(text.data(), text.data() + text.size(), rate.samples).ptr;
  if (slash == end || *slash != '/' || std::from_chars(slash + 1, end, rate.seconds).ptr != end ||
      rate.seconds == 0 || rate.samples > kMostSamples) {
    return std::nullopt;
  }
  return in_lowest_terms(rate.samples, rate.seconds);
}

Result<SampleRate> parse_sample_rate(const Value& value, std::uint32_t tick_rate) {
  const auto* number = value.as<double>();
  const auto* text = value.as<std::string>();
  std::optional<SampleRate> rate = text != nullptr ? rate_of_fraction(*text) : std::nullopt;
  if (number != nullptr && *number >= 1 && *number <= limits::kTickRate) {
    rate = rate_called(*number);
  }
  if (!rate || rate->hertz() < 1 || rate->hertz() > tick_rate) {
    return invalid_field(
        "rate", R"(must be from 1 to the room's tick_rate, {}, as in 25 or "30000/1001", not {})",
        tick_rate, to_text(value));
  }
  return *rate;
}

Result<std::string> parse_uuid(std::string_view key, std::string_view typed) {
  constexpr std::string_view kUrn = "urn:uuid:";
  constexpr std::string_view kShape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  std::string uuid = lower_case(typed);
  uuid.erase(0, uuid.starts_with(kUrn) ? kUrn.size() : 0);
  const auto fits = [](char written, char shape) {
    const bool is_hex = (written >= '0' && written <= '9') || (written >= 'a' && written <= 'f');
    return shape == '-' ? written == '-' : is_hex;
  };
  if (!std::ranges::equal(uuid, kShape, fits)) {
    return invalid_field(key, "must be a UUID, {} in hexadecimal, not {}", kShape, quote(typed));
  }
  return uuid;
}

FreedSettings read_freed(OutputReader& keys) {
  constexpr Range kCounts{0, 0xFFFFFF};
  constexpr Range kFovs{kNarrowestFov, kWidestFov};
  FreedSettings freed;
  keys.read_whole("camera_id", {0, 255}, freed.camera_id);
  keys.read_number({.name = "zoom.wide_fov", .unit = Unit::Angle, .range = kFovs}, freed.wide_fov);
  keys.read_number({.name = "zoom.tight_fov", .unit = Unit::Angle, .range = kFovs},
                   freed.tight_fov);
  keys.read_whole("zoom.wide_count", kCounts, freed.wide_count);
  keys.read_whole("zoom.tight_count", kCounts, freed.tight_count);
  keys.read_whole("focus", kCounts, freed.focus);
  keys.require(freed.tight_fov < freed.wide_fov, "zoom.tight_fov",
               fmt::format("must be less than zoom.wide_fov, but they are {:g} and {:g}",
                           freed.tight_fov, freed.wide_fov));
  keys.require(freed.tight_count != freed.wide_count, "zoom.tight_count",
               "must differ from zoom.wide_count");
  return freed;
}

OpenTrackIoSettings read_opentrackio(OutputReader& keys) {
  OpenTrackIoSettings settings;
  keys.read_whole("source_number", {1, 200}, settings.source_number);
  keys.read_text("source_id", [&](const std::string& text) {
    return parse_uuid("source_id", text).map([&](const auto& uuid) { settings.source_id = uuid; });
  });
  keys.read("sensor", [&](const Value& value) -> Result<> {
    const auto sides = numbers_of<2>("sensor", value);
    if (!sides || std::ranges::min(*sides) < 1 || std::ranges::max(*sides) > 1000) {
      return invalid_field("sensor", "must be [width, height], each from 1 to 1000 mm, not {}",
                           to_text(value));
    }
    settings.sensor_mm = {(*sides)[0], (*sides)[1]};
    return {};
  });
  return settings;
}

// `usual` gives the host and port that are not written, where the format has any.
Destination read_destination(OutputReader& keys, const Destination& usual) {
  Destination to = usual;
  keys.read_text("to", [&](const std::string& text) {
    return parse_destination("to", text).map([&](const Destination& written) {
      to.host = written.host;
      to.port = written.port != 0 ? written.port : usual.port;
    });
  });
  keys.require(!to.host.empty(), "to", R"(is required by freed, as in "192.0.2.7:40000")");
  keys.require(to.port != 0, "to",
               R"(needs the receiver's port, as in "192.0.2.7:40000"; FreeD has no usual one)");
  keys.read_text("interface", [&](const std::string& text) {
    to.interface = text;
    return check_name("interface", text);
  });
  keys.read_whole("ttl", {0, 255}, to.ttl);
  return to;
}

StudioAxes read_studio_axes(OutputReader& keys) {
  StudioAxes axes;
  keys.read_param(
      {.name = "origin", .unit = Unit::Length, .range = kAnyPosition, .type = ParamType::Vector},
      [&](const Value& value) { axes.origin = to_vector(value); });
  Degrees yaw = 0;
  keys.read_number({.name = "yaw", .unit = Unit::Yaw, .range = kAnyYaw}, yaw);
  axes.yaw = to_radians(yaw);
  keys.read_number({.name = "scale", .range = {1e-6, 1e3}}, axes.scale);
  return axes;
}

Result<bool> is_freed_output(const Params& keys) {
  const auto format = keys.find("format");
  if (format == keys.end()) {
    return invalid_field("format", "is required: freed or opentrackio");
  }
  const auto* text = format->second.as<std::string>();
  const std::string name = text != nullptr ? lower_case(*text) : "";
  if (name != "freed" && name != "opentrackio") {
    return invalid_field("format", "must be freed or opentrackio, not {}", to_text(format->second));
  }
  return name == "freed";
}

Result<> check_output_keys(const Params& keys, bool is_freed) {
  std::vector<std::string_view> known(kOutputKeys.begin(), kOutputKeys.end());
  std::ranges::copy(is_freed ? OutputKeys(kFreedKeys) : OutputKeys(kOpenTrackIoKeys),
                    std::back_inserter(known));
  const OutputKeys others = is_freed ? OutputKeys(kOpenTrackIoKeys) : OutputKeys(kFreedKeys);
  for (const auto& [key, value] : keys) {
    if (std::ranges::count(others, key) > 0) {
      return invalid_field(key, "is only for {}", is_freed ? "opentrackio" : "freed");
    }
    CAMRIG_TRY(check_key("an output", key, known));
  }
  return {};
}

}  // namespace

Result<StudioOutput> parse_output(const Params& keys, Frame frame, std::uint32_t tick_rate) {
  const Result<bool> is_freed = is_freed_output(keys);
  CAMRIG_TRY(is_freed);
  CAMRIG_TRY(check_output_keys(keys, *is_freed));
  StudioOutput output;
  OutputReader reader(keys, frame);
  reader.require(keys.contains("camera"), "camera", "is required");
  reader.read_param({.name = "camera", .type = ParamType::Camera},
                    [&](const Value& name) { output.camera = std::get<std::string>(name.data); });
  Destination usual;
  if (*is_freed) {
    output.format = read_freed(reader);
  } else {
    const OpenTrackIoSettings settings = read_opentrackio(reader);
    usual = {.host = fmt::format("239.135.1.{}", settings.source_number), .port = 55555};
    output.format = settings;
  }
  output.to = read_destination(reader, usual);
  output.axes = read_studio_axes(reader);
  reader.read("rate", [&](const Value& value) {
    return parse_sample_rate(value, tick_rate).map([&](SampleRate rate) { output.rate = rate; });
  });
  CAMRIG_TRY(reader.verdict());
  return output;
}

}  // namespace camrig
