// Drives a car round a circle, and prints where a camera that chases it is on each frame.
// Usage: follow [PORT [SECONDS]]

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include <camrig/client.h>

namespace {

constexpr double kRadius = 20;  // Metres.
constexpr double kSpeed = 10;   // Metres a second.

double clock_seconds() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

void show(const camrig::ServerError& error) {
  std::fprintf(stderr, "camrig: %s\n", error.message.c_str());
}

void make_camera(camrig::Client& client) {
  auto reply = client.set_camera("chaser", "chase", {{"target", "car"}, {"distance", 6}});
  if (reply) {
    reply = client.subscribe({.cameras = {"chaser"}});
  }
  if (!reply) {
    show(*reply.error);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const auto port = static_cast<std::uint16_t>(argc > 1 ? std::atoi(argv[1]) : 7760);
  const double seconds = argc > 2 ? std::atof(argv[2]) : 5;
  camrig::Client client({.host = "127.0.0.1", .port = port, .udp = true});

  const double start = clock_seconds();
  for (double now = start; now < start + seconds; now = clock_seconds()) {
    const camrig::Events events = client.poll();
    if (events.connected) {  // At first, and again if the server restarts.
      make_camera(client);
    }
    for (const camrig::ServerError& error : events.errors) {
      show(error);
    }

    const double angle = (now - start) * kSpeed / kRadius;
    client.send_targets({{"car", {kRadius * std::cos(angle), 0, kRadius * std::sin(angle)}}}, now);

    if (const auto pose = client.sample("chaser")) {
      std::printf("%.3f %.3f %.3f\n", pose->position.x, pose->position.y, pose->position.z);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(16));
  }
  return client.state() == camrig::ClientState::Connected ? 0 : 1;
}
