// What a shot would show at each beat of the forecast.
#pragma once

#include "camera/director/option.h"
#include "camera/director/own_shot.h"
#include "camera/director/sources.h"

namespace camrig::director {

// Both add whom the shot is of to the forecast, so they come before its heat is judged.
Option option_of(const Source& source, Forecast& forecast);
Option option_of(const OwnShot& on_air, Forecast& forecast);

// Makes a new shot of the option's members: fills in its setup, yaw and views.
void stage(Option& option, const Setup& setup, const Forecast& forecast);

}  // namespace camrig::director
