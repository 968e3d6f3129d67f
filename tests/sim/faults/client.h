#pragma once

#include <deque>
#include <memory>
#include <set>

#include "sim/faults/audience.h"
#include "sim/faults/host.h"
#include "sim/faults/menu.h"

namespace camrig::faults {

// Watches "tv", makes requests that it may and may not make, and comes back when it is cut off. A
// feeder also feeds the hero. An impostor has a wrong token, and tries all the same.
class Client {
 public:
  Client(Run& run, const Story& story, Tally& tally, Host& host, std::optional<Role> role);

  void step();
  void check_settled() const;

 private:
  struct Asked {
    std::uint32_t id = 0;
    Right right = Right::Depends;
    Seconds at = 0;
    std::string body;
  };

  // All that ends with a connection.
  struct Call {
    std::shared_ptr<Wire> wire;
    MessageSplitter splitter;
    std::deque<Asked> asked;
    std::set<std::uint32_t> asked_by_udp;
    std::optional<v1::Welcome> welcome;
    std::uint64_t datagrams = 0;
    std::string nonce;
    Seconds attach_at = 0;
    bool has_tidied = false;
  };

  void dial();
  void read(Call& call);
  void read_datagrams(Call& call);
  void hear(Call& call, std::string_view bytes);
  void check_reply(Call& call, const v1::ServerMessage& reply);

  void act(Call& call);
  void subscribe(Call& call);
  void feed(Call& call);
  void ask(Call& call, const Request& request);
  void send(Call& call, const v1::ClientMessage& message) const;
  void send_datagram(Call& call, const v1::ClientMessage& message);

  Run* run_;
  const Story* story_;
  Tally* tally_;
  Host* host_;
  std::optional<Role> role_;
  Encoding encoding_;
  bool uses_udp_;
  Route route_;
  Audience audience_;
  std::shared_ptr<Mailbox> mailbox_;
  Spell stall_{10, 8};

  std::optional<Call> call_;
  Seconds dial_at_ = 0;
  Seconds feed_at_ = 0;
  std::uint32_t last_id_ = 0;
};

}  // namespace camrig::faults
