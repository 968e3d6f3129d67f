#pragma once

#include <string>
#include <vector>

#include "camera/director/style.h"
#include "params/reader.h"

namespace camrig::director {

struct SourceSetting {
  std::string name;
  double weight = 0;
};

// The parameters of the `director` rig.
struct Settings {
  std::vector<SourceSetting> sources;
  std::string take;
  Seconds take_blend = 0;
  Style style;
  Seconds lag = 0;  // Of its own shots.
};

Settings read_settings(ParamReader& params);

}  // namespace camrig::director
