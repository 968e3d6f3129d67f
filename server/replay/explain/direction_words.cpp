#include "replay/explain/direction_words.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.h"

namespace camrig {
namespace {

std::string parties_words(std::string_view subject, std::string_view other) {
  if (subject.empty()) {
    return "";
  }
  return fmt::format(" of {}{}", quote(subject), other.empty() ? "" : " and " + quote(other));
}

std::string event_words(const v1::Direction& direction, const director::Verdict& verdict) {
  const auto event = std::ranges::find(verdict.events, true, &director::Foreseen::served);
  if (event == verdict.events.end()) {
    return "for event " + quote(direction.event());
  }
  return fmt::format("for event {}{}, {:.1f} s {}", quote(event->kind),
                     parties_words(event->subject, event->other), std::abs(event->ahead),
                     event->ahead < 0 ? "ago" : "ahead");
}

std::string reason_words(const v1::Direction& direction, const director::Verdict& verdict) {
  switch (direction.reason()) {
    case v1::Direction::OPENING:
      return "to open";
    case v1::Direction::EVENT:
      return event_words(direction, verdict);
    case v1::Direction::INTEREST:
      return "since the action is better there";
    case v1::Direction::VARIETY:
      return fmt::format("since the last shot had run {:.1f} s", verdict.age);
    case v1::Direction::SUBJECT_GONE:
      return "since the last subject is going";
    case v1::Direction::VIEW_LOST:
      return "since the last shot had lost its view";
    default:
      return "by a take";
  }
}

// A director cuts as soon as a rival is ahead, so the two often agree to two places.
std::string score_words(double chosen, double staying) {
  const std::string score = fmt::format("{:.2f}", chosen);
  return score == fmt::format("{:.2f}", staying)
             ? fmt::format("; it scores {}, and has only just overtaken staying", score)
             : fmt::format("; it scores {}, and staying {:.2f}", score, staying);
}

}  // namespace

std::string direction_words(const v1::Direction& direction,
                            const std::optional<director::Verdict>& verdict) {
  std::string words = fmt::format(
      "to {} {}",
      direction.source().empty()
          ? printable(direction.framing()) + parties_words(direction.subject(), direction.other())
          : quote(direction.source()),
      reason_words(direction, verdict.value_or(director::Verdict())));
  if (verdict && verdict->on_air && verdict->cut_in == 0) {
    const director::Candidate& chosen = verdict->rivals.front();
    words += score_words(chosen.score, verdict->on_air->score);
    if (const std::vector<std::string_view> broken = names_of(chosen.breaches); !broken.empty()) {
      words += fmt::format(", after paying for {}", fmt::join(broken, " and "));
    }
  }
  return words;
}

std::vector<std::string_view> names_of(const director::Breaches& breaches) {
  std::vector<std::string_view> names;
  for (const auto& [broken, name] : {std::pair(breaches.jump_cut, "jump_cut"),
                                     {breaches.crossing, "crossing"},
                                     {breaches.reversal, "reversal"},
                                     {breaches.repeat, "repeat"}}) {
    if (broken) {
      names.emplace_back(name);
    }
  }
  return names;
}

}  // namespace camrig
