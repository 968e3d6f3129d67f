#include "files/tables/track_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include <glm/common.hpp>

#include "base/limits.h"
#include "base/text.h"
#include "files/tables/cleaning_summary.h"
#include "files/tables/table.h"
#include "files/tables/target_ids.h"
#include "files/tables/track_columns.h"
#include "files/text_file.h"
#include "math/rotation.h"

namespace camrig {
namespace {

namespace columns = track_columns;

constexpr std::string_view kOnlyTarget = "target";
// Stands for an empty height until the whole track is known.
constexpr double kNoHeight = std::numeric_limits<double>::quiet_NaN();

static_assert(limits::kTargetsPerRoom <= std::numeric_limits<std::uint16_t>::max());
static_assert(limits::kTableRows < TrackSample::kUnoriented);

// From the program's own forward and up to the body's.
Result<Quat> body_rotation(const TableOptions& options) {
  const Frame frame = options.frame;
  const Vec3 forward = options.forward ? frame.direction_in(*options.forward) : kForward;
  const Vec3 up = options.up ? frame.direction_in(*options.up) : kUp;
  if (const std::optional<Quat> rotation = look_rotation(forward, up)) {
    return *rotation;
  }
  return invalid("the body's forward and up lie on one axis; give both --forward and --up");
}

// It has no id column, and the user has not said that there is none.
bool may_hide_targets(const Table& table, const TableOptions& options) {
  return !table.has(columns::kId) && !options.columns.contains("id");
}

// Names are exact, so a slip of the shift key splits a track in two.
std::string note_on_letter_case(const std::vector<std::string>& names) {
  std::map<std::string, std::string_view> by_lower_case;
  for (const std::string& name : names) {
    if (const auto [twin, is_new] = by_lower_case.emplace(lower_case(name), name); !is_new) {
      return fmt::format("; {} and {} are separate targets", quote(twin->second), quote(name));
    }
  }
  return {};
}

// A wrong --frame or --scale shows here, as a world on its side or of the wrong size.
std::string track_extent_text(const std::vector<TrackSample>& samples) {
  Vec3 low = samples.front().position;
  Vec3 high = low;
  for (const TrackSample& sample : samples) {
    low = glm::min(low, sample.position);
    high = glm::max(high, sample.position);
  }
  const auto figure = [](Metres length) {
    return length >= 100 ? fmt::format("{:.0f}", length)
                         : fmt::format("{:.3g}", std::round(length * 1000) / 1000);
  };
  const Vec3 size = high - low;
  return fmt::format("{} m wide by {} m deep by {} m high", figure(size.x), figure(size.z),
                     figure(size.y));
}

// Gathers a table's rows, then puts them in order.
class TrackImport {
 public:
  TrackImport(Table& table, const TableOptions& options, const Quat& body)
      : table_(&table),
        options_(&options),
        body_(body),
        per_second_(table.times_per_second(columns::kTime, options)) {}

  Result<> read_row() {
    const auto time_cell = table_->time(columns::kTime, per_second_);
    CAMRIG_TRY(time_cell);
    const auto position_cells = columns::read_position(*table_, columns::kX, *options_);
    CAMRIG_TRY(position_cells);
    const std::optional<double> time = *time_cell;
    const std::optional<columns::RowPosition> place = *position_cells;
    const std::string_view id =
        table_->has(columns::kId) ? table_->text(columns::kId) : kOnlyTarget;
    if (!time || !place || id.empty()) {
      ++incomplete_;
      return {};
    }
    const auto target = intern(id);
    CAMRIG_TRY(target);
    const auto teleport = table_->flag(columns::kTeleport);
    CAMRIG_TRY(teleport);
    const auto orientation = table_->has(columns::kQx) ? read_quaternion() : read_yaw();
    CAMRIG_TRY(orientation);
    const auto interest = table_->number(columns::kInterest);
    CAMRIG_TRY(interest);
    if (const double given = interest->value_or(0); given < 0 || given > limits::kWeight) {
      return invalid_field("interest", "must be from 0 to {:g}, not {:g}", limits::kWeight, given);
    }

    TrackSample sample{
        .time = *time, .position = place->position, .target = *target, .teleport = *teleport};
    sample.position.y = place->has_height ? sample.position.y : kNoHeight;
    sample.interest = interest->value_or(sample.interest);
    if (const std::optional<Quat> rotation = *orientation) {
      sample.orientation = static_cast<std::uint32_t>(tracks_.orientations.size());
      tracks_.orientations.push_back(*rotation * body_);
    }
    tracks_.samples.push_back(sample);
    return {};
  }

  Result<TrackTable> finish(std::string_view source_name) {
    settle_heights();
    if (tracks_.samples.empty()) {
      return invalid("{} has no complete row: each lacks its time, id or position", source_name);
    }
    put_in_order();
    const std::size_t rows = tracks_.samples.size();
    CAMRIG_TRY(check_clashes(merge_repeats()));
    repeats_ = rows - tracks_.samples.size();
    start_clock();
    if (may_hide_targets(*table_, *options_) && alternate_between_paths(tracks_.samples)) {
      return ask_for_id("the rows alternate between several paths", "");
    }
    tracks_.summary = summary(source_name);
    if (const std::string repairs = repairs_text(count_cleaning(tracks_)); !repairs.empty()) {
      tracks_.summary += "; found " + repairs;
    }
    return std::move(tracks_);
  }

 private:
  [[nodiscard]] Failure ask_for_id(std::string_view sign, std::string_view other_cause) const {
    return table_->at_header(
        invalid("{}, so name the column that tells targets apart with --columns id=NAME, or say "
                "that there is none with --columns id={}{}{}",
                sign, other_cause, table_->header().empty() ? "" : "\nThe columns are ",
                list_columns(table_->header()))
            .value());
  }

  // A few rows that put a target in two places at once are a glitch. Many are lost motion.
  [[nodiscard]] Result<> check_clashes(std::size_t clashes) const {
    if (clashes * 4 <= clashes + tracks_.samples.size()) {
      return {};
    }
    if (may_hide_targets(*table_, *options_)) {
      return ask_for_id("many rows share a time",
                        "\nIf there is one target, its times look rounded");
    }
    return table_->at_header(
        invalid("the times look rounded: {} would be lost for giving a target a second position "
                "at one time, and {} kept. Save the times with all their digits, or take them "
                "from a frame number with --rate",
                counted(clashes, "row"), tracks_.samples.size())
            .value());
  }

  Result<std::optional<Quat>> read_quaternion() {
    std::array<double, 4> parts{};
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const auto cell = table_->number(columns::kQx + part);
      CAMRIG_TRY(cell);
      const std::optional<double> value = *cell;
      if (!value) {
        return std::nullopt;
      }
      parts.at(part) = *value;
    }
    const auto [x, y, z, w] = parts;
    const Quat written(w, x, y, z);
    const double length = glm::length(written);
    if (!std::isnormal(length)) {
      return invalid("qx, qy, qz and qw are no rotation: their length is {:g}", length);
    }
    return options_->frame.rotation_in(written / length);
  }

  Result<std::optional<Quat>> read_yaw() {
    const auto cell = table_->number(columns::kYaw);
    CAMRIG_TRY(cell);
    const std::optional<double> yaw = *cell;
    if (!yaw) {
      return std::nullopt;
    }
    if (std::abs(*yaw) > limits::kInputTotal) {
      return invalid_field("yaw", "{:g} is past the limit of {:g}", *yaw, limits::kInputTotal);
    }
    return yaw_rotation(to_radians(*yaw) * options_->frame.handedness());
  }

  Result<std::uint16_t> intern(std::string_view id) {
    if (const auto known = ids_.find(id); known != ids_.end()) {
      return known->second;
    }
    CAMRIG_TRY(check_name("id", id));
    if (ids_.size() == limits::kTargetsPerRoom) {
      return fail(ErrorCode::ResourceExhausted, "id {} is one more than the limit of {} targets",
                  quote(id), limits::kTargetsPerRoom);
    }
    return ids_.emplace(id, static_cast<std::uint16_t>(ids_.size())).first->second;
  }

  // A target that mostly has no height is on the ground. For any other, an empty height is a hole.
  void settle_heights() {
    std::vector<std::int64_t> lead_of_heights(ids_.size());
    for (const TrackSample& sample : tracks_.samples) {
      lead_of_heights[sample.target] += std::isnan(sample.position.y) ? -1 : 1;
    }
    for (TrackSample& sample : tracks_.samples) {
      if (std::isnan(sample.position.y) && lead_of_heights[sample.target] < 0) {
        sample.position.y = 0;
        ++grounded_;
      }
    }
    incomplete_ += std::erase_if(
        tracks_.samples, [](const TrackSample& sample) { return std::isnan(sample.position.y); });
  }

  // Numbers the targets by name, so that the order of rows in the file makes no difference.
  void put_in_order() {
    std::vector<std::uint16_t> by_name(ids_.size());
    for (const auto& [id, as_met] : ids_) {
      by_name[as_met] = static_cast<std::uint16_t>(tracks_.targets.size());
      tracks_.targets.push_back(id);
    }
    for (TrackSample& sample : tracks_.samples) {
      sample.target = by_name[sample.target];
    }
    const auto key = [](const TrackSample& sample) {
      return std::pair(sample.time, sample.target);
    };
    if (!std::ranges::is_sorted(tracks_.samples, {}, key)) {
      std::ranges::stable_sort(tracks_.samples, {}, key);
    }
  }

  // Of one target's rows at one time, keeps the last. Returns how many of the rest lay elsewhere.
  std::size_t merge_repeats() {
    std::vector<TrackSample>& samples = tracks_.samples;
    std::size_t last = 0;
    std::size_t conflicts = 0;
    for (std::size_t at = 1; at < samples.size(); ++at) {
      TrackSample sample = samples[at];
      if (sample.time == samples[last].time && sample.target == samples[last].target) {
        conflicts += sample.position == samples[last].position ? 0 : 1;
        sample.teleport = sample.teleport || samples[last].teleport;
      } else {
        ++last;
      }
      samples[last] = sample;
    }
    samples.resize(last + 1);
    return conflicts;
  }

  // Subtracts before it divides: whole epoch milliseconds are exact, and epoch seconds are not.
  void start_clock() {
    const double first = tracks_.samples.front().time;
    tracks_.start = first / per_second_;
    for (TrackSample& sample : tracks_.samples) {
      sample.time = (sample.time - first) / per_second_;
    }
  }

  [[nodiscard]] std::string summary(std::string_view source_name) const {
    std::string text = fmt::format("{}: {} of {} over {:.6g} s, {}", source_name,
                                   counted(tracks_.samples.size(), "sample"),
                                   counted(tracks_.targets.size(), "target"), tracks_.duration(),
                                   track_extent_text(tracks_.samples));
    if (table_->header().empty()) {
      text += fmt::format("; no header, so read as --columns {}", table_->describe_columns());
    }
    const auto note = [&](std::size_t count, std::string_view noun, std::string_view fate) {
      if (count > 0) {
        text += fmt::format("; {} {}", counted(count, noun), fate);
      }
    };
    note(incomplete_, "row", "left out for a missing value");
    note(repeats_, "row", "left out for a repeated time");
    note(table_->comments_among_rows(), "line", "left out for starting with #");
    note(grounded_, "empty height", "taken as 0");
    return text + note_on_letter_case(tracks_.targets);
  }

  Table* table_;
  const TableOptions* options_;
  Quat body_;
  double per_second_;
  std::map<std::string, std::uint16_t, std::less<>> ids_;
  TrackTable tracks_;  // Until `start_clock`, times are as they were written.
  std::size_t incomplete_ = 0;
  std::size_t repeats_ = 0;
  std::size_t grounded_ = 0;
};

}  // namespace

TargetUpdate TrackTable::update(const TrackSample& sample) const {
  TargetUpdate result{
      .name = targets[sample.target], .position = sample.position, .teleport = sample.teleport};
  if (sample.orientation != TrackSample::kUnoriented) {
    result.orientation = orientations[sample.orientation];
  }
  if (sample.interest >= 0) {
    result.interest = sample.interest;
  }
  return result;
}

Result<TrackTable> load_tracks(const std::string& path, const TableOptions& options) {
  const auto text = read_text(path, limits::kTableBytes);
  CAMRIG_TRY(text);
  return parse_tracks(*text, source_name_of(path), options);
}

Result<TrackTable> parse_tracks(std::string_view text, std::string_view source_name,
                                const TableOptions& options) {
  const auto body = body_rotation(options);
  CAMRIG_TRY(body);
  auto table = Table::open(text, source_name, columns::schema(options));
  CAMRIG_TRY(table);
  if (const Result<> checked = columns::check(*table, options); !checked) {
    return table->at_header(checked.error());
  }
  std::string id_note;
  if (may_hide_targets(*table, options) && may_have_id_column(*table)) {
    auto preview = Table::open(text, source_name, columns::schema(options));
    CAMRIG_TRY(preview);
    const auto found = find_id_column(*preview);
    CAMRIG_TRY(found);
    if (const std::optional<std::size_t> column = *found) {
      table->assign(columns::kId, *column);
      id_note = "; ids taken from " + quote(table->header()[*column].text);
    }
  }
  TrackImport reader(*table, options, *body);
  CAMRIG_TRY(table->for_each_row([&] { return reader.read_row(); }));
  auto tracks = reader.finish(source_name);
  CAMRIG_TRY(tracks);
  tracks->summary += id_note;
  return tracks;
}

}  // namespace camrig
