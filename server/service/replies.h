#pragma once

#include <cstdint>
#include <optional>

#include "camrig/v1/camrig.pb.h"
#include "service/session.h"

// How a request is answered on its client's link. Not for headers.
namespace camrig {

using RequestId = std::optional<std::uint32_t>;

RequestId id_of(const v1::ClientMessage& message);

// Success is silent unless the message had an id, or has an answer of its own.
void answer(const Session& session, RequestId id, const Result<>& outcome,
            v1::ServerMessage reply = {});

}  // namespace camrig
