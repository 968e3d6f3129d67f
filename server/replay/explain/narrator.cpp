#include "replay/explain/narrator.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "replay/explain/direction_words.h"
#include "wire/values.h"
#include "world/obstacles.h"

namespace camrig {
namespace {

constexpr std::size_t kRememberedChanges = 1024;

std::string words_for_set(const v1::SetCamera& set) {
  std::string named = set.rig().empty() ? "" : fmt::format(" rig={}", set.rig());
  for (const auto& [name, value] : read_params(set.params()).value_or(Params())) {
    named += fmt::format(" {}={}", name, value.is_null() ? "default" : to_text(value));
  }
  return fmt::format("set {}{}{}", quote(set.name()), printable(named),
                     set.cut() ? " with a cut" : "");
}

std::string words_for_cue(const v1::SetPlayhead& set) {
  std::string words = "set the playhead of " + quote(set.camera());
  if (set.has_back()) {
    words += fmt::format(" back={:g}", set.back());
  } else if (set.has_time()) {
    words += fmt::format(" time={:.3f}", set.time());
  } else if (set.has_source_time()) {
    words += fmt::format(" source_time={:.3f}", set.source_time());
  } else if (set.live()) {
    words += " to live";
  }
  words += set.has_speed() ? fmt::format(" speed={:g}", set.speed()) : "";
  return words + (set.has_duration() ? fmt::format(" duration={:g}", set.duration()) : "");
}

// A reshoot writes its own settings into each command that sets a camera.
std::string sender_of(const v1::LogCommand& command, bool is_reshot) {
  if (is_reshot && command.has_set_camera()) {
    return command.client() == 0
               ? "the reshoot"
               : fmt::format("the reshoot, in place of client {},", command.client());
  }
  return command.client() == 0 ? "the scene" : fmt::format("client {}", command.client());
}

std::string subject_words(const Account& account) {
  return account.subject && !account.subject->name.empty() ? quote(account.subject->name)
                                                           : "its subject";
}

// Empty if it is too slight to mention.
std::string swerve_words(const Swerve& swerve) {
  std::vector<std::string> changes;
  if (swerve.speed >= 0.05) {
    changes.push_back(fmt::format("velocity by {:.2f} m/s", swerve.speed));
  }
  if (swerve.turn_rate >= to_radians(5)) {
    changes.push_back(fmt::format("turning by {:.0f} deg/s", to_degrees(swerve.turn_rate)));
  }
  return changes.empty() ? "" : fmt::format("changed its {}", fmt::join(changes, " and its "));
}

std::string feed_words(const Account& account) {
  const std::string swerve = account.subject ? swerve_words(account.subject->swerve) : "";
  return fmt::format("{} {} in one tick", subject_words(account),
                     swerve.empty() ? "changed how it moves" : swerve);
}

std::string rig_words(const Account& account) {
  const std::string rig = fmt::format("the {} rig", account.rig);
  if (account.controls.move != Vec3(0)) {
    return rig + " is answering the user's move input";
  }
  const Swerve sharpest = account.subject ? account.subject->sharpest : Swerve();
  const std::string swerve = swerve_words(sharpest);
  constexpr Seconds kNoTime = 0.005;
  if (!swerve.empty() && sharpest.ago < kNoTime) {
    // Whatever the rig passed on at once is the feed's share. This is what is left.
    return fmt::format("{} is rounding a corner in the path of {}, which has just {}", rig,
                       subject_words(account), swerve);
  }
  return swerve.empty() ? rig + " moved it so"
                        : fmt::format("{} is following {}, which {} {:.2f} s before", rig,
                                      subject_words(account), swerve, sharpest.ago);
}

std::string input_words(const Controls& controls, const v1::Pose& pose) {
  const std::string input = fmt::format("the input of client {}", pose.driver());
  if (is_idle(controls)) {
    return input + " stopped, or none came in this tick";
  }
  std::vector<std::string> acts;
  const Degrees turn = to_degrees(glm::length(Vec3(controls.yaw, controls.pitch, controls.roll)));
  if (turn != 0) {
    acts.push_back(fmt::format("turned it by {:.2f} deg", turn));
  }
  if (controls.zoom != 0) {
    acts.push_back(fmt::format("zoomed by {:.2f}", controls.zoom));
  }
  if (controls.pan != Vec2(0) || controls.move != Vec3(0)) {
    acts.emplace_back("moved it");
  }
  return fmt::format("{} {} in one tick", input, fmt::join(acts, " and "));
}

}  // namespace

void Narrator::observe(const v1::LogTick& tick) {
  for (const v1::LogCommand& command : tick.commands()) {
    const auto add = [&](const std::string& camera, const std::string& did) {
      changes_.push_back({now(), camera, command.has_set_playhead(),
                          fmt::format("{} {}", sender_of(command, tick.retraced()), did)});
    };
    if (command.has_set_camera()) {
      add(command.set_camera().name(), words_for_set(command.set_camera()));
    } else if (command.has_set_playhead()) {
      add(command.set_playhead().camera(), words_for_cue(command.set_playhead()));
    } else if (command.has_remove_camera()) {
      add(command.remove_camera().name(), "removed " + quote(command.remove_camera().name()));
    } else if (command.has_set_level()) {
      add("", "changed the level");
    }
  }
  while (changes_.size() > kRememberedChanges) {
    changes_.pop_front();
  }
}

std::string Narrator::why_jerk(Contributor cause, const Account& account,
                               const v1::Pose& pose) const {
  return cause_of_jerk(cause, account, pose) + (pose.replay() ? "; " : "") + replay_words(pose);
}

std::string Narrator::cause_of_jerk(Contributor cause, const Account& account,
                                    const v1::Pose& pose) const {
  const Stance part = account.part_of(cause);
  const Metres moved = glm::length(part.position);
  switch (cause) {
    case Contributor::Playhead:
      return why_playhead(account, pose);
    case Contributor::Feed:
      return feed_words(account) + state_of_feed(account, pose.time());
    case Contributor::Rig:
      return rig_words(account) + state_of_feed(account, pose.time());
    case Contributor::Input:
      return input_words(account.controls, pose);
    case Contributor::Avoid:
      return fmt::format(
          "avoidance has it {:.2f} m from where the rig wants it: {}", moved,
          in_the_way(account, account.stances[Contributor::Input].position, pose.time()));
    case Contributor::Lens:
      return fmt::format("the lens is zooming to hold the size of {}, and is at {:.1f} deg",
                         subject_words(account), pose.fov());
    case Contributor::Aim:
      return fmt::format("the aim stage is framing {}, {:.2f} deg from the rig's own aim",
                         subject_words(account), to_degrees(angle_of(part.orientation)));
    case Contributor::Shake:
      return shaken_by(pose.time());
    case Contributor::Transition:
      return last_change(account, pose, "a change of its settings or of the scenery is easing in");
    case Contributor::LastCheck:
      return fmt::format(
          "the last check has it {:.2f} m out of its way: {}", moved,
          in_the_way(account, account.stances[Contributor::Transition].position, pose.time()));
    case Contributor::Hold:
      return pose.status() == v1::Pose::TARGET_LOST
                 ? "it stopped dead, since its target is gone"
                 : "it stopped dead: " + last_change(account, pose, "it is not enabled");
    case Contributor::Unexplained:
      break;
  }
  return "run again, the camera does not do what the log shows";
}

std::string Narrator::why_cut(CutCause cause, const Account& account, const v1::Pose& pose) const {
  const Vec3& wanted = account.stances[Contributor::Input].position;
  switch (cause) {
    case CutCause::Start:
      return "it is the camera's first pose";
    case CutCause::Stall:
      return "the server stalled, and skipped ticks";
    case CutCause::Gap:
      return "it cut during a gap in the log, so the reason is lost";
    case CutCause::Director:
      return pose.direction().reason() == v1::Direction::TAKE
                 ? last_change(account, pose, "an operator took it")
                 : direction_words(pose.direction(), account.verdict);
    case CutCause::Return:
      return subject_words(account) + " is back";
    case CutCause::Teleport:
      return subject_words(account) + " teleported" + state_of_feed(account, pose.time());
    case CutCause::Playhead:
      return why_playhead(account, pose);
    case CutCause::Rig:
      return fmt::format("the {} rig cut", account.rig);
    case CutCause::Avoid:
    case CutCause::LastCheck:
      return "it could not travel to where it should be: " +
             in_the_way(account, wanted, pose.time());
    case CutCause::Change:
      return last_change(account, pose, "its settings changed");
    case CutCause::Unexplained:
      break;
  }
  return "run again, the camera does not cut here";
}

std::string Narrator::replay_words(const v1::Pose& pose) {
  if (!pose.replay()) {
    return "";
  }
  return fmt::format("it is in an instant replay of {:.2f} s, {}", pose.time(),
                     pose.rate() == 0 ? "frozen" : fmt::format("at speed {:.3g}", pose.rate()));
}

std::string Narrator::why_playhead(const Account& account, const v1::Pose& pose) const {
  if (const Change* cue = find_change(account, pose, true, 0)) {
    return cue->words;
  }
  if (account.left_replay) {
    return "its instant replay is over, and it is live again";
  }
  return pose.replay()
             ? "its playhead is at an end of the room's history"
             : fmt::format("it is taking up a new delay or foresight, and is {:.2f} s behind: {}",
                           now() - pose.time(),
                           last_change(account, pose, "its delay follows its feed"));
}

const Narrator::Change* Narrator::find_change(const Account& account, const v1::Pose& pose,
                                              bool cues, Seconds within) const {
  for (const Change& change : std::views::reverse(changes_)) {
    if (now() - change.time > within) {
      break;
    }
    if (change.cues == cues && (change.camera.empty() || change.camera == pose.camera() ||
                                change.camera == account.filmed_by)) {
      return &change;
    }
  }
  return nullptr;
}

std::string Narrator::last_change(const Account& account, const v1::Pose& pose,
                                  std::string_view otherwise) const {
  // An older one has seldom any effect left.
  constexpr Seconds kLongestEffect = 3;
  const Change* change = find_change(account, pose, false, kLongestEffect);
  if (change == nullptr) {
    return std::string(otherwise);
  }
  const Seconds ago = now() - change->time;
  return ago == 0 ? change->words : fmt::format("{}, {:.2f} s before", change->words, ago);
}

// Empty if all is well. Otherwise it carries on a sentence.
std::string Narrator::state_of_feed(const Account& account, Seconds time) const {
  constexpr Metres kSlightestEasing = 0.005;
  constexpr Seconds kNear = 0.3;
  if (!account.subject) {
    return "";
  }
  const SubjectAccount& subject = *account.subject;
  if (subject.evidence == Evidence::Coasting) {
    return "; the camera is past the newest sample, and guessing";
  }
  if (subject.evidence == Evidence::Stale) {
    return "; its feed has fallen silent";
  }
  if (subject.easing >= kSlightestEasing) {
    return fmt::format(
        "; late samples show that it was guessed wrong, and {:.2f} m is still to be "
        "made up",
        subject.easing);
  }
  const Fault* fault = feeds_->between(subject.name, time - kNear, time + kNear);
  return fault == nullptr ? "" : fmt::format("; at {:.2f} s, {}", fault->time, fault->words);
}

std::string Narrator::in_the_way(const Account& account, const Vec3& wanted, Seconds time) const {
  constexpr Metres kClose = 1;
  const Tracks& tracks = room_->targets().tracks();
  const Scenery& scenery = room_->scenery();
  const std::string subject = account.subject ? account.subject->name : "";
  const Vec3& camera = account.stances[Contributor::LastCheck].position;
  const Vec3 pivot = account.subject ? account.subject->pivot : camera;
  const Solids solids = scenery.at(tracks, time, subject);
  const bool blocked = solids.blocked(pivot, wanted);

  for (const auto& [name, history] : scenery.obstacles().all()) {
    const std::optional<ObstacleHistory::Seen> seen = history.at(tracks, time);
    if (!seen || (!subject.empty() && seen->target == subject)) {
      continue;
    }
    if (blocked ? seen->solid.blocks(pivot, wanted)
                : seen->solid.sweep(wanted, pivot, kClose).has_value() ||
                      seen->solid.contact_at(camera).distance < kClose) {
      return fmt::format("obstacle {} is {}", quote(name), blocked ? "in the way" : "close");
    }
  }
  if (blocked) {
    return "the level is in the way";
  }
  return solids.nearest(camera, kClose) || solids.nearest(wanted, kClose)
             ? "the level is close"
             : "the way is clear now, so it is easing back, or sees a wall coming";
}

std::string Narrator::shaken_by(Seconds time) const {
  for (const Event& event :
       std::views::reverse(room_->events().between(time - kImpulseSeconds, time))) {
    if (event.impulse != 0) {
      return fmt::format("event {} at {:.2f} s jolted it, with impulse {:g}", quote(event.kind),
                         event.time, event.impulse);
    }
  }
  return "it is the handheld wobble of shake.amplitude";
}

}  // namespace camrig
