#include "sim/faults/simulation.h"

#include <deque>

#include "sim/faults/client.h"

namespace camrig::faults {

void simulate(std::uint64_t seed, Tally& tally) {
  Run run(seed);
  const Story story(run);
  // The host's wires refer to the clients' routes, so it must go first.
  std::deque<Client> clients;
  Host host(run, story, tally);
  const auto add = [&](std::size_t count, std::optional<Role> role) {
    while (count-- > 0) {
      clients.emplace_back(run, story, tally, host, role);
    }
  };
  add(1, Role::Feeder);
  add(1 + run.below(2), Role::Operator);
  add(2 + run.below(run.chance(0.1) ? 40 : 6), Role::Spectator);
  add(run.below(2), std::nullopt);

  try {
    while (run.now < Story::kStormSeconds + Story::kCalmSeconds) {
      run.step();
      run.stormy = run.now < Story::kStormSeconds;
      host.step();
      for (Client& client : clients) {
        client.step();
      }
    }
    for (const Client& client : clients) {
      client.check_settled();
    }
    host.finish();
  } catch (const Violation& violation) {
    throw Violation(fmt::format("at {:.3f} s, {}", run.now, violation.what()));
  }
}

}  // namespace camrig::faults
