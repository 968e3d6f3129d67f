#pragma once

#include "base/result.h"
#include "camrig/v1/camrig.pb.h"
#include "client/connection.h"

// Looking into a room, to explain a refusal or a silence.
namespace camrig {

// Without the catalogue.
Result<v1::Description> describe_room(client::Connection& connection);

// A NOT_FOUND error with the name of its room, and of the open room that may have been meant.
Failure not_found_in(const v1::Description& room, const Error& error);

}  // namespace camrig
