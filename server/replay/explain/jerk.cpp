#include "replay/explain/jerk.h"

#include <cmath>
#include <utility>

namespace camrig {

std::optional<Jerk> JerkMeter::observe(const Account& account, Seconds dt, bool afresh) {
  seen_ = afresh ? 0 : seen_;
  const PictureScale scale(account.stances[Contributor::Unexplained].fov_degrees,
                           account.focus_distance);
  const Motion whole = seen_ >= 2 ? kink_after(Contributor::Unexplained, account) : Motion();
  const double squared = scale.dot(whole, whole);

  std::optional<Jerk> jerk;
  if (const double size = std::sqrt(squared) / dt; size >= Jerk::kSlightest) {
    jerk = {.size = size, .change = {whole.move / dt, whole.turn / dt, whole.zoom / dt}};
    const ByContributor<Motion> kinks = kinks_of(account);
    for (const Contributor one : kContributors) {
      jerk->shares[one] = scale.dot(kinks[one], whole) / squared;
      jerk->cause = jerk->shares[one] > jerk->shares[jerk->cause] ? one : jerk->cause;
    }
  }
  ++seen_;
  before_ = std::exchange(last_, {account.stances, account.changed, account.held, account.rate});
  return jerk;
}

// The second difference of the pose as it stood after `contributor`.
Motion JerkMeter::kink_after(Contributor contributor, const Account& now) const {
  const Stance& last = last_.stances[contributor];
  return Motion::between(last, now.stances[contributor]) -
         Motion::between(before_.stances[contributor], last);
}

// What each contributor adds to the kink of those before it.
ByContributor<Motion> JerkMeter::kinks_of(const Account& now) const {
  ByContributor<Motion> kinks;
  const Motion filmed = kink_after(Contributor::Hold, now);
  kinks[Contributor::Unexplained] = kink_after(Contributor::Unexplained, now) - filmed;
  if (now.held || last_.held || before_.held) {
    kinks[now.held ? Contributor::Hold : Contributor::Transition] = filmed;
    return kinks;
  }
  const auto steering = [](const ByContributor<Stance>& stances) {
    return Motion::between(stances[Contributor::Rig], stances[Contributor::Input]);
  };
  kinks[Contributor::Feed] = now.news;
  kinks[Contributor::Input] = steering(now.stances) - steering(last_.stances);
  constexpr double kSlightestChangeOfRate = 0.01;
  if (std::abs(now.rate - last_.rate) > kSlightestChangeOfRate) {
    kinks[Contributor::Playhead] = filmed - now.news - kinks[Contributor::Input];
    return kinks;
  }
  // At a change the rig and its stages leap, and the transition leaps back. Only the sum is seen.
  if (now.changed || last_.changed) {
    kinks[Contributor::Transition] = filmed - now.news - kinks[Contributor::Input];
    return kinks;
  }
  Motion so_far = kink_after(Contributor::Input, now);
  kinks[Contributor::Rig] = so_far - now.news - kinks[Contributor::Input];
  for (const Contributor one : kContributors) {
    if (one > Contributor::Input && one < Contributor::Unexplained) {
      const Motion after = kink_after(one, now);
      kinks[one] = after - std::exchange(so_far, after);
    }
  }
  return kinks;
}

}  // namespace camrig
