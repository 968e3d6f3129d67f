#pragma once

#include <map>
#include <string>

#include "replay/log_folder.h"
#include "sim/faults/story.h"

namespace camrig::faults {

// A folder of logs in memory, which fills up, stalls, and outlives the server.
class Disk {
 public:
  Disk(Run& run, const Story& story, Tally& tally) : run_(&run), story_(&story), tally_(&tally) {}

  void step() {
    if (story_->disk_faults) {
      full_.step(*run_);
      stalled_.step(*run_);
    }
    last_fault_ = full_ || stalled_ ? run_->now : last_fault_;
  }
  [[nodiscard]] bool is_stalled() const { return static_cast<bool>(stalled_); }
  [[nodiscard]] Seconds last_fault() const { return last_fault_; }

  Result<LogFile> create(std::string_view stem) {
    std::string name = fmt::format("{}.mcap", stem);
    for (int copy = 2; files.contains(name); ++copy) {
      name = fmt::format("{}-{}.mcap", stem, copy);
    }
    return LogFile{.path = std::filesystem::path("/nowhere") / name,
                   .sink = std::bind_front(&Disk::write, this, name)};
  }

  std::map<std::string, std::string> files;

 private:
  Result<> write(const std::string& name, std::string_view bytes) {
    if (!full_) {
      files[name] += bytes;
      return {};
    }
    ++(*tally_)["disk errors"];
    // The server removes a file whose opening failed, which it cannot do here.
    if (const auto file = files.find(name); file != files.end()) {
      file->second += bytes.substr(0, run_->below(bytes.size() + 1));
    }
    return fail(ErrorCode::Unavailable, "no space left on the device");
  }

  Run* run_;
  const Story* story_;
  Tally* tally_;
  Spell full_{12, 3};
  Spell stalled_{15, 6};
  Seconds last_fault_ = -kUnlimited;
};

}  // namespace camrig::faults
