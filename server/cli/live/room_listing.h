#pragma once

#include <string>

#include "base/result.h"

namespace camrig::v1 {
class Description;
}

namespace camrig {

// A room, its cameras, targets and scenery, as aligned text for people.
Result<std::string> to_listing(const v1::Description& room);

}  // namespace camrig
