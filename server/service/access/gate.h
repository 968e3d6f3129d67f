#pragma once

#include <map>
#include <memory>

#include "base/result.h"
#include "service/access/tokens.h"
#include "service/rooms.h"
#include "service/session.h"

namespace camrig::v1 {
class Hello;
}

namespace camrig {

// Decides who a client is and which room it may join, and turns it out when that stops being so.
class Gate {
 public:
  [[nodiscard]] const Access& access() const { return *access_; }

  // Closes the sessions whose token, role or rooms are no longer what they joined with.
  void set_access(Access access, std::map<ClientId, Session>& sessions);

  // Gives the session its role and token, unless the hello is refused.
  Result<> admit(const v1::Hello& hello, const RoomDirectory& rooms, Session& session) const;

  // Follows the answer to a hello, and logs it. It closes a connection that has had too many
  // refused.
  static void note_hello(Session& session, const Result<>& outcome);

  // The error, made fit for a client whose token may be anywhere in what it sent.
  [[nodiscard]] Error discreet(Error error) const;

 private:
  [[nodiscard]] Result<const Token*> identify(const v1::Hello& hello) const;

  // Sessions point into it, so that each need not copy its token's rooms.
  std::shared_ptr<const Access> access_ = std::make_shared<Access>();
};

std::string room_named_in(const v1::Hello& hello);

// Whether the client may be told that this room exists.
bool may_see_room(const Session& session, std::string_view room);

}  // namespace camrig
