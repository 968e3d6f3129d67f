#pragma once

#include <string>

#include "replay/recorder.h"

namespace CLI {
class App;
}

namespace camrig {

struct RecordChoice {
  std::string folder;  // Empty to record nothing.
  RecordOptions options;
  bool resume = false;
};

void add_record_options(CLI::App& command, RecordChoice& choice);
// After those.
void add_resume_option(CLI::App& command, RecordChoice& choice);

}  // namespace camrig
