#pragma once

#include <random>
#include <string>
#include <vector>

#include "room/command.h"

namespace camrig {

// A five-a-side ball game that plays itself, to give the demo's cameras something to film.
class DemoMatch {
 public:
  DemoMatch();

  // Plays on, and says where each target is and what has happened.
  std::vector<Action> step(Seconds dt);

 private:
  struct Player {
    std::string name;
    double attack = 1;  // The sign of X that its team plays towards.
    Vec2 home{};
    Vec2 position{};
    Vec2 velocity{};
    Seconds resting = 0;  // Until it may kick again.
  };

  double between(double low, double high);
  [[nodiscard]] bool is_nearest_of_team(const Player& player) const;
  [[nodiscard]] Vec2 wanted_place(const Player& player) const;
  void run(Player& player, Seconds dt) const;
  void kick(Player& player);
  void roll_ball(Seconds dt);
  void report(Event event);

  std::vector<Player> players_;
  Vec3 ball_{};
  Vec3 ball_velocity_{};
  Seconds until_kick_off_ = 0;  // Above zero after a goal.
  std::size_t last_kicker_ = 0;
  std::vector<Action> news_;  // Of this step.
  std::mt19937 random_;
};

}  // namespace camrig
