#pragma once

#include <cstddef>
#include <cstdint>

// The fixed bounds on what a user can ask of the program. base/server_limits.h has those that a
// server can set, and docs/limits.md lists both.
namespace camrig::limits {

inline constexpr std::size_t kKiB = 1024;
inline constexpr std::size_t kMiB = 1024 * kKiB;

// Messages
inline constexpr std::size_t kMessageBytes = kMiB;
inline constexpr std::size_t kDatagramBytes = 1200;
inline constexpr double kBatchSeconds = 1;
inline constexpr std::size_t kBatchBytes = 16 * kKiB;  // On a connection.
inline constexpr int kNestingDepth = 16;
inline constexpr std::size_t kJsonValues = 65536;
inline constexpr std::size_t kNameBytes = 128;

// Numbers. Within these, a double still resolves a micrometre and a few microseconds.
inline constexpr double kCoordinateMetres = 1e9;
inline constexpr double kClockSeconds = 1e11;
inline constexpr double kInputTotal = 1e9;
inline constexpr double kWeight = 1e6;  // An interest, a priority or an impulse.

// Rooms
inline constexpr std::uint32_t kTickRate = 1000;
inline constexpr std::size_t kCamerasPerRoom = 16384;
inline constexpr std::size_t kDirectorsPerRoom = 64;  // With the copies that others run.
inline constexpr std::size_t kSourcesPerDirector = 64;
inline constexpr std::size_t kSourcesInAll = 256;  // Of one director, with its sources' sources.
inline constexpr std::size_t kTargetsPerRoom = 16384;
inline constexpr std::size_t kOutputsPerScene = 256;
inline constexpr std::size_t kClocksPerRoom = 1024;
inline constexpr std::size_t kEventsPerRoom = 16384;
inline constexpr double kEventReachSeconds = 600;  // From its arrival, either way.
inline constexpr std::size_t kPointsPerPath = 8192;
inline constexpr std::size_t kItemsPerList = 4096;
inline constexpr std::size_t kTargetsPerFrame = 16384;  // Over all its poses.
inline constexpr std::size_t kSamplesPerTrack = 131072;
inline constexpr std::size_t kReorderSamples = 512;
inline constexpr double kHistorySeconds = 1800;
inline constexpr double kReplaySpeed = 64;            // Of a playhead or a log, either way.
inline constexpr std::size_t kTimelineMarks = 4096;   // Of cuts, and of events, in one reply.
inline constexpr std::size_t kTimelineKept = 262144;  // Likewise, in a room or a played log.
inline constexpr double kDelaySeconds = 300;
inline constexpr double kForesightSeconds = 30;
inline constexpr double kCatchUpSeconds = 0.25;
inline constexpr std::size_t kRoomTurnWork = 1024;  // Cameras, targets, poses and sends.
inline constexpr std::size_t kEventsFelt = 256;     // The newest, by one camera's shake.

// Scenery
inline constexpr std::size_t kLevelTriangles = 4'000'000;
inline constexpr std::size_t kLevelVertices = 3 * kLevelTriangles;
inline constexpr std::size_t kLevelFileBytes = 1024 * kMiB;
inline constexpr int kGltfNestingDepth = 64;
inline constexpr std::size_t kConcaveCorners = 4096;      // Of one face.
inline constexpr std::size_t kLevelPartTriangles = 2048;  // In a part that camrig sends or logs.
inline constexpr double kLevelPartSeconds = 60;           // Between the parts that a client sends.
inline constexpr std::size_t kObstaclesPerRoom = 1024;

// Connections
inline constexpr int kVanishedSeconds = 60;
inline constexpr double kConnectionTurnSeconds = 0.001;
inline constexpr std::size_t kIdleBufferBytes = 16 * kKiB;
inline constexpr std::size_t kThreads = 256;
inline constexpr std::size_t kDatagramBacklogBytes = 8 * kMiB;  // Waiting for one thread.
inline constexpr std::size_t kHttpHeadBytes = 16 * kKiB;
inline constexpr std::size_t kWebFiles = 4096;
inline constexpr std::size_t kWebBytes = 64 * kMiB;

// Replay logs. A record has room for a full chunk and one more tick.
inline constexpr std::size_t kLogQueueBytes = 256 * kMiB;
inline constexpr std::size_t kLogTickBytes = 32 * kMiB;
inline constexpr std::size_t kLogRecordBytes = 64 * kMiB;
inline constexpr std::size_t kLogTopicBytes = kKiB;
inline constexpr std::size_t kLogGaps = 65536;               // In a log that is played.
inline constexpr std::size_t kLogRecentBytes = 1024 * kMiB;  // Of ticks in memory, over all rooms.
inline constexpr double kLogSavedSeconds = 60;               // That a request can save.
inline constexpr double kLogReplySeconds = 10;               // That a request waits for the disk.

// The C++ client
inline constexpr std::size_t kClientReplyBytes = 256 * kMiB;
inline constexpr std::size_t kClientUnsentBytes = 4 * kMiB;
inline constexpr std::size_t kClientFrameQueueBytes = 16 * kMiB;
inline constexpr std::size_t kClientPartsPerFrame = 65536;
inline constexpr std::size_t kClientRefusalQueue = 256;
inline constexpr std::size_t kClientErrorBytes = 4 * kKiB;
inline constexpr int kClientSilenceSeconds = 15;
inline constexpr double kSlowestFeed = 0.001;
inline constexpr double kFastestFeed = 1000;

// Files and bakes
inline constexpr std::size_t kSceneBytes = 8 * kMiB;
inline constexpr std::size_t kTableBytes = 4096 * kMiB;
inline constexpr std::size_t kTableRows = 100'000'000;
inline constexpr std::size_t kTableEvents = 1'000'000;
inline constexpr std::size_t kTableRowBytes = kMiB;
inline constexpr std::size_t kTableColumns = 16384;
inline constexpr std::size_t kTableTopRows = 256;  // Searched for the header.
inline constexpr double kBakeSeconds = 48 * 3600;
inline constexpr double kBakePoses = 2e8;
inline constexpr double kBakeFps = 10000;
inline constexpr double kGltfPoses = 1.6e7;           // Of cameras and targets together.
inline constexpr std::size_t kReportCutTimes = 1000;  // Of one camera. Later cuts are only counted.
inline constexpr std::size_t kReportEvents = 1000;    // Likewise.
inline constexpr std::size_t kReportPlottedCameras = 64;

}  // namespace camrig::limits
