#include "cli/serving/demo_match.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <glm/common.hpp>

#include "cli/serving/demo_arena.h"

namespace camrig {
namespace {

constexpr Metres kBallRadius = 0.22;
constexpr Metres kKickingReach = 0.9;
constexpr Metres kShootingRange = 15;
constexpr double kSprintSpeed = 7;
constexpr double kJogSpeed = 4;
constexpr double kGravity = 9.81;
constexpr double kBallDrag = 0.55;  // Of its speed, a second.
constexpr Seconds kCelebration = 3;

// For the team that plays towards +X. The first keeps goal.
constexpr std::array<Vec2, 5> kFormation{{{-27, 0}, {-14, -8}, {-14, 8}, {-3, -6}, {-4, 7}}};

Vec2 on_pitch(const Vec3& point) {
  return {point.x, point.z};
}

Vec2 capped(const Vec2& vector, double most) {
  return vector * (most / std::max(glm::length(vector), most));
}

}  // namespace

// The same match every time.
DemoMatch::DemoMatch() : ball_(0, kBallRadius, 0), random_(7) {
  for (const auto& [team, attack] : {std::pair{"red", 1.0}, std::pair{"blue", -1.0}}) {
    for (std::size_t number = 0; number < kFormation.size(); ++number) {
      const Vec2 home = kFormation[number] * attack;
      players_.push_back({fmt::format("{}{}", team, number + 1), attack, home, home});
    }
  }
}

double DemoMatch::between(double low, double high) {
  return std::uniform_real_distribution<double>(low, high)(random_);
}

bool DemoMatch::is_nearest_of_team(const Player& player) const {
  const Metres distance = glm::distance(player.position, on_pitch(ball_));
  return std::ranges::none_of(players_, [&](const Player& mate) {
    return mate.attack == player.attack && mate.resting <= 0 &&
           glm::distance(mate.position, on_pitch(ball_)) < distance;
  });
}

// The formation shifts with the ball, and the keeper least.
Vec2 DemoMatch::wanted_place(const Player& player) const {
  if (until_kick_off_ > 0) {
    return player.home;
  }
  const bool keeps_goal = player.home == kFormation[0] * player.attack;
  const Vec2 shift = on_pitch(ball_) * (keeps_goal ? Vec2{0.05, 0.15} : Vec2{0.7, 0.4});
  return player.home + shift + Vec2{keeps_goal ? 0 : 5 * player.attack, 0};
}

void DemoMatch::run(Player& player, Seconds dt) const {
  const bool chasing = until_kick_off_ <= 0 && player.resting <= 0 && is_nearest_of_team(player);
  const Vec2 ball_soon = on_pitch(ball_ + (ball_velocity_ * 0.4));
  const Vec2 goal = glm::clamp(chasing ? ball_soon : wanted_place(player), -kHalfPitch, kHalfPitch);
  Vec2 wanted =
      capped((goal - player.position) * (chasing ? 4.0 : 0.8), chasing ? kSprintSpeed : kJogSpeed);
  for (const Player& other : players_) {
    const Vec2 apart = player.position - other.position;
    wanted += apart * (4 * std::max(1.2 - glm::length(apart), 0.0));
  }
  constexpr double kAcceleration = 9;
  player.velocity += capped((wanted - player.velocity) * 5.0, kAcceleration) * dt;
  player.position += player.velocity * dt;
  player.resting -= dt;
}

// Shoots when near the goal. Otherwise dribbles, or passes ahead of a team-mate.
void DemoMatch::kick(Player& player) {
  const Vec2 from = on_pitch(ball_);
  const Vec2 goal{player.attack * kHalfPitch.x, between(-2, 2) * kHalfGoal};
  const Player* mate = &player;
  while (mate == &player || mate->attack != player.attack) {
    mate = &players_[random_() % players_.size()];
  }
  const bool goes_forward = (mate->position.x - from.x) * player.attack > -6;
  Vec2 velocity = capped(goal - from, 8);
  double lift = 0;
  player.resting = 0.25;
  const Player& last = players_[std::exchange(last_kicker_, &player - players_.data())];
  if (last.attack != player.attack && glm::distance(last.position, player.position) < 4) {
    report({.kind = "tackle", .subject = player.name, .other = last.name, .priority = 0.3});
  }
  if (glm::distance(goal, from) < kShootingRange) {
    report({.kind = "shot", .subject = player.name, .other = player.attack > 0 ? "blue1" : "red1"});
    velocity = capped((goal - from) * 10.0, between(16, 22));
    lift = between(1, 4);
    player.resting = 1.5;
  } else if (goes_forward && between(0, 1) < 0.6) {
    velocity = capped((mate->position + Vec2{4 * player.attack, 0} - from) * 0.9, 18);
    lift = between(0, 1) < 0.35 ? between(4, 7) : 0;
    player.resting = 1.5;
  }
  ball_velocity_ = {velocity.x, lift, velocity.y};
}

void DemoMatch::roll_ball(Seconds dt) {
  ball_velocity_ *= 1 - (kBallDrag * dt);
  ball_velocity_.y -= kGravity * dt;
  ball_ += ball_velocity_ * dt;
  const bool in_goal_mouth = std::abs(ball_.z) < kHalfGoal && ball_.y < kGoalHeight;
  if (std::abs(ball_.x) > kHalfPitch.x && in_goal_mouth && until_kick_off_ <= 0) {
    until_kick_off_ = kCelebration;
    ball_velocity_ *= 0.05;
    report({.kind = "goal",
            .subject = players_[last_kicker_].name,
            .other = "ball",
            .priority = 2,
            .impulse = 0.6});
  }

  // It bounces off the ground, and off boards round the pitch.
  const Metres end = kHalfPitch.x + (until_kick_off_ > 0 ? kGoalDepth - kBallRadius : 0);
  const Vec3 inside =
      glm::clamp(ball_, {-end, kBallRadius, -kHalfPitch.y}, {end, 99, kHalfPitch.y});
  for (int axis = 0; axis < 3; ++axis) {
    ball_velocity_[axis] *= inside[axis] == ball_[axis] ? 1 : -0.55;
  }
  ball_ = inside;
}

void DemoMatch::report(Event event) {
  news_.emplace_back(AddEvent{.event = std::move(event)});
}

std::vector<Action> DemoMatch::step(Seconds dt) {
  const bool kicks_off = until_kick_off_ > 0 && until_kick_off_ <= dt;
  until_kick_off_ -= dt;
  if (kicks_off) {
    ball_ = {0, kBallRadius, 0};
    ball_velocity_ = Vec3(0);
  }
  for (Player& player : players_) {
    run(player, dt);
    const Vec3 feet{player.position.x, 0, player.position.y};
    if (until_kick_off_ <= 0 && player.resting <= 0 && glm::distance(feet, ball_) < kKickingReach) {
      kick(player);
    }
    news_.emplace_back(FeedTargets{.updates = {{player.name, feet}}});
  }
  roll_ball(dt);
  news_.emplace_back(FeedTargets{
      .updates = {{.name = "ball", .position = ball_, .teleport = kicks_off, .interest = 3}}});
  return std::exchange(news_, {});
}

}  // namespace camrig
