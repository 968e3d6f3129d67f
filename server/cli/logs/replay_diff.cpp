#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "cli/common_options.h"
#include "cli/logs/log_input.h"
#include "cli/logs/log_options.h"
#include "cli/logs/replay_subcommands.h"
#include "cli/progress_bar.h"
#include "files/output_file.h"
#include "files/text_file.h"
#include "files/track_feeder.h"
#include "report/measured_table.h"
#include "report/print_comparison.h"
#include "takes/log_export.h"
#include "takes/measured_log.h"

namespace camrig {
namespace {

constexpr auto kDiffExamples = R"(Examples:
  camrig replay diff match.mcap fix.mcap
  camrig replay diff match.mcap fix.mcap --camera tv --from 723 --to 725 --json
  camrig replay diff before.csv after.csv --frame z_up --exit-code

Each take is a log (.mcap) or a pose table. Each pair of cameras is compared over the action that
both show, by the measures of `camrig report`. --from and --to choose what A had on air then.
A table has no targets, so only its motion and shots count.)";

// One take may show an instant this much later than the other. A longer lag costs a second reading.
constexpr Seconds kUsualLag = 8;
constexpr Seconds kLagSlack = 1;  // For `delay=auto`.

struct DiffOptions {
  std::array<std::string, 2> paths;
  LogStretch stretch;
  std::vector<std::string> cameras;
  Frame frame;
  std::optional<Seconds> shift;
  bool json = false;
  bool exit_code = false;
};

// One of the two takes. Its times are on the clock of the first.
class DiffSide {
 public:
  Result<> open(const std::string& path, Seconds shift, Frame frame) {
    path_ = path;
    shift_ = shift;
    if (!names_a_log(path)) {
      return load_pose_table(path, frame).map([&](PoseTable table) {
        table_ = std::move(table);
        lacks_cuts_ = !table_.has_cuts;
        start_ = table_.rows.front().time;
        end_ = table_.rows.back().time;
      });
    }
    CAMRIG_TRY(open_player(path, RerunScope::World).map([&](auto player) {
      player_ = std::move(player);
    }));
    return narrow({});
  }

  // `stretch` is on its own clock.
  Result<> narrow(const LogStretch& stretch) {
    if (player_) {
      const Result<LogSpan> ticks = ticks_of(stretch, *player_);
      if (!ticks) {
        return in_log(path_, ticks.error());
      }
      start_ = player_->room().time_of(ticks->first);
      end_ = player_->room().time_of(ticks->last);
      return {};
    }
    const auto from = stretch.from.empty() ? start_ : parse_seconds(stretch.from);
    const auto to = stretch.to.empty() ? end_ : parse_seconds(stretch.to);
    if (!from || !to || std::max(*from, start_) > std::min(*to, end_)) {
      return invalid("--from and --to must be seconds, in order, within {}", description());
    }
    start_ = std::max(*from, start_);
    end_ = std::min(*to, end_);
    return {};
  }

  // To be read from `margin` before `from` until as long after `to`, as far as it goes.
  Result<> plan(Seconds from, Seconds to, Seconds margin, const std::vector<std::string>& cameras) {
    origin_ = from - shift_;
    read_ = {std::max(start_, origin_ - margin), std::min(end_, to - shift_ + margin)};
    if (!player_) {
      return {};
    }
    const auto tick_of = [&](Seconds time) {
      return static_cast<Tick>(
          std::round(std::max(time, 0.0) * player_->origin().settings.tick_rate));
    };
    const ReshootJob job{.path = path_,
                         .stretch = {tick_of(read_.from), tick_of(read_.to)},
                         .cameras = cameras,
                         .with_coverage = true};
    return plan_reshoot(job, *player_).map([&](ReshootPlan plan) {
      plan_ = std::move(plan);
      // The takes must count from one instant, even if it lies between this one's ticks.
      plan_.from = origin_;
    });
  }

  Result<std::unique_ptr<MeasuredTake>> measure(const std::vector<std::string>& cameras) {
    if (player_) {
      return measure_log(std::move(plan_), false);
    }
    return measure_table(std::move(table_), read_, origin_, cameras)
        .map_error([&](const Error& error) {
          return fail(error.code, "{}: {}", name(), error.message).value();
        });
  }

  [[nodiscard]] Seconds longest_lag() const { return plan_.longest_wanted_lag; }
  [[nodiscard]] bool lacks_cuts() const { return lacks_cuts_; }
  [[nodiscard]] bool is_table() const { return !player_; }
  [[nodiscard]] Seconds start() const { return start_ + shift_; }
  [[nodiscard]] Seconds end() const { return end_ + shift_; }
  [[nodiscard]] std::string name() const { return source_name_of(path_); }
  [[nodiscard]] std::string description() const {
    return fmt::format("{} ({:.3f} to {:.3f} s)", name(), start(), end());
  }

 private:
  std::string path_;
  Seconds shift_ = 0;
  // These four are on its own clock.
  Seconds start_ = 0;
  Seconds end_ = 0;
  Seconds origin_ = 0;
  ActionSpan read_;
  std::unique_ptr<LogPlayer> player_;  // Null for a table.
  ReshootPlan plan_;
  PoseTable table_;
  bool lacks_cuts_ = false;
};

Result<Comparison> compare_sides(DiffSide& a, DiffSide& b,
                                 const std::vector<std::string>& cameras) {
  const Seconds from = std::max(a.start(), b.start());
  const Seconds both_until = std::min(a.end(), b.end());
  if (from > both_until + kSameInstant) {
    return invalid(
        "{} and {} have no time in common. If their clocks differ, --shift {:.10g} makes them "
        "start together",
        a.description(), b.description(), a.start() - b.start());
  }
  const Seconds to = std::max(from, both_until);
  const auto plan = [&](Seconds margin) -> Result<> {
    CAMRIG_TRY(a.plan(from, to, margin, cameras));
    return b.plan(from, to, margin, cameras);
  };
  CAMRIG_TRY(plan(kUsualLag + kLagSlack));
  if (const Seconds lag = std::max(a.longest_lag(), b.longest_lag()); lag > kUsualLag) {
    CAMRIG_TRY(plan(lag + kLagSlack));
  }
  const auto take_a = a.measure(cameras);
  CAMRIG_TRY(take_a);
  const auto take_b = b.measure(cameras);
  CAMRIG_TRY(take_b);
  ProgressBar bar(true);
  auto comparison = compare_takes(
      **take_a, **take_b, {to - from, a.is_table(), b.is_table(), a.lacks_cuts() || b.lacks_cuts()},
      [&](double fraction) {
        bar.show(fraction);
        return Result<>();
      });
  bar.wipe();
  return comparison;
}

Result<> run_diff(const DiffOptions& options) {
  DiffSide a;
  DiffSide b;
  CAMRIG_TRY(a.open(options.paths[0], 0, options.frame));
  CAMRIG_TRY(b.open(options.paths[1], options.shift.value_or(0), options.frame));
  CAMRIG_TRY(a.narrow(options.stretch));
  const auto comparison = compare_sides(a, b, options.cameras);
  CAMRIG_TRY(comparison);
  auto output = OutputFile::create(std::string(kStandardStream));
  CAMRIG_TRY(output);
  CAMRIG_TRY(output->write(options.json ? comparison_json(*comparison)
                                        : comparison_text(*comparison, a.name(), b.name())));
  CAMRIG_TRY(output->commit());
  if (options.exit_code && !comparison->same()) {
    return fail(ErrorCode::FailedPrecondition, "the takes differ");
  }
  return {};
}

void check_diff_usage(const DiffOptions& options) {
  for (const std::string& path : options.paths) {
    for (const std::string_view ending : {".gltf", ".glb", ".chan", ".json", ".html"}) {
      if (lower_case(path).ends_with(ending)) {
        throw CLI::ValidationError("a take is a log (.mcap) or a pose table, not " + quote(path));
      }
    }
  }
  if (std::ranges::count(options.paths, kStandardStream) > 1) {
    throw CLI::ValidationError("only one take can be standard input");
  }
  if (std::abs(options.shift.value_or(0)) > limits::kClockSeconds) {
    throw CLI::ValidationError("--shift",
                               fmt::format("must be within {:g} s", limits::kClockSeconds));
  }
}

}  // namespace

void add_replay_diff(CLI::App& replay, Job& job) {
  CLI::App* command =
      replay.add_subcommand("diff", "Compare the camerawork of two logs or pose tables");
  const auto options = std::make_shared<DiffOptions>();
  command->add_option("A", options->paths[0], "A replay log (.mcap), or a pose table")->required();
  command->add_option("B", options->paths[1], "The take to compare it with")->required();
  add_stretch_options(*command, options->stretch);
  add_names_option(*command, "--camera", options->cameras, "Only this camera; may be repeated");
  add_seconds_option(*command, "--shift", options->shift,
                     "Add this to B's times, to put them on A's clock");
  add_frame_option(*command, options->frame, "Axes and units of pose tables");
  command->add_flag("--json", options->json, "Print JSON in place of tables");
  command->add_flag("--exit-code", options->exit_code, "Exit with 1 if the takes differ");
  command->footer(kDiffExamples);
  command->callback([&job, options] {
    check_diff_usage(*options);
    job = [options] { return run_diff(*options); };
  });
}

}  // namespace camrig
