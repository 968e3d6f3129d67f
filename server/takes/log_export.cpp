#include "takes/log_export.h"

#include <array>
#include <cmath>

#include "base/text.h"
#include "replay/log_transcript.h"

namespace camrig {
namespace {

constexpr std::string_view kLogEnding = ".mcap";

// The tables' clock stands in for the wall clock, where it can be one.
mcap::Nanos wall_clock_at(Seconds start) {
  constexpr Seconds kYear2200 = 7.258e9;
  constexpr double kMicros = 1e6;
  constexpr mcap::Nanos kNanosPerMicro = 1000;
  return start > 0 && start < kYear2200
             ? static_cast<mcap::Nanos>(std::round(start * kMicros)) * kNanosPerMicro
             : 0;
}

class LogExporter final : public Exporter {
 public:
  explicit LogExporter(const ExportSetup& setup)
      : log_([this](std::string_view bytes) { return output_->write(bytes); },
             std::string(kMainRoom), setup.settings, wall_clock_at(setup.start)) {}

  RoomListener room_listener(OutputFile& output) override {
    output_ = &output;
    return {.applied = [this](const Command& command) { log_.applied(command); },
            .stepped = [this](const Room& room) { return log_.stepped(room); }};
  }

  Result<> add_frame(std::span<const BakedPose> /*poses*/, OutputFile& /*output*/) override {
    return {};
  }

  Result<> finish(OutputFile& /*output*/) override { return log_.finish(); }

 private:
  OutputFile* output_ = nullptr;
  LogTranscript log_;
};

NewExporter export_log(const ExportSetup& setup) {
  return std::make_unique<LogExporter>(setup);
}

}  // namespace

bool names_a_log(const std::string& path) {
  return lower_case(path).ends_with(kLogEnding);
}

Result<ExportFormat> take_format_of(const std::string& path) {
  return export_format_of(path, std::array{ExportFormat{kLogEnding, export_log}});
}

}  // namespace camrig
