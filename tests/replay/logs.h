#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <sstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "replay/log_player.h"
#include "replay/log_writer.h"
#include "replay/recorder.h"
#include "replay/verify.h"

namespace camrig {

inline mcap::Sink sink_into(std::string& bytes) {
  return [&bytes](std::string_view more) {
    bytes += more;
    return Result<>();
  };
}

inline Result<Verified> verify_bytes(const std::string& bytes) {
  return verify_log(std::make_unique<std::istringstream>(bytes));
}

inline Result<std::unique_ptr<LogPlayer>> player_of(const std::string& bytes,
                                                    RerunScope scope = RerunScope::Cameras) {
  return LogPlayer::open(std::make_unique<std::istringstream>(bytes), scope);
}

template <typename T>
std::string error_of(const Result<T>& result) {
  return result ? "no error" : result.error().message;
}

// Keeps a recorder's files in memory. It must outlive the recorder.
class Disk {
 public:
  Recorder recorder(const RecordOptions& options = {}, std::size_t queue_bytes = 1U << 26U) {
    return {std::make_unique<LogWriter>(std::bind_front(&Disk::create, this), queue_bytes),
            options};
  }

  // In order of creation, without those that no write reached.
  std::vector<std::string> files() {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> written;
    std::ranges::copy_if(files_, std::back_inserter(written), std::not_fn(&std::string::empty));
    return written;
  }

  // Runs before each write, on the writer's thread, and can hold it up or fail it.
  std::function<Result<>()> on_write = [] { return Result<>(); };

 private:
  Result<LogFile> create(std::string_view stem) {
    const std::scoped_lock lock(mutex_);
    const auto write = [this, file = &files_.emplace_back()](std::string_view bytes) -> Result<> {
      CAMRIG_TRY(on_write());
      const std::scoped_lock writing(mutex_);
      *file += bytes;
      return {};
    };
    return LogFile{.path = std::filesystem::path("/nowhere") / stem, .sink = write};
  }

  std::mutex mutex_;
  std::deque<std::string> files_;
};

// A room with a journal, driven as the service drives it.
class RecordedRoom {
 public:
  RecordedRoom(Recorder& recorder, const std::string& name, const RoomSettings& settings)
      : room_(settings), journal_(recorder.journal(name, settings)) {}

  Result<> offer(const Action& action, ClientId client = 7) {
    return offer_at(now(), action, client);
  }

  Result<> offer_at(Seconds time, const Action& action, ClientId client = 7) {
    const Command command{.action = action, .client = client, .time = time};
    return room_.apply(command).map([&] { journal_->applied(command); });
  }

  void apply(const Action& action) {
    const Result<> applied = offer(action);
    ASSERT_TRUE(applied) << error_of(applied);
  }

  void step(Tick stride = 1) {
    room_.step(room_.tick() + stride);
    journal_->stepped(room_);
  }

  [[nodiscard]] Seconds now() const { return room_.time_of(room_.tick()); }
  [[nodiscard]] const Room& room() const { return room_; }
  Journal& journal() { return *journal_; }

 private:
  Room room_;
  std::unique_ptr<Journal> journal_;
};

// Two cameras film one fed target.
class Shoot : public RecordedRoom {
 public:
  explicit Shoot(Recorder& recorder, const std::string& name = "main",
                 const RoomSettings& settings = {})
      : RecordedRoom(recorder, name, settings) {
    apply(SetCamera{.name = "close", .rig = "orbit", .params = {{"target", "hero"}}});
    apply(SetCamera{.name = "tv", .rig = "chase", .params = {{"target", "hero"}}});
  }

  // One command a tick.
  void run(int ticks, Tick stride = 1) {
    for (int i = 0; i < ticks; ++i) {
      const double t = now();
      const Vec3 position{t, 0, 9 * std::sin(t / 3)};
      apply(FeedTargets{.time = 100 + t, .updates = {{.name = "hero", .position = position}}});
      step(stride);
    }
  }
};

// A fence of `triangles` along the x axis.
inline SetLevel fence(std::uint32_t triangles, Metres z = 6) {
  Mesh mesh;
  for (std::uint32_t at = 0; at < triangles + 2; ++at) {
    mesh.vertices.emplace_back(at, 3 * (at % 2), z);
    if (at >= 2) {
      mesh.triangles.push_back({at - 2, at - 1, at});
    }
  }
  return {Level::build(mesh).value()};
}

}  // namespace camrig
