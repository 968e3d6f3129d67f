#include "replay/verify.h"

#include <algorithm>
#include <istream>

#include "base/text.h"
#include "base/version.h"
#include "replay/log_player.h"

namespace camrig {
namespace {

std::string other_build_note(const LogOrigin& origin) {
  return fmt::format("The log is from another build (camrig {}, {}) than this one ({}, {})",
                     printable(origin.release), printable(origin.build), version(), build_digest());
}

std::string progress_note(const Verified& verified) {
  return verified.ticks == 0 ? "" : fmt::format("; it verifies up to tick {}", verified.last_tick);
}

void count_tick(const LogPlayer& player, Verified& verified) {
  for (const v1::LogGap& gap : player.gaps()) {
    ++verified.gaps;
    verified.missing_ticks += gap.ticks();
  }
  if (!player.is_exact()) {
    ++verified.unchecked_ticks;
    return;
  }
  ++verified.ticks;
  verified.last_tick = player.room().tick();
  verified.commands += player.commands().size();
  verified.poses += std::ranges::count_if(
      player.cameras().all(), [](const auto& camera) { return camera->pose().has_value(); });
  verified.has_poses = verified.has_poses && player.has_recorded_poses();
}

}  // namespace

Result<Verified> verify_log(std::unique_ptr<std::istream> log,
                            const std::function<void(Tick)>& reached) {
  const auto opened = LogPlayer::open(std::move(log), RerunScope::Cameras);
  CAMRIG_TRY(opened);
  LogPlayer& player = **opened;
  Verified verified{.origin = player.origin()};
  const bool is_own = verified.origin.is_this_build();

  // Another build's log is read to its end whatever it does, to tell whether it is damaged too.
  for (bool more = true; more && !(is_own && player.divergence());) {
    const Result<bool> ran = player.advance();
    if (!ran) {
      return fail(ran.error().code, "{}{}", ran.error().message, progress_note(verified));
    }
    more = *ran;
    if (more) {
      count_tick(player, verified);
    }
    if (reached) {
      reached(player.room().tick());
    }
  }
  verified.cut_short = player.cut_short();

  if (const std::optional<Divergence>& divergence = player.divergence()) {
    return fail(
        ErrorCode::FailedPrecondition, "tick {} differs: {}\n{}", divergence->tick, divergence->how,
        is_own ? "This build wrote the log, so that is a true fault."
               : other_build_note(verified.origin) +
                     ", whose rigs may differ. It is not damaged, and its poses still play.");
  }
  if (!is_own && verified.ticks == 0 && verified.unchecked_ticks > 0) {
    return fail(ErrorCode::FailedPrecondition,
                "no tick can be checked\n{}, and starts from a checkpoint that only that build can "
                "load. It is not damaged, and its poses still play.",
                other_build_note(verified.origin));
  }
  return verified;
}

std::string to_report(const Verified& verified) {
  const double seconds = static_cast<double>(verified.ticks) / verified.origin.settings.tick_rate;
  std::string report =
      fmt::format("Room {} verified bit for bit: {} ticks ({:.1f} s), {} commands, {} poses{}.",
                  quote(verified.origin.room), verified.ticks, seconds, verified.commands,
                  verified.poses, verified.has_poses ? "" : " (by their hashes)");
  if (verified.gaps > 0) {
    report += fmt::format("\nThe log marks {} {}, of {} ticks in all.", verified.gaps,
                          verified.gaps == 1 ? "gap" : "gaps", verified.missing_ticks);
  }
  if (verified.unchecked_ticks > 0) {
    report += fmt::format(
        "\n{} more ticks could not be checked: the state or history that they need is missing.",
        verified.unchecked_ticks);
  }
  if (verified.cut_short) {
    report += fmt::format("\nThe log is cut short{}.", progress_note(verified));
  }
  if (!verified.origin.is_this_build()) {
    report += fmt::format("\n{}.", other_build_note(verified.origin));
  }
  return report;
}

}  // namespace camrig
