#include "camera/casting.h"

#include <set>

#include <fmt/format.h>

#include "base/text.h"

namespace camrig {
namespace {

Listed read_listed(ParamReader& item) {
  return {
      .name = item.target({.name = "target", .help = "A member's name.", .required = true}),
      .weight = item.number({
          .name = "weight",
          .fallback = 1,
          .range = {0, limits::kWeight},
          .usual = {0, 5},
          .help = "Its pull on the group's centre, or on a director. At 0 it is left out.",
      }),
      .radius = item.optional_number({
          .name = "radius",
          .unit = Unit::Length,
          .range = {0, kFar},
          .usual = {0, 5},
          .help = "For the group rig: the sphere round it that is kept in frame. If not set, that "
                  "rig's radius.",
      }),
  };
}

std::vector<Listed> read_targets(ParamReader& params, const RigType& type) {
  std::vector<Listed> listed = params.list(
      {.name = "targets",
       .help = type.directs ? "In place of target: the only targets to show."
                            : "In place of target: a group, whose weighted centre is the subject.",
       .excludes = "target"},
      read_listed);
  std::set<std::string_view> names;
  for (const Listed& member : listed) {
    if (!names.insert(member.name).second) {
      params.require(false, "targets", fmt::format("lists {} twice", quote(member.name)));
    }
  }
  return listed;
}

Vec3 read_pivot(ParamReader& params, bool is_offset) {
  return params.vector({
      .name = "pivot",
      .unit = Unit::Length,
      .fallback = Vec3(0),
      .range = is_offset ? kAnyOffset : kAnyPosition,
      .usual = {-3, 3},
      .help = is_offset ? "From the target's origin to the point of interest. It turns with the "
                          "target's heading."
                        : "From the target's origin to the point of interest. With no target, from "
                          "the world's origin.",
  });
}

}  // namespace

Casting read_casting(ParamReader& params, const RigType& type) {
  Casting casting;
  casting.target = params.target({
      .name = "target",
      .help = type.films_everyone || type.directs
                  ? "The subject. With neither this nor targets, it is every "
                    "target in the room."
                  : "The subject.",
      .required = type.needs_target,
      .excludes = "targets",
  });
  casting.listed = read_targets(params, type);
  const bool is_named = !casting.target.empty() || !casting.listed.empty();
  params.require(is_named || !type.needs_target, "targets", "must list at least one target");
  casting.everyone = type.films_everyone && !is_named;
  if (type.directs) {
    return casting;  // It only needs their names, and frames them by its own rules.
  }
  casting.pivot = read_pivot(params, type.needs_target || type.films_everyone);
  casting.fade = params.number({
      .name = "members.fade",
      .unit = Unit::Time,
      .fallback = Casting().fade,
      .range = {0.05, 60},
      .usual = {0.3, 4},
      .help = "How long a member of a group takes to fade in or out.",
  });
  casting.timeout =
      params
          .optional_number({
              .name = "members.timeout",
              .unit = Unit::Time,
              .fallback = Casting().timeout,
              .range = {Track::kCoastSeconds, 3600},
              .usual = {0.5, 10},
              .help = "A member that is silent for this long, while others are heard, fades out.",
              .choices = {"never"},
          })
          .value_or(kUnlimited);
  return casting;
}

}  // namespace camrig
