// How punctual a server is at half load.
#include <array>
#include <optional>

#include "figures.h"
#include "rounds.h"
#include "senders.h"
#include "wire/commands.h"

namespace camrig::bench {
namespace {

constexpr Crowd kHalfLoad{.transport = Transport::Udp, .size = 1000};

// Turns an `orbit` camera by UDP, and notes when each input first shows in a pose.
class InputProbe {
 public:
  explicit InputProbe(std::string camera) : camera_(std::move(camera)) {}

  Result<> join(const ServerProcess& server) {
    auto peer = server.join_as_operator(Transport::Udp);
    CAMRIG_TRY(peer);
    CAMRIG_TRY(peer->request(
        to_message(SetCamera{.name = camera_, .rig = "orbit", .params = {{"target", "hero"}}})));
    CAMRIG_TRY(peer->subscribe(camera_));
    peer_ = std::move(*peer);
    return {};
  }

  Result<> drive() {
    if (sent_.empty() || now() >= sent_.back() + kInterval) {
      v1::ClientMessage message;
      v1::Input& input = *message.mutable_input();
      input.set_camera(camera_);
      input.set_sequence(static_cast<std::uint32_t>(sent_.size() + 1));
      input.add_look(0.1 * input.sequence());
      input.add_look(0);
      sent_.push_back(now());
      peer_->send_datagram(message);
    }
    return peer_->read([this](const Received& received) {
      for (const v1::Pose& pose : received.message.frame().poses()) {
        shown_.resize(std::max<std::size_t>(shown_.size(), pose.input_sequence()),
                      received.arrival);
      }
    });
  }

  Result<> add_waits(const Reception& sitting, std::vector<Seconds>& waits) const {
    for (std::size_t input = 0; input < sent_.size(); ++input) {
      if (!sitting.covers(sent_[input])) {
        continue;
      }
      if (input >= shown_.size()) {
        return fail(ErrorCode::Unavailable, "input to camera {} never showed in a pose", camera_);
      }
      waits.push_back(shown_[input] - sent_[input]);
    }
    return {};
  }

 private:
  // It comes to 7 ms by the load's clock, so inputs fall at every phase of a tick.
  static constexpr Seconds kInterval = 0.0065;

  std::string camera_;
  std::optional<Peer> peer_;
  std::vector<Seconds> sent_;
  std::vector<Seconds> shown_;
};

// Pooled over the rounds, since a 99th percentile needs many.
struct Latencies {
  std::array<std::vector<Seconds>, 2> inputs;
  std::vector<Seconds> ticks;
  std::vector<Seconds> idle_timer;
};

Result<> add_round(const std::string& program, Latencies& all) {
  // Within a tick, a camera's name can decide whether its frame leaves before the crowd's "tv".
  std::array probes{InputProbe("a"), InputProbe("z")};
  const auto served = send_by_camrig(
      program, kHalfLoad, kLongSitting, [&](const ServerProcess& server) -> Result<Chore> {
        CAMRIG_TRY(probes[0].join(server));
        CAMRIG_TRY(probes[1].join(server));
        return [&] { return probes[0].drive().and_then([&] { return probes[1].drive(); }); };
      });
  CAMRIG_TRY(served);
  CAMRIG_TRY(probes[0].add_waits(*served, all.inputs[0]));
  CAMRIG_TRY(probes[1].add_waits(*served, all.inputs[1]));
  all.ticks.insert(all.ticks.end(), served->lateness.begin(), served->lateness.end());

  const auto idle = send_bare(served->frames, {.size = 1}, kLongSitting);
  CAMRIG_TRY(idle);
  all.idle_timer.insert(all.idle_timer.end(), idle->lateness.begin(), idle->lateness.end());
  return {};
}

Figure input_figure(std::string_view order, const std::vector<Seconds>& waits) {
  const Seconds slow = quantile(waits, 0.99);
  return {.name = fmt::format("input to pose, named {} the crowd's: 99th percentile", order),
          .cost = 1e3 * slow,
          .baseline = 1e3 / kTicksASecond,
          .target = "within a tick and 1 ms",
          .met = slow <= (1 / kTicksASecond) + 0.001,
          .unit = "ms"};
}

}  // namespace

Result<Figures> measure_latency(const std::string& program) {
  Latencies all;
  for (std::size_t round = 0; round < kRoundCount; ++round) {
    CAMRIG_TRY(add_round(program, all));
  }
  const Seconds late = quantile(all.ticks, 0.99);
  const Seconds idle_late = quantile(all.idle_timer, 0.99);
  return Figures{input_figure("before", all.inputs[0]),
                 input_figure("after", all.inputs[1]),
                 {.name = "tick lateness, beside an idle timer: 99th percentile",
                  .cost = 1e6 * late,
                  .baseline = 1e6 * idle_late,
                  .target = "within 2 times",
                  .met = late <= 2 * idle_late,
                  .unit = "µs"},
                 {.name = "  median",
                  .cost = 1e6 * quantile(all.ticks, 0.5),
                  .baseline = 1e6 * quantile(all.idle_timer, 0.5),
                  .unit = "µs"}};
}

}  // namespace camrig::bench
