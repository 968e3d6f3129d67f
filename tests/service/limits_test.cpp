// The arithmetic of the limits, under a virtual clock. tests/e2e meets each through real sockets.
#include <gmock/gmock.h>

#include "service/address_accounts.h"
#include "service/admission.h"
#include "service/allowance.h"
#include "service/theatre.h"

namespace camrig {
namespace {

constexpr std::size_t kManyDescriptors = 1'000'000;

Peer stranger_at(const IpAddress& address) {
  return {.address = address, .is_loopback = false};
}

TEST(LimitTable, EveryDefaultCanBeTypedAsItIsListed) {
  const std::string listed = limits_as_markdown({});
  Limits limits;
  for (const LimitRow& row : limit_table()) {
    ASSERT_TRUE(set_limit(fmt::format("{}={}", row.name, row.least), limits));
    const std::size_t start = listed.find(fmt::format("| `{}` | ", row.name)) + row.name.size() + 7;
    const std::string value = listed.substr(start, listed.find(" |", start) - start);
    EXPECT_TRUE(set_limit(fmt::format("{}={}", row.name, value), limits)) << row.name;
  }
  EXPECT_EQ(limits_as_markdown(limits), listed);
}

TEST(LimitTable, ABadValueChangesNothing) {
  Limits limits;
  for (const char* bad : {"rooms", "rooms=", "rooms=0", "rooms=1.5", "rooms=nan", "rooms=2KiB",
                          "idle_time=inf", "idle_time=5m", "message_bytes=64KB", "=1"}) {
    EXPECT_FALSE(set_limit(bad, limits)) << bad;
  }
  EXPECT_EQ(limits_as_markdown(limits), limits_as_markdown({}));
  ASSERT_TRUE(set_limit("byte_rate=1.5mib", limits));
  EXPECT_EQ(limits.byte_rate, 1572864);
}

TEST(Allowances, ALongSilenceEarnsOnlyTwoSecondsOfMessages) {
  const Limits limits{.spectator_message_rate = 8};
  Allowance allowance(limits);
  allowance.take_message(0);
  for (int message = 0; message < 16; ++message) {
    allowance.take_message(1000);
  }
  EXPECT_FALSE(allowance.overdraft(1000));
  allowance.take_message(1000);
  const Overdraft over = allowance.overdraft(1000).value_or(Overdraft());
  EXPECT_EQ(over.limit, "spectator_message_rate");
  EXPECT_EQ(over.pause, 0.125);
  EXPECT_FALSE(allowance.overdraft(1000.125));
}

TEST(Allowances, AnAddressHoldsBackItsSpectatorsButNotItsFeeder) {
  const Limits limits{.spectator_cpu_share = 1, .address_cpu_share = 0.25};
  AddressAccount address;
  std::vector<Allowance> clients(3, Allowance(limits));
  for (Allowance& client : clients) {
    client.set_address(address);
  }
  clients[2].set_role(Role::Feeder);
  clients[2].take_cpu(5, 0);
  clients[0].take_cpu(3, 0);
  EXPECT_EQ(clients[1].overdraft(0).value_or(Overdraft()).pause, (3 / 0.25) - 10);
  EXPECT_FALSE(clients[2].overdraft(0));
}

TEST(Admissions, AnIpv6NetworkIsOneAddressAndEachIpv4AddressIsItsOwn) {
  const Limits limits{.address_connections = 1};
  Admission admission(limits, kManyDescriptors);
  const auto is_admitted = [&](std::uint8_t network, std::uint8_t host, bool is_v4) {
    IpAddress address{};
    address[7] = network;
    address[10] = address[11] = is_v4 ? 0xff : 0;
    address[15] = host;
    return !admission.admit(stranger_at(address)).refusal;
  };
  EXPECT_TRUE(is_admitted(1, 1, false));
  EXPECT_FALSE(is_admitted(1, 2, false));
  EXPECT_FALSE(is_admitted(1, 2, true));  // A host cannot pass for IPv4 by its own bits.
  EXPECT_TRUE(is_admitted(2, 1, false));
  EXPECT_TRUE(is_admitted(0, 1, true));
  EXPECT_TRUE(is_admitted(0, 2, true));
  EXPECT_FALSE(is_admitted(0, 2, true));
}

TEST(Admissions, AFloodOfConnectionsThatWaitPushesOutOnlyItsOwn) {
  const Limits limits{.connections = 1};
  Admission admission(limits, kManyDescriptors);
  admission.admit({});
  std::vector<int> evicted;
  admission.admit(stranger_at({1}), [&] { evicted.push_back(-1); });
  for (int number = 0; number < 66; ++number) {
    admission.admit(stranger_at({2}), [&evicted, number] { evicted.push_back(number); });
  }
  EXPECT_THAT(evicted, testing::ElementsAre(0, 1, 2));
}

// Each batch of charged frames, or step of own cameras, takes 40% of a tick.
struct DearFrames : testing::Test, theatre::Theatre {
  static constexpr Seconds kCost = 0.4 / theatre::kRate;
  static constexpr Seconds kRun = 40;

  DearFrames() : Theatre({.spectators = {.cameras = 1}}, {.spectator_cpu_share = 0.2}) {
    service.set_cpu_clock([this] { return cpu_ += kCost; });
    feeder.must(R"("setTarget":{"name":"hero","mover":"path","params":{"speed":2,)"
                R"("points":[[0,0,0],[1000,0,0]]}})");
    for (int camera = 0; camera < 17; ++camera) {
      crew.must(theatre::set_camera(std::to_string(camera), "fly", ""));
    }
  }

  void charge(theatre::Seat& seat) {
    seat.frame_allowance.emplace(service.limits()).set_address(address_);
  }

  static double frames_in(const theatre::Seat& seat) {
    return static_cast<double>(std::ranges::count_if(seat.tape, [](const auto& received) {
      v1::ServerMessage message;
      return message.ParseFromString(received.bytes) && message.has_frame();
    }));
  }

 private:
  Seconds cpu_ = 0;
  AddressAccount address_;
};

TEST_F(DearFrames, SpectatorsOfOneAddressTakeTurnsAtItsShareAndSmallFramesAreFree) {
  theatre::Seat second = seat(Role::Spectator);
  theatre::Seat modest = seat(Role::Spectator);
  for (theatre::Seat* each : {&spectator, &second, &modest}) {
    charge(*each);
  }
  spectator.must(R"("subscribe":{"all":true})");
  second.must(R"("subscribe":{"all":true,"targets":true})");
  modest.must(R"("subscribe":{"cameras":["0"]})");
  run_for(kRun);
  const double affordable = kRun * service.limits().address_cpu_share / kCost;
  EXPECT_NEAR(frames_in(spectator) + frames_in(second), affordable, 3);
  EXPECT_GT(std::min(frames_in(spectator), frames_in(second)), affordable / 4);
  EXPECT_EQ(frames_in(modest), kRun * theatre::kRate);
}

TEST_F(DearFrames, AnOwnCameraThatMissesTicksKeepsItsPace) {
  charge(spectator);
  spectator.must(
      theatre::set_camera("mine", "follow", R"("target":"hero","smoothing":1,"offset":[0,5,10])"));
  spectator.must(R"("subscribe":{"cameras":["mine"]})");
  run_for(1);
  const auto cuts = spectator.pose().cut();
  run_for(kRun - 1);
  EXPECT_NEAR(frames_in(spectator), kRun * theatre::kRate / 2, 3);
  // At 2 m/s, it trails by a second's way.
  EXPECT_NEAR(spectator.pose().position(0), 2 * (spectator.pose().time() - 1), 0.3);
  EXPECT_EQ(spectator.pose().cut(), cuts);
}

TEST(AddressAccounts, OneIsRememberedUntilItsCpuTimeIsPaidOff) {
  AddressAccounts accounts;
  const std::weak_ptr<AddressAccount> account = accounts.of(stranger_at({1}), 0);
  account.lock()->cpu.take(30, 1, 0);
  EXPECT_EQ(accounts.of(stranger_at({1}), 20)->cpu.overdrawn_for(0, 20), 10);
  EXPECT_EQ(accounts.of({}, 31), nullptr);
  EXPECT_TRUE(account.expired());
}

}  // namespace
}  // namespace camrig
