#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "camrig/v1/camrig.pb.h"
#include "client/connection.h"

// Looking into a room, to explain a refusal or a silence.
namespace camrig {

// Without the catalogue.
Result<v1::Description> describe_room(client::Connection& connection);

// Fails if the server made this client a spectator, which may not do `deed`. That takes `whose`
// token, such as "an operator's", or else a server that is no relay.
Result<> refuse_spectator(client::Connection& connection, std::string_view deed,
                          std::string_view whose);

// What a spectator is not shown of a room. Empty for a client that sees all of it.
std::string what_is_held_back(const client::Connection& connection);

// A NOT_FOUND error with the name of its room, and of the open room that may have been meant.
Failure not_found_in(const v1::Description& room, const Error& error);

// Any refusal, with that help if it is NOT_FOUND.
Failure placed_refusal(client::Connection& connection, const Error& refusal);

}  // namespace camrig
