#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "base/limits.h"
#include "base/result.h"

namespace camrig {

// The limits that `--limit` sets, with their defaults. `limit_table` explains each. Those of a room
// can only be lowered from base/limits.h, so a log opens whatever limits its server had.
struct Limits {
  std::size_t message_bytes = limits::kMessageBytes;
  std::size_t spectator_message_bytes = 64 * limits::kKiB;
  std::size_t nesting = limits::kNestingDepth;
  std::size_t name_bytes = limits::kNameBytes;

  std::size_t rooms = 256;
  std::size_t cameras = limits::kCamerasPerRoom;
  std::size_t targets = limits::kTargetsPerRoom;
  double history = limits::kHistorySeconds;
  std::size_t triangles = limits::kLevelTriangles;
  std::size_t level_bytes = 2048 * limits::kMiB;
  std::size_t spectator_frame_items = 1024;
  std::size_t own_cameras = 256;
  std::size_t spectator_backlog_bytes = 1024 * limits::kMiB;

  std::size_t connections = 16384;
  std::size_t address_connections = 64;
  std::size_t crew_connections = 64;
  double hello_time = 60;
  double idle_time = 300;
  std::size_t unread_bytes = limits::kMiB;
  double unread_time = 10;

  std::size_t message_rate = 100'000;
  std::size_t spectator_message_rate = 1000;
  std::size_t byte_rate = 128 * limits::kMiB;
  std::size_t spectator_byte_rate = 256 * limits::kKiB;
  double cpu_share = 1;
  double spectator_cpu_share = 0.05;
  double address_cpu_share = 0.2;
  double log_rate = 2;
};

struct LimitRow {
  std::string_view name;
  std::variant<std::size_t Limits::*, double Limits::*> member;
  std::string_view unit;  // Empty for a count. If it starts with "B", KiB, MiB and GiB are read.
  double least = 0;
  double most = 0;
  std::string_view help;
};

std::span<const LimitRow> limit_table();

// Reads NAME=VALUE. A refusal changes nothing.
Result<> set_limit(std::string_view assignment, Limits& limits);

// The table with the values of `limits`, as docs/limits.md has it.
std::string limits_as_markdown(const Limits& limits);

// As `over_limit`, for a refusal that has another code, or a field.
[[nodiscard]] Failure naming_limit(std::string_view limit, Failure failure);

}  // namespace camrig
