#include "base/version.h"

namespace camrig {

std::string_view version() {
  return CAMRIG_VERSION;
}

}  // namespace camrig
