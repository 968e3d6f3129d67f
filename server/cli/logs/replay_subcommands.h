#pragma once

#include "cli/subcommand.h"

// The subcommands of `camrig replay`. Each is added as those in cli/subcommand.h are.
namespace camrig {

void add_replay_info(CLI::App& replay, Job& job);
void add_replay_verify(CLI::App& replay, Job& job);
void add_replay_dump(CLI::App& replay, Job& job);
void add_replay_reshoot(CLI::App& replay, Job& job);
void add_replay_diff(CLI::App& replay, Job& job);
void add_replay_play(CLI::App& replay, Job& job);
void add_replay_recover(CLI::App& replay, Job& job);

}  // namespace camrig
