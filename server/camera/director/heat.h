#pragma once

#include "camera/director/forecast.h"

namespace camrig::director {

// Finds the action from motion alone: fills in every glimpse's `heat`, and every actor's `rival`.
void judge_heat(Forecast& forecast);

}  // namespace camrig::director
