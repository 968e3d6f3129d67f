#pragma once

#include <vector>

#include "room/room.h"

namespace camrig {

// Commands that give a new room the clocks, targets, obstacles and cameras that `room` has now, and
// its events to come. Unlike a checkpoint's state they mean the same to every release, but they
// carry no history, and rigs start afresh from them.
std::vector<Command> outline_of(const Room& room);

// The commands of `outline` for a room that is not new, and has missed some ticks. They start by
// removing the targets, movers and obstacles that it lacks, and repeat no event that the room has.
std::vector<Command> world_changes_towards(std::vector<Command> outline, const Room& room);

}  // namespace camrig
