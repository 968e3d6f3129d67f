#include <CLI/CLI.hpp>

#include "cli/logs/replay_subcommands.h"

namespace camrig {

void add_replay(CLI::App& app, Job& job) {
  CLI::App& replay = *app.add_subcommand("replay", "Work with the logs that serve --record writes");
  for (const auto add : {
           add_replay_info,
           add_replay_verify,
           add_replay_dump,
           add_replay_reshoot,
           add_replay_diff,
           add_replay_play,
           add_replay_recover,
       }) {
    add(replay, job);
  }
  replay.require_subcommand(1)->footer(R"(Examples:
  camrig serve --record logs
  camrig replay info logs/main-20260314T120300Z.mcap --from 12:03 --to 12:04
  camrig replay verify logs/*.mcap

Each subcommand has its own --help.)");
}

}  // namespace camrig
