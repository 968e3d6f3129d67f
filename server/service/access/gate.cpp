#include "service/access/gate.h"

#include <algorithm>
#include <array>
#include <span>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "base/secrets.h"
#include "base/text.h"
#include "camrig/v1/camrig.pb.h"

namespace camrig {
namespace {

constexpr int kFailedHellos = 3;

Failure refusal_at(std::string_view field, ErrorCode code, std::string message) {
  return Failure(Error{.code = code, .message = std::move(message), .field = std::string(field)});
}

// In full for IPv6, with no "::".
std::string logged_address(const IpAddress& address) {
  constexpr std::array<std::uint8_t, 12> kMappedV4{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};
  if (std::ranges::equal(std::span(address).first<kMappedV4.size()>(), kMappedV4)) {
    return fmt::format("{}", fmt::join(std::span(address).last<4>(), "."));
  }
  std::string text;
  for (std::size_t at = 0; at < address.size(); at += 2) {
    text += fmt::format("{}{:x}", at == 0 ? "" : ":", (address[at] * 256) + address[at + 1]);
  }
  return text;
}

std::string credential_of(const Session& session) {
  return session.token ? "token " + quote(session.token->name) : "no token";
}

// Spectators come in thousands, and a server with no tokens has nobody to name.
void log_hello(const Session& session, const Result<>& outcome) {
  if (outcome) {
    const bool notable = session.token && session.role != Role::Spectator;
    spdlog::log(notable ? spdlog::level::info : spdlog::level::debug,
                "client {} at {} joins room {} as {}, with {}", session.id,
                logged_address(session.peer.address), quote(session.room->name()),
                name_of(session.role), credential_of(session));
  } else if (outcome.error().code == ErrorCode::Unauthenticated) {
    spdlog::warn("refused a hello from {}: {}", logged_address(session.peer.address),
                 outcome.error().message);
  } else if (outcome.error().code == ErrorCode::PermissionDenied) {
    spdlog::warn("refused a room to {} from {}", credential_of(session),
                 logged_address(session.peer.address));
  }
}

void dismiss(Session& session, const Error& error) {
  session.is_dismissed = true;
  session.link.close(error);
}

// These fields become names, which other clients and the logs would be shown.
Result<> check_no_stray_token(const v1::Hello& hello, const Tokens& tokens) {
  for (const auto& [field, text] :
       {std::pair{"room", &hello.room()}, std::pair{"frame", &hello.frame()},
        std::pair{"clock", &hello.clock()}}) {
    if (find_token(tokens, *text) != nullptr) {
      return invalid_field(field, "holds an access token, which belongs in token");
    }
  }
  return {};
}

// The answer is the same whether or not a room that the token does not cover exists.
Result<> check_may_join(const Session& session, const std::string& room, const RoomDirectory& rooms,
                        bool is_relay) {
  if (session.token && !session.token->covers(room)) {
    const auto& own = session.token->rooms;
    return refusal_at("room", ErrorCode::PermissionDenied,
                      fmt::format("this token is only for room{} {}", own.size() == 1 ? "" : "s",
                                  printable(fmt::format("'{}'", fmt::join(own, "', '")))));
  }
  if (session.role != Role::Spectator || rooms.is_open(room)) {
    return {};
  }
  const std::vector<std::string> names = rooms.open_rooms();
  std::vector<std::string_view> visible;
  for (const std::string& name : names) {
    if (may_see_room(session, name)) {
      visible.emplace_back(name);
    }
  }
  return refusal_at("room", ErrorCode::NotFound,
                    fmt::format("room {} is not open{}{}", quote(room),
                                is_relay ? " on this relay: no origin publishes it under the "
                                           "relay's --nats-prefix, or NATS is out of reach"
                                         : ", and a spectator cannot open one",
                                did_you_mean(room, visible)));
}

// Empty if the session may stay. `token` is what its secret now allows.
std::string_view reason_to_dismiss(const Session& session, const Token* token,
                                   const Access& access) {
  if (!session.token) {
    return access.role_of(nullptr) == session.role
               ? ""
               : "what a client with no token may do has changed";
  }
  if (token == nullptr) {
    return "this client's token has been withdrawn";
  }
  if (access.role_of(token) != session.role) {
    return "the role of this client's token has changed; connect again";
  }
  return token->rooms == session.token->rooms
             ? ""
             : "the rooms of this client's token have changed; connect again";
}

}  // namespace

void Gate::set_access(Access access, std::map<ClientId, Session>& sessions) {
  access_ = std::make_shared<Access>(std::move(access));
  std::map<std::string_view, const Token*> by_digest;
  if (access_->tokens) {
    for (const Token& token : *access_->tokens) {
      by_digest.emplace(token.digest, &token);
    }
  }
  std::map<std::string, std::size_t> closed;  // By the token's name.
  for (auto& [client, session] : sessions) {
    if (session.room == nullptr || session.is_dismissed) {
      continue;
    }
    const Token* token = session.token ? by_digest[session.token->digest] : nullptr;
    const std::string_view reason = reason_to_dismiss(session, token, *access_);
    if (!reason.empty()) {
      ++closed[credential_of(session)];
      dismiss(session,
              refusal_at("token", ErrorCode::Unauthenticated, std::string(reason)).value());
    } else if (token != nullptr) {
      session.token = {access_, token};
    }
  }
  for (const auto& [holder, count] : closed) {
    spdlog::info("closed {} connection{} with {}", count, count == 1 ? "" : "s", holder);
  }
}

// Null for a client that may be anonymous.
Result<const Token*> Gate::identify(const v1::Hello& hello) const {
  if (access_->tokens) {
    CAMRIG_TRY(check_no_stray_token(hello, *access_->tokens));
    if (const Token* token = find_token(*access_->tokens, hello.token())) {
      return token;
    }
    if (!hello.token().empty()) {
      return refusal_at("token", ErrorCode::Unauthenticated,
                        "this server does not know that token; it is mistyped or withdrawn");
    }
  }
  if (!access_->anonymous) {
    return refusal_at("token", ErrorCode::Unauthenticated,
                      "this server needs a token, and the hello had none");
  }
  return nullptr;
}

Result<> Gate::admit(const v1::Hello& hello, const RoomDirectory& rooms, Session& session) const {
  const Result<const Token*> token = identify(hello);
  session.token =
      token && *token != nullptr ? std::shared_ptr<const Token>(access_, *token) : nullptr;
  CAMRIG_TRY(token);
  session.role = access_->role_of(*token).value_or(Role::Spectator);
  const std::string room = room_named_in(hello);
  CAMRIG_TRY(check_name("room", room));
  return check_may_join(session, room, rooms, access_->is_relay);
}

void Gate::note_hello(Session& session, const Result<>& outcome) {
  log_hello(session, outcome);
  if (!outcome && ++session.failed_hellos == kFailedHellos) {
    Error error = over_limit("failed_hellos", "{} hellos have been refused", kFailedHellos).value();
    error.code = outcome.error().code;  // So that a client tries again only if that may help.
    dismiss(session, error);
  }
}

Error Gate::discreet(Error error) const {
  // A limit's refusal quotes nothing, and the limit's own name may be a long word.
  if (access_->tokens && error.limit.empty()) {
    error.message = hide_long_words(error.message);
    error.field = hide_long_words(error.field);
  }
  return error;
}

std::string room_named_in(const v1::Hello& hello) {
  return hello.room().empty() ? std::string(kMainRoom) : hello.room();
}

bool may_see_room(const Session& session, std::string_view room) {
  return !session.token || session.token->covers(room) ||
         (session.room != nullptr && session.room->name() == room);
}

}  // namespace camrig
