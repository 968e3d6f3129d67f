#include <cstdio>
#include <memory>
#include <string>

#include <CLI/CLI.hpp>

#include "cli/common_options.h"
#include "cli/logs/log_input.h"
#include "cli/logs/log_options.h"
#include "cli/logs/replay_subcommands.h"
#include "files/text_file.h"
#include "replay/explain/dump.h"

namespace camrig {
namespace {

constexpr auto kDumpExamples = R"(Examples:
  camrig replay dump match.mcap --from 12:03:10 --to 12:03:12 --camera tv --explain
  camrig replay dump match.mcap --from 1m30s --target ball --frame unreal
  camrig replay dump match.mcap --camera tv --explain | jq -c '.poses[].explain.cut // empty'

Each line has a tick's commands, targets and poses. With --camera or --target it has only those
that are named, and the commands that bear on them or on the whole room.)";

struct DumpRequest {
  std::string path;
  LogStretch stretch;
  DumpOptions options;
};

Result<> print_log_dump(DumpRequest request) {
  const auto opened = open_input_player(request.path);
  CAMRIG_TRY(opened);
  LogPlayer& player = **opened;
  const auto stretch = ticks_if_asked(request.stretch, player);
  CAMRIG_TRY(stretch);
  request.options.stretch = *stretch;
  if (has_wall_clock(player.origin())) {
    request.options.clock = std::bind_front(wall_clock_text, player.origin());
  }
  const Result<> dumped =
      dump_log(player, request.options, [](std::string_view line) { fmt::print("{}\n", line); });
  static_cast<void>(std::fflush(stdout));  // Keeps the two streams in order.
  const std::string path = source_name_of(request.path);
  if (!dumped) {
    return of_log_input(request.path, dumped.error());
  }
  if (player.cut_short()) {
    fmt::print(stderr, "camrig: {} is cut short after tick {}\n", path, player.room().tick());
  }
  if (const std::optional<Divergence>& divergence = player.divergence();
      divergence && (request.options.explain || !player.has_recorded_poses())) {
    fmt::print(stderr,
               "camrig: from tick {} this build's cameras do not do what those of {} did: {}\n",
               divergence->tick, path, divergence->how);
  }
  return {};
}

}  // namespace

void add_replay_dump(CLI::App& replay, Job& job) {
  CLI::App* dump = replay.add_subcommand("dump", "Print a log as JSON, one line a tick");
  const auto request = std::make_shared<DumpRequest>();
  DumpOptions& options = request->options;
  dump->add_option("LOG", request->path, "A replay log (.mcap), or - for standard input")
      ->required();
  add_stretch_options(*dump, request->stretch);
  add_names_option(*dump, "--camera", options.cameras, "This camera; may be repeated");
  add_names_option(*dump, "--target", options.targets, "This target; may be repeated");
  dump->add_flag("--explain", options.explain,
                 "Add what the feed, the rig and each stage gave to each pose, and why it cut");
  add_frame_option(*dump, options.frame);
  dump->footer(kDumpExamples);
  dump->callback([&job, request] { job = [request] { return print_log_dump(*request); }; });
}

}  // namespace camrig
