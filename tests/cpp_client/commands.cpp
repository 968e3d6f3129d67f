#include "commands.h"

#include <iostream>

#include "json.h"
#include "words.h"

namespace {

// Each of these gives nothing for a command that is not its own.
using Answer = std::optional<Json>;

const Json kDone{"null"};

Answer use_sampler(camrig::Sampler& sampler, const std::string& command, std::istream& in) {
  if (command == "new_sampler") {
    sampler = camrig::Sampler{take<double>(in), take<double>(in)};
    return kDone;
  }
  if (command == "add") {
    auto frame = take<camrig::Frame>(in);
    read(in, frame.earlier);
    sampler.add(frame, take<double>(in));
    return kDone;
  }
  if (command == "pace") {
    const auto pose_rate = take<double>(in);
    const auto batch_time = take<double>(in);
    const auto udp = take<bool>(in);
    sampler.pace(pose_rate, batch_time, udp, take<double>(in));
    return kDone;
  }
  if (command == "sample_at") {
    const auto camera = take<std::string>(in);
    return Json::of(sampler.sample(camera, take<double>(in)));
  }
  return std::nullopt;
}

Answer replay(camrig::Client& client, const std::string& command, std::istream& in) {
  if (command == "set_playhead") {
    const auto camera = take<std::string>(in);
    return Json::of(client.set_playhead(camera, take<camrig::PlayheadChange>(in)));
  }
  if (command == "go_live") {
    return Json::of(client.go_live(take<std::string>(in)));
  }
  if (command == "set_playback") {
    return Json::of(client.set_playback(take<camrig::PlaybackChange>(in)));
  }
  if (command == "get_timeline") {
    const auto camera = take<std::string>(in);
    return Json::of(client.get_timeline(camera, take<std::optional<double>>(in)));
  }
  if (command == "start_recording") {
    return Json::of(client.start_recording());
  }
  if (command == "stop_recording") {
    return Json::of(client.stop_recording());
  }
  if (command == "save_recording") {
    return Json::of(client.save_recording(take<std::optional<double>>(in)));
  }
  return command == "get_recording" ? Answer(Json::of(client.get_recording())) : std::nullopt;
}

Answer direct(camrig::Client& client, const std::string& command, std::istream& in) {
  if (command == "take") {
    const auto director = take<std::string>(in);
    const auto camera = take<std::string>(in);
    return Json::of(client.take(director, camera, take<double>(in)));
  }
  if (command == "send_event") {
    client.send_event(take<camrig::GameEvent>(in));
    return kDone;
  }
  if (command == "set_level") {
    const auto vertices = take<std::vector<camrig::Vec3>>(in);
    return Json::of(client.set_level(vertices, take<std::vector<std::uint32_t>>(in)));
  }
  if (command == "set_obstacle") {
    const auto obstacle = take<camrig::Obstacle>(in);
    client.set_obstacle(obstacle, take<std::optional<double>>(in));
    return kDone;
  }
  if (command == "remove_obstacle") {
    return Json::of(client.remove_obstacle(take<std::string>(in)));
  }
  return replay(client, command, in);
}

Answer request(camrig::Client& client, const std::string& command, std::istream& in) {
  if (command == "set_camera" || command == "set_target") {
    const auto name = take<std::string>(in);
    const auto kind = take<std::string>(in);
    const auto params = take<camrig::Params>(in);
    return Json::of(command == "set_camera" ? client.set_camera(name, kind, params)
                                            : client.set_target(name, kind, params));
  }
  if (command == "remove_camera") {
    return Json::of(client.remove_camera(take<std::string>(in)));
  }
  if (command == "remove_target") {
    return Json::of(client.remove_target(take<std::string>(in)));
  }
  if (command == "subscribe") {
    return Json::of(
        client.subscribe({.cameras = take<std::vector<std::string>>(in), .targets = true}));
  }
  if (command == "subscribe_paced") {
    return Json::of(client.subscribe({.cameras = take<std::vector<std::string>>(in),
                                      .pose_rate = take<double>(in),
                                      .batch_time = take<double>(in)}));
  }
  if (command == "describe") {
    return Json::of(client.describe());
  }
  return command == "ping" ? Json::of(client.ping()) : direct(client, command, in);
}

Json send_input(camrig::Client& client, std::istream& in) {
  camrig::Controls controls = client.controls({take<std::string>(in), take<std::string>(in)});
  const auto [yaw, pitch, zoom] = take<camrig::Vec3>(in);
  const auto [right, up, forward] = take<camrig::Vec3>(in);
  controls.look(yaw, pitch);
  controls.zoom(zoom);
  controls.move(right, up, forward);
  controls.send();
  return Json::of(controls.sequence());
}

Answer use_client(camrig::Client& client, const std::string& command, std::istream& in) {
  if (command == "poll") {
    const camrig::Events events = client.poll(take<double>(in));
    return Json::object({{"connected", Json::of(events.connected)},
                         {"frames", Json::of(events.frames)},
                         {"errors", Json::of(events.errors)},
                         {"state", Json::of(client.state())},
                         {"staleChanged", Json::of(events.stale_changed)},
                         {"stale", Json::of(client.stale())},
                         {"cause", Json::of(client.stale_cause())},
                         {"id", Json::of(client.id())},
                         {"role", Json::of(client.role())},
                         {"spectatorDelay", Json::of(client.spectator_delay())},
                         {"spectatorCameras", Json::of(client.spectator_cameras())},
                         {"tickRate", Json::of(client.tick_rate())}});
  }
  if (command == "sample") {
    return Json::of(client.sample(take<std::string>(in)));
  }
  if (command == "send_targets") {
    const auto updates = take<std::vector<camrig::TargetUpdate>>(in);
    client.send_targets(updates, take<std::optional<double>>(in));
    return kDone;
  }
  return command == "input" ? send_input(client, in) : request(client, command, in);
}

}  // namespace

void run_commands() {
  camrig::Sampler sampler(1);
  std::optional<camrig::Client> client;
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream in(line);
    const auto command = take<std::string>(in);
    Answer answer = use_sampler(sampler, command, in);
    if (command == "connect") {
      camrig::ClientOptions options;
      read_all(in, options.port, options.udp, options.room, options.frame, options.tick_rate,
               options.timeout, options.host, options.tls, options.tls_ca);
      client.emplace(options);
      answer = kDone;
    } else if (client && !answer) {
      answer = use_client(*client, command, in);
    }
    std::cout << (answer ? answer->text : "no such command") << '\n' << std::flush;
  }
}
