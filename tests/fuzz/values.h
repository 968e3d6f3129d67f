#pragma once

#include <span>

#include "fuzz/target.h"
#include "params/kind.h"

// Values that are likely to be accepted, or to be at the edge of what is. Parameters come from the
// catalogue, so a new rig is fuzzed with no change here.
namespace camrig::fuzz {

// Mostly small; otherwise at a limit, tiny, huge or not finite.
double any_number(Random& random);

// Mostly those of the stage.
std::string any_target(Random& random);
std::string any_camera(Random& random);

std::vector<const Kind*> rig_kinds();
std::vector<const Kind*> mover_kinds();

// All that are required, and about `extras` more.
Params any_params(const ParamTable& table, std::size_t extras, Random& random);

// The names of rigs, movers, parameters, choices and frames.
Strings catalogue_words();

}  // namespace camrig::fuzz
