#include <algorithm>
#include <cmath>
#include <utility>

#include "camera/parts/aim.h"
#include "camera/parts/key_path.h"
#include "camera/playhead.h"
#include "camera/rigs/rigs.h"

namespace camrig {
namespace {

enum class KeysEnd : std::uint8_t { Stop, Loop, Return };

// Plays a move that was laid down beforehand. Where it is depends on the playhead alone, so a
// replay shows the move again.
class Keyframes final : public Cloneable<Rig, Keyframes> {
 public:
  void configure(ParamReader& params) override {
    std::vector<Key> keys = read_keys(params);
    const auto end = params.choice<KeysEnd>({
        .name = "end",
        .help = "At the last key: stops, goes on to the first, or goes back the way it came.",
        .choices = {"stop", "loop", "return"},
    });
    const std::optional<Seconds> closing = params.optional_number({
        .name = "loop_time",
        .unit = Unit::Time,
        .range = {0.001, limits::kClockSeconds},
        .usual = {0.5, 10},
        .help = "How long a loop takes from its last key to its first, if they differ. If not set, "
                "the mean time between keys.",
    });
    read_cue(params);
    if (keys.empty()) {
      return;
    }

    follows_subject_ = std::ranges::count(keys, Regard::Subject, &Key::regard) > 0;
    auto path = std::make_shared<const KeyPath>(std::move(keys), end == KeysEnd::Loop, closing);
    const bool edited = params.sets("keys") || params.sets("end") || params.sets("loop_time");
    if (edited && fired_at_ && (end != KeysEnd::Stop || end_ != KeysEnd::Stop)) {
      keep_place(*fired_at_, end == KeysEnd::Return ? std::optional(path->end()) : std::nullopt);
    }
    path_ = std::move(path);
    end_ = end;
  }

  Shot step(const Moment& moment) override {
    elapsed_ = read_clock(moment);
    const KeyPath::Place place = path_->at(key_time().time);
    const bool new_leg = std::exchange(leg_, place.leg) != place.leg || moment.restart;

    View view = view_of(place.from, place, moment);
    if (place.to != place.from) {
      view = hand_over(view, view_of(place.to, place, moment), place.handover, new_leg);
    }
    // A gaze that has been resting starts on its mark.
    for (const Regard regard : {Regard::Point, Regard::Subject}) {
      gaze_of(regard).resting = regard != place.from && regard != place.to;
    }

    const Quat orientation = glm::normalize(view.orientation * yaw_pitch_roll(0, 0, place.roll));
    return {.position = place.position,
            .orientation = orientation,
            .focus_distance = view.distance,
            .fov_degrees = place.fov,
            .mount = follows_subject_ ? kUnrotated : orientation,
            .cut = jumped_};
  }

  void keep(Archive& archive) override {
    archive.keep(cued_, fired_at_, fired_off_pace_, source_clock_, elapsed_, leg_, at_point_,
                 at_subject_, pan_);
  }

 private:
  struct View {
    Quat orientation = kUnrotated;
    Metres distance = 0;
  };

  struct Gaze {
    Quat orientation = kUnrotated;
    bool resting = true;

    void keep(Archive& archive) { archive.keep(orientation, resting); }
  };

  struct KeyTime {
    Seconds time = 0;
    bool returning = false;
  };

  void read_cue(ParamReader& params) {
    fire_ = params.flag({
        .name = "fire",
        .fallback = true,
        .help = "Each time that this is set to true, the move starts afresh. While it is false, "
                "the camera waits at the first key.",
        .excludes = "start",
    });
    start_ = params.optional_number({
        .name = "start",
        .unit = Unit::Time,
        .range = {-limits::kClockSeconds, limits::kClockSeconds},
        .usual = {-10, 10},
        .help = "In place of fire: when the move starts, on the source clock, or in room time if "
                "there is none. In a bake that is the table's clock.",
        .excludes = "fire",
    });
    if (params.sets("fire") || params.sets("start")) {
      fired_at_.reset();
      cued_ = true;
    }
  }

  // The time since the move started.
  Seconds read_clock(const Moment& moment) {
    const bool cued = std::exchange(cued_, false);
    jumped_ = false;
    if (start_) {
      // The source clock's own corrections are slewed, and its leaps are cuts, as for a playhead.
      const std::optional<Seconds>& source_time = moment.subject.target.source_time;
      const Seconds lead =
          source_time ? *source_time - moment.time : moment.room.shared_clock_lead.value_or(0);
      const bool afresh = cued || moment.restart;
      const Playhead::Step clock = source_clock_.advance(moment.time, moment.dt, -lead, afresh);
      const Seconds elapsed = clock.time - *start_;
      jumped_ = clock.jumped && !afresh && held(elapsed) != held(elapsed_);
      return elapsed;
    }
    if (fire_ && !fired_at_) {
      // A delayed playhead starts before the room does.
      fired_at_ = std::max(moment.time, 0.0);
      fired_off_pace_ = moment.off_pace;
    } else if (fired_at_ && fired_off_pace_) {
      fired_at_ = moment.time - (elapsed_ + moment.own_dt());
    }
    return fired_at_ ? moment.time - *fired_at_ : 0;
  }

  // `elapsed`, without the time spent waiting at either end.
  [[nodiscard]] Seconds held(Seconds elapsed) const {
    return std::clamp(elapsed, path_->start(), end_ == KeysEnd::Stop ? path_->end() : kUnlimited);
  }

  [[nodiscard]] KeyTime key_time() const {
    if (elapsed_ <= path_->end() || end_ == KeysEnd::Stop) {
      return {std::min(elapsed_, path_->end())};
    }
    const Seconds length = path_->end() - path_->start();
    const Seconds lap = end_ == KeysEnd::Return ? 2 * length : length;
    const Seconds into = std::fmod(elapsed_ - path_->start(), lap);
    return {path_->start() + std::min(into, (2 * length) - into), into > length};
  }

  // Forgets the laps so far, or a lap of another length would put the camera somewhere else.
  void keep_place(Seconds& fired_at, std::optional<Seconds> turns_at) {
    const KeyTime now = key_time();
    const Seconds elapsed =
        now.returning && turns_at ? std::max((2 * *turns_at) - now.time, *turns_at) : now.time;
    fired_at += std::exchange(elapsed_, elapsed) - elapsed;
  }

  Gaze& gaze_of(Regard regard) { return regard == Regard::Point ? at_point_ : at_subject_; }

  View view_of(Regard regard, const KeyPath::Place& place, const Moment& moment) {
    const Vec3 to_subject = moment.subject.pivot - place.position;
    if (regard == Regard::Rotation) {
      return {yaw_pitch_roll(place.yaw, place.pitch),
              moment.subject.has_target ? glm::length(to_subject) : 0};
    }
    const Vec3 offset = regard == Regard::Point ? place.look_at - place.position : to_subject;
    Gaze& gaze = gaze_of(regard);
    Moment own = moment;
    own.restart = moment.restart || gaze.resting || jumped_;
    gaze.orientation = aim(gaze.orientation, offset, kUp, own);
    return {gaze.orientation, glm::length(offset)};
  }

  // The pan is kept apart from the rest, so that the view stays level and goes one way round.
  View hand_over(const View& from, const View& to, double share, bool new_leg) {
    pan_ = nearest_turn(twist_of(to.orientation) - twist_of(from.orientation), new_leg ? 0 : pan_);
    const Vec3 rest =
        to_rotation_vector(glm::conjugate(yaw_rotation(pan_) * from.orientation) * to.orientation);
    return {yaw_rotation(pan_ * share) * from.orientation * from_rotation_vector(rest * share),
            std::lerp(from.distance, to.distance, share)};
  }

  std::shared_ptr<const KeyPath> path_;
  KeysEnd end_ = KeysEnd::Stop;
  bool follows_subject_ = false;
  bool fire_ = true;
  std::optional<Seconds> start_;

  bool cued_ = true;  // `fire` or `start` has been set since the last step.
  bool jumped_ = false;
  std::optional<Seconds> fired_at_;  // In room time.
  bool fired_off_pace_ = false;      // The move is not part of the action, and keeps its own time.
  Playhead source_clock_;
  Seconds elapsed_ = 0;
  std::size_t leg_ = 0;
  Gaze at_point_;
  Gaze at_subject_;
  Radians pan_ = 0;
};

}  // namespace

RigType keyframes_rig() {
  return {
      .kind = {.name = "keyframes",
               .summary = "Plays timed keys of position, rotation or look-at, and field of view."},
      .make = make_rig<Keyframes>,
      .needs_target = false,
      .placed = true,
  };
}

}  // namespace camrig
