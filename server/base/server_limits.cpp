#include "base/server_limits.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <vector>

#include "base/text.h"

namespace camrig {
namespace {

constexpr double kBytesInKiB = limits::kKiB;
constexpr double kBytesInMiB = limits::kMiB;
constexpr double kBytesInGiB = 1024 * kBytesInMiB;
constexpr double kSecondsInDay = 86400;

constexpr std::array<std::pair<std::string_view, double>, 3> kByteUnits{
    {{"GiB", kBytesInGiB}, {"MiB", kBytesInMiB}, {"KiB", kBytesInKiB}}};

constexpr auto kLimitRows = std::to_array<LimitRow>({
    // A binary stream is known by its first byte being 0, which needs lengths under 16 MiB.
    {"message_bytes", &Limits::message_bytes, "B", kBytesInKiB, 8 * kBytesInMiB,
     "A message on a connection. A longer one closes it"},
    {"spectator_message_bytes", &Limits::spectator_message_bytes, "B", kBytesInKiB, 8 * kBytesInMiB,
     "The same, for a spectator"},
    {"nesting", &Limits::nesting, "", 4, limits::kNestingDepth,
     "Levels of nesting in a message. In binary, three nested messages count as one"},
    {"name_bytes", &Limits::name_bytes, "B", 8, limits::kNameBytes, "A name"},
    {"rooms", &Limits::rooms, "", 1, 65536, "Open rooms"},
    {"cameras", &Limits::cameras, "", 1, limits::kCamerasPerRoom,
     "Cameras in a room, and names in a subscription"},
    {"targets", &Limits::targets, "", 1, limits::kTargetsPerRoom,
     "Targets in a room, with removed ones until their history ends; updates in a message"},
    {"history", &Limits::history, "s", 1, limits::kHistorySeconds,
     "A room's `history`, and a camera's `delay` or `foresight`"},
    {"triangles", &Limits::triangles, "", 1, limits::kLevelTriangles, "Triangles in a level"},
    {"level_bytes", &Limits::level_bytes, "B", kBytesInKiB, 1024 * kBytesInGiB,
     "All meshes, half-sent ones included, at 24 bytes a vertex and 12 a triangle"},
    {"spectator_frame_items", &Limits::spectator_frame_items, "", 1, 2 * limits::kTargetsPerFrame,
     "Poses, targets and obstacles in a spectator's frame, counted as it subscribes"},
    {"own_cameras", &Limits::own_cameras, "", 1, 1e6, "Spectators' own cameras, over all rooms"},
    {"spectator_backlog_bytes", &Limits::spectator_backlog_bytes, "B", kBytesInKiB,
     1024 * kBytesInGiB, "Commands and levels that one room holds back for its spectators' delay"},
    {"connections", &Limits::connections, "", 1, 1e6,
     "Connections in all, but for `crew_connections`"},
    {"address_connections", &Limits::address_connections, "", 1, 1e6,
     "Connections from one address"},
    {"crew_connections", &Limits::crew_connections, "", 1, 1e6,
     "Connections past those two limits, for those who show a feeder's or operator's token"},
    {"hello_time", &Limits::hello_time, "s", 0.1, 3600,
     "Time to say hello, and the life of an HTTP connection"},
    {"idle_time", &Limits::idle_time, "s", 0.1, 365 * kSecondsInDay,
     "Time in which a client must send a message or take a frame"},
    {"unread_bytes", &Limits::unread_bytes, "B", kBytesInKiB, kBytesInGiB,
     "Replies that a client has not read. Past it, the client is not read from"},
    {"unread_time", &Limits::unread_time, "s", 0.1, 3600,
     "How long that may last before the connection is closed"},
    {"message_rate", &Limits::message_rate, "/s", 1, 1e9, "Messages from a feeder or operator"},
    {"spectator_message_rate", &Limits::spectator_message_rate, "/s", 1, 1e9,
     "Messages from a spectator"},
    {"byte_rate", &Limits::byte_rate, "B/s", kBytesInKiB, 1024 * kBytesInGiB,
     "Bytes from a feeder or operator"},
    {"spectator_byte_rate", &Limits::spectator_byte_rate, "B/s", kBytesInKiB, 1024 * kBytesInGiB,
     "Bytes from a spectator"},
    {"cpu_share", &Limits::cpu_share, "", 0.0001, 1,
     "Share of a core for the requests of a feeder or operator"},
    {"spectator_cpu_share", &Limits::spectator_cpu_share, "", 0.0001, 1,
     "The same, for a spectator; and as much again for its large frames and own cameras"},
    {"address_cpu_share", &Limits::address_cpu_share, "", 0.0001, 1,
     "The same, for all the spectators of one address"},
    {"log_rate", &Limits::log_rate, "/s", 0.1, 1e6, "Log lines of one kind"},
});

std::string amount_text(const LimitRow& row, double amount) {
  if (row.unit.starts_with('B')) {
    for (const auto& [unit, size] : kByteUnits) {
      if (std::fmod(amount, size) == 0) {
        return fmt::format("{} {}{}", amount / size, unit, row.unit.substr(1));
      }
    }
  }
  const bool is_apart = !row.unit.empty() && !row.unit.starts_with('/');
  return fmt::format("{}{}{}", amount, is_apart ? " " : "", row.unit);
}

// Takes what `amount_text` writes, and a bare number.
std::optional<double> read_amount(const LimitRow& row, std::string_view text) {
  double amount = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), amount);
  if (error != std::errc()) {
    return std::nullopt;
  }
  std::string unit = lower_case(text.substr(static_cast<std::size_t>(end - text.data())));
  std::erase(unit, ' ');
  if (row.unit.ends_with("/s") && unit.ends_with("/s")) {
    unit.resize(unit.size() - 2);
  }
  for (const auto& [name, size] : kByteUnits) {
    if (row.unit.starts_with('B') && unit == lower_case(name)) {
      return amount * size;
    }
  }
  return unit.empty() || unit == lower_case(row.unit.substr(0, 1)) ? std::optional(amount)
                                                                   : std::nullopt;
}

Failure no_such_limit(std::string_view name) {
  std::vector<std::string_view> names(kLimitRows.size());
  std::ranges::transform(kLimitRows, names.begin(), &LimitRow::name);
  const std::string hint = did_you_mean(name, names);
  return invalid("there is no limit {}{}", quote(name),
                 hint.empty() ? "; `camrig limits` lists them" : hint);
}

}  // namespace

std::span<const LimitRow> limit_table() {
  return kLimitRows;
}

Result<> set_limit(std::string_view assignment, Limits& limits) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    return invalid("must be NAME=VALUE, such as rooms=8, not {}", quote(assignment));
  }
  const std::string_view name = assignment.substr(0, equals);
  const std::string_view text = assignment.substr(equals + 1);
  const std::span<const LimitRow> table = limit_table();
  const auto row = std::ranges::find(table, name, &LimitRow::name);
  if (row == table.end()) {
    return no_such_limit(name);
  }
  const auto* whole = std::get_if<std::size_t Limits::*>(&row->member);
  const std::optional<double> amount = read_amount(*row, text);
  if (!amount || !(*amount >= row->least && *amount <= row->most) ||
      (whole != nullptr && *amount != std::floor(*amount))) {
    return invalid_field(name, "must be a {}number from {} to {}, not {}",
                         whole != nullptr ? "whole " : "", amount_text(*row, row->least),
                         amount_text(*row, row->most), quote(text));
  }
  if (whole != nullptr) {
    limits.*(*whole) = static_cast<std::size_t>(*amount);
  } else {
    limits.*std::get<double Limits::*>(row->member) = *amount;
  }
  return {};
}

std::string limits_as_markdown(const Limits& limits) {
  std::string table = "| Name | Limit | Range | What it bounds |\n|---|---|---|---|\n";
  for (const LimitRow& row : kLimitRows) {
    const double value =
        std::visit([&](auto member) { return static_cast<double>(limits.*member); }, row.member);
    table += fmt::format("| `{}` | {} | {} to {} | {} |\n", row.name, amount_text(row, value),
                         amount_text(row, row.least), amount_text(row, row.most), row.help);
  }
  return table;
}

Failure naming_limit(std::string_view limit, Failure failure) {
  failure.value().message += fmt::format(" ({})", limit);
  failure.value().limit = limit;
  return failure;
}

}  // namespace camrig
