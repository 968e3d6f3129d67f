#include "server_process.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include <unistd.h>

namespace camrig::bench {
namespace {

constexpr const char* kOperatorToken = "only-for-a-benchmark-on-loopback";

Result<std::uint16_t> port_in_log(int log) {
  constexpr std::string_view kListening = "listening on 127.0.0.1:";
  std::array<char, 4096> buffer{};
  std::string text;
  for (const Seconds deadline = now() + kPatience; now() < deadline;) {
    sleep_until(now() + 0.02);
    text.assign(buffer.data(), std::max<ssize_t>(pread(log, buffer.data(), buffer.size(), 0), 0));
    if (const auto at = text.find(kListening); at != std::string::npos) {
      return static_cast<std::uint16_t>(std::stoi(text.substr(at + kListening.size())));
    }
  }
  return fail(ErrorCode::Unavailable, "the server did not start; it said: {}", text);
}

}  // namespace

Result<ServerProcess> ServerProcess::start(std::vector<std::string> command, Cores cores) {
  // A file, as a pipe would fill up and stop the server.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> log(std::tmpfile(), std::fclose);
  if (!log) {
    return fail(ErrorCode::Unavailable, "cannot make a temporary file");
  }
  CAMRIG_TRY(pin_to(cores));
  auto child = std::make_unique<Child>([&] {
    std::vector<char*> words(command.size() + 1);
    std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
    dup2(fileno(log.get()), STDERR_FILENO);
    execvp(command.front().c_str(), words.data());
    std::perror(command.front().c_str());
  });
  CAMRIG_TRY(pin_to(cores == Cores::Both ? cores : Cores::Load));
  const auto port = port_in_log(fileno(log.get()));
  CAMRIG_TRY(port);
  const auto heap = child->memory_bytes("RssAnon");
  CAMRIG_TRY(heap);
  return ServerProcess{.child = std::move(child), .port = *port, .first_heap = *heap};
}

Result<ServerProcess> ServerProcess::camrig(const std::string& program, Cores cores,
                                            const std::vector<std::string>& options) {
  const std::string tokens = fmt::format("CAMRIG_TOKEN_LIST=bench:operator:{}", kOperatorToken);
  std::vector<std::string> command{"env",   tokens,     program,
                                   "serve", "--port=0", "--anonymous=spectator"};
  command.insert(command.end(), options.begin(), options.end());
  return start(std::move(command), cores);
}

Result<Peer> ServerProcess::join_as_operator(Transport transport, v1::Hello hello) const {
  hello.set_token(kOperatorToken);
  return Peer::join(transport, port, hello);
}

Result<double> ServerProcess::heap_growth() const {
  const auto heap = child->memory_bytes("RssAnon");
  CAMRIG_TRY(heap);
  return *heap - first_heap;
}

}  // namespace camrig::bench
