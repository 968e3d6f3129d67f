#include "replay/recorder.h"

#include <chrono>
#include <cmath>
#include <utility>

#include "base/limits.h"
#include "base/version.h"
#include "camrig/v1/log.pb.h"
#include "replay/log_file.h"
#include "replay/log_format.h"
#include "replay/log_writer.h"
#include "wire/commands.h"
#include "wire/poses.h"

namespace camrig {
namespace {

mcap::Nanos unix_nanos_now() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::string serialized_header(const std::string& room, const RoomSettings& settings,
                              mcap::Nanos start) {
  v1::LogHeader header;
  header.set_format_version(kLogFormatVersion);
  header.set_server_version(std::string(version()));
  header.set_room(room);
  header.set_tick_rate(settings.tick_rate);
  header.set_start_unix_nanos(start);
  return header.SerializeAsString();
}

class LogJournal final : public Journal {
 public:
  LogJournal(LogWriter& writer, const std::string& room, const RoomSettings& settings)
      : writer_(&writer),
        start_(unix_nanos_now()),
        recording_(writer.begin(room, start_, serialized_header(room, settings, start_))) {}
  LogJournal(const LogJournal&) = delete;
  LogJournal& operator=(const LogJournal&) = delete;

  ~LogJournal() override {
    if (recording_) {
      writer_->end(recording_);
    }
  }

  void applied(const Command& command) override {
    if (!recording_) {
      return;
    }
    if (std::holds_alternative<SetLevel>(command.action)) {
      level_change_ = command;
    } else {
      write_logged(command, *tick_.add_commands());
    }
  }

  void stepped(const Room& room) override {
    if (!recording_) {
      return;
    }
    queue_tick(room);
    tick_.Clear();
    if (recording_->abandoned()) {
      recording_.reset();  // Which lets the writer close the file.
    }
  }

 private:
  void queue_tick(const Room& room) {
    const mcap::Nanos time =
        start_ + std::llround(room.time_of(room.tick()) * mcap::kNanosPerSecond);
    if (const std::optional<Command> change = std::exchange(level_change_, std::nullopt)) {
      write_logged(*change, *tick_.add_commands());
      if (const auto& level = std::get<SetLevel>(change->action).level) {
        writer_->add_level(recording_, time, level);
      }
    }
    tick_.set_tick(room.tick());
    tick_.set_state_hash(room.state_hash());
    for (const auto& camera : room.cameras().all()) {
      if (const auto& pose = camera->pose()) {
        write_pose(camera->name(), *pose, Frame{}, *tick_.add_poses());
      }
    }
    std::string bytes = tick_.SerializeAsString();
    if (bytes.size() > limits::kLogTickBytes) {
      recording_->abandon(fmt::format("tick {} takes {} bytes, and the limit is {}", room.tick(),
                                      bytes.size(), limits::kLogTickBytes));
      return;
    }
    writer_->add_tick(recording_, time, std::move(bytes));
  }

  LogWriter* writer_;
  mcap::Nanos start_;
  std::shared_ptr<Recording> recording_;  // Null once it is abandoned.
  v1::LogTick tick_;
  // The last of this tick. No other command reads the level, so its place among them is free.
  std::optional<Command> level_change_;
};

}  // namespace

Result<std::unique_ptr<Recorder>> Recorder::open(const std::filesystem::path& directory) {
  CAMRIG_TRY(prepare_log_directory(directory));
  const auto create = [directory](std::string_view stem) {
    return create_log_file(directory, stem);
  };
  return std::make_unique<Recorder>(std::make_unique<LogWriter>(create, limits::kLogQueueBytes));
}

Recorder::Recorder(std::unique_ptr<LogWriter> writer) : writer_(std::move(writer)) {}

Recorder::~Recorder() = default;

std::unique_ptr<Journal> Recorder::journal(const std::string& room, const RoomSettings& settings) {
  return std::make_unique<LogJournal>(*writer_, room, settings);
}

}  // namespace camrig
