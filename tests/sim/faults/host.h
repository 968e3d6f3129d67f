#pragma once

#include <deque>
#include <list>
#include <map>
#include <memory>

#include "replay/recorder.h"
#include "sim/faults/disk.h"
#include "sim/faults/server_end.h"

namespace camrig::faults {

// The machine that the real service and recorder run on. It stalls, and kills and restarts them.
class Host final : private DatagramSender {
 public:
  Host(Run& run, const Story& story, Tally& tally);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host() override;

  void step();
  // Stops the server, and verifies every log that it and those before it wrote.
  void finish();

  // Null while the server is down.
  std::shared_ptr<Wire> accept(const Route& route, Encoding encoding, std::optional<Role> role);
  std::shared_ptr<Mailbox> open_mailbox(const Route& route);
  void post(const Mailbox& from, std::string datagram);

 private:
  struct Process;

  void boot();
  void run_process(Process& process);
  void halt(bool is_killed);
  void send(const UdpPath& path, std::string_view datagram) override;
  void witness(const Command& command);
  void witness_tick(const Room& room);

  Run* run_;
  const Story* story_;
  Tally* tally_;
  Disk disk_;
  Spell stall_{8, 1.5};
  Packets inbox_;
  std::vector<std::weak_ptr<Mailbox>> mailboxes_;  // By port.

  std::unique_ptr<Process> process_;
  Seconds boot_at_ = 0;
  Seconds last_stall_ = -kUnlimited;
  Seconds safe_until_ = 0;               // All that was done before this must be on disk.
  std::map<std::string, Seconds> kept_;  // Cameras that nobody removes, and when each was made.
};

}  // namespace camrig::faults
