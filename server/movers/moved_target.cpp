#include "movers/moved_target.h"

#include <utility>

#include "base/limits.h"
#include "movers/catalogue.h"

namespace camrig {

ParamTable MovedTarget::table_of(const MoverType& type) {
  const Params defaults;
  ParamReader reader(defaults, nullptr);
  MovedTarget scratch(std::nullopt);
  scratch.mover_ = type.make();
  scratch.configure(reader);
  return reader.table();
}

Result<> MovedTarget::change(const MoverType& type, Tuning tuning) {
  ParamReader trial(tuning.values, nullptr);
  type.make()->configure(trial);
  CAMRIG_TRY(trial.verdict());

  const bool new_mover = &type != type_;
  if (new_mover) {
    type_ = &type;
    mover_ = type.make();
    restart_ = true;
    // The body is wherever the last mover left it, not where it was once placed.
    for (const char* name : {"position", "yaw"}) {
      if (!tuning.named.contains(name)) {
        tuning.values.erase(name);
      }
    }
  }
  params_ = std::move(tuning.values);
  ParamReader reader(params_, new_mover ? nullptr : &tuning.named);
  configure(reader);
  return {};
}

void MovedTarget::configure(ParamReader& params) {
  const std::optional<Vec3> position = params.optional_vector({
      .name = "position",
      .unit = Unit::Length,
      .range = kAnyPosition,
      .usual = {-50, 50},
      .help = "Teleports the target here. If not set, it starts where it is, or at the origin.",
  });
  const std::optional<Radians> yaw = params.optional_number({
      .name = "yaw",
      .unit = Unit::Yaw,
      .range = kAnyYaw,
      .usual = kHalfTurns,
      .help = "Turns the target to face this way at once.",
  });
  interest_ = params.number({
      .name = "interest",
      .fallback = InterestHistory::kUsual,
      .range = {0, limits::kWeight},
      .usual = {0, 10},
      .help = "How much a director wants it in view, against other targets. 0 is never.",
  });
  if (position && params.sets("position")) {
    body_.position = *position;
    unplaced_ = false;
    restart_ = teleported_ = true;
  }
  if (yaw && params.sets("yaw")) {
    body_.yaw = *yaw;
    restart_ = teleported_ = true;
  }
  mover_->configure(params);
  walker_.configure(params);
}

void MovedTarget::step(Seconds now, Seconds dt, std::optional<Radians> camera_yaw,
                       const Terrain& terrain) {
  const bool teleported = std::exchange(teleported_, false);
  const bool unplaced = std::exchange(unplaced_, false);
  const bool is_put = teleported || unplaced;
  const Body wanted = mover_->step(body_, {
                                              .controls = driver_.take(now),
                                              // A target is first seen where it was put.
                                              .dt = is_put ? 0 : dt,
                                              .restart = std::exchange(restart_, false),
                                              .unplaced = unplaced,
                                              .grounded = walker_.is_grounded(),
                                              .hindered = walker_.was_hindered(),
                                              .camera_yaw = camera_yaw,
                                          });
  body_ = {is_put ? walker_.place(wanted.position, terrain)
                  : walker_.walk(body_.position, wanted.position, dt, terrain),
           wanted.yaw};
  sample_ = {.time = now,
             .position = body_.position,
             .orientation = yaw_rotation(body_.yaw),
             .teleport = teleported};
}

void MovedTarget::keep(Archive& archive) {
  std::string mover(archive.is_loading() ? "" : type_->kind.name);
  Params params = archive.is_loading() ? Params() : params_;
  archive.keep(mover, params);
  if (archive.is_loading()) {
    *this = MovedTarget();
    const Result<const MoverType*> type = find_mover(mover);
    archive.require(type && are_canonical((*type)->kind, params) &&
                    change(**type, {params, params}));
  }
  if (archive.is_sound()) {
    archive.keep(*mover_, driver_, walker_, body_.position, body_.yaw, unplaced_, restart_,
                 teleported_);
  }
}

}  // namespace camrig
