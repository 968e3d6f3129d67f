#pragma once

#include <nlohmann/json_fwd.hpp>

#include "report/report.h"

namespace camrig {

// Gives the object a key for each measure that applies.
void add_measures(const CameraReport& camera, nlohmann::ordered_json& json);

// With `start` added to their times.
nlohmann::ordered_json holes_json(const std::vector<Hole>& holes, Seconds start);

}  // namespace camrig
