#pragma once

#include "base/result.h"

namespace camrig::v1 {
class Error;
}

namespace camrig::client {

// A server's error, with its message made safe to print.
Error read_error(const v1::Error& error);

}  // namespace camrig::client
