#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "figures.h"
#include "math/types.h"

namespace camrig::bench {

// What a program used and said, from its start to its end.
struct TimedRun {
  Seconds wall = 0;
  Seconds cpu = 0;
  double peak_megabytes = 0;
  std::string output;
};

// Fails, with the program's own words, unless its status is 0. It leaves files in `folder`.
Result<TimedRun> run_timed(std::vector<std::string> command, const std::filesystem::path& folder);

// Gives `measure` a new folder, and removes it afterwards.
Result<Figures> in_scratch_folder(
    const std::function<Result<Figures>(const std::filesystem::path&)>& measure);

}  // namespace camrig::bench
