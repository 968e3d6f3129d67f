#pragma once

#include "math/types.h"

// Functions that give the same bits on every CPU. The C library's differ in the last bit with and
// without FMA, and GLM's angle functions call them, so a room uses neither.
namespace camrig::exact {

struct SinCos {
  double sin;
  double cos;
};

SinCos sin_cos(Radians angle);
Radians atan2(double y, double x);
double exp(double power);
double log(double number);

}  // namespace camrig::exact
