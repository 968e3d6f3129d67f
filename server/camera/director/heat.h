#pragma once

#include <vector>

#include "camera/director/forecast.h"

namespace camrig::director {

// What the others make of one actor at one beat. Each is from 0 to 1.
struct Regard {
  double duel = 0;       // It and another face each other.
  double threat = 0;     // Someone faces it.
  double attention = 0;  // The share of all the others that do.
  double bond = 0;       // With `partner`.
  ActorId partner = 0;
};

// Finds the action from motion alone. It keeps only its memory from one use to the next.
class HeatJudge {
 public:
  // Fills in every glimpse's `heat`, and every actor's `rival`.
  void judge(Forecast& forecast);

 private:
  void find_regards(const Forecast& forecast, std::size_t beat);

  std::vector<Series<Regard>> regards_;  // By actor.
};

}  // namespace camrig::director
