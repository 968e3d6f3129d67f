#include "math/exact.h"

#include <sleef.h>

namespace camrig::exact {

SinCos sin_cos(Radians angle) {
  const auto both = Sleef_cinz_sincosd1_u35purec(angle);
  return {.sin = both.x, .cos = both.y};
}

Radians atan2(double y, double x) {
  return Sleef_cinz_atan2d1_u35purec(y, x);
}

double exp(double power) {
  return Sleef_cinz_expd1_u10purec(power);
}

double log(double number) {
  return Sleef_cinz_logd1_u10purec(number);
}

}  // namespace camrig::exact
