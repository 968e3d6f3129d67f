#pragma once

#include <cstddef>
#include <cstdint>

// Every bound on what a user can ask of the program. docs/limits.md lists them for users.
namespace camrig::limits {

inline constexpr std::size_t kKiB = 1024;
inline constexpr std::size_t kMiB = 1024 * kKiB;

// Messages
inline constexpr std::size_t kMessageBytes = kMiB;
inline constexpr std::size_t kDatagramBytes = 1200;
inline constexpr int kNestingDepth = 16;
inline constexpr std::size_t kNameBytes = 128;

// Numbers. Within these, a double still resolves a micrometre and a few microseconds.
inline constexpr double kCoordinateMetres = 1e9;
inline constexpr double kClockSeconds = 1e11;
inline constexpr double kInputTotal = 1e9;

// Rooms
inline constexpr std::size_t kRooms = 256;
inline constexpr std::uint32_t kTickRate = 1000;
inline constexpr std::size_t kCamerasPerRoom = 16384;
inline constexpr std::size_t kTargetsPerRoom = 16384;
inline constexpr std::size_t kClocksPerRoom = 1024;
inline constexpr std::size_t kPointsPerPath = 16384;
inline constexpr std::size_t kSamplesPerTrack = 131072;
inline constexpr double kHistorySeconds = 60;
inline constexpr double kDelaySeconds = 300;
inline constexpr double kCatchUpSeconds = 0.25;

// Connections
inline constexpr std::size_t kConnections = 16384;
inline constexpr double kHelloSeconds = 60;
inline constexpr std::size_t kReplyBacklogBytes = kMiB;
inline constexpr double kReplyBacklogSeconds = 10;

}  // namespace camrig::limits
