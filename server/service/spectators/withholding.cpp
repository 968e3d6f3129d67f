#include "service/spectators/withholding.h"

#include "base/text.h"

namespace camrig {

std::optional<Seconds> delay_set_for(const Camera& camera) {
  const auto set = camera.params().find("delay");
  const Value& delay = set != camera.params().end()
                           ? set->second
                           : find_spec(camera.type().kind.table, "delay")->fallback;
  const auto* seconds = delay.as<double>();
  return seconds != nullptr ? std::optional(*seconds) : std::nullopt;
}

Failure withheld_camera(std::string_view name, std::optional<Seconds> delay, Seconds least) {
  return fail(ErrorCode::PermissionDenied,
              "camera {} has {}, and spectators of this room may watch only cameras with a delay "
              "of at least {:g} s",
              quote(name), delay ? fmt::format("a delay of {:g} s", *delay) : "an automatic delay",
              least);
}

}  // namespace camrig
