#include "bridges/relay/subjects.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <iterator>

#include "base/text.h"
#include "wire/datagram.h"

namespace camrig {
namespace {

constexpr std::size_t kPrefixBytes = 128;

// In the order of `BusTopic`.
constexpr std::array<std::string_view, 7> kTopicWords{"",     "room", "pose",  "sights",
                                                      "tick", "ask",  "answer"};

bool is_plain_in_subject(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') || letter == '_' || letter == '-';
}

std::string_view take_token(std::string_view& subject) {
  const std::string_view first = subject.substr(0, subject.find('.'));
  subject.remove_prefix(std::min(first.size() + 1, subject.size()));
  return first;
}

}  // namespace

Result<> Subjects::check_prefix(std::string_view prefix) {
  bool is_valid = !prefix.empty() && prefix.size() <= kPrefixBytes && !prefix.ends_with('.');
  for (std::string_view rest = prefix; is_valid && !rest.empty();) {
    const std::string_view word = take_token(rest);
    is_valid = !word.empty() && std::ranges::all_of(word, is_plain_in_subject);
  }
  if (!is_valid) {
    return invalid(
        "must be words of letters, digits, _ and -, joined by dots, in at most {} bytes, not {}",
        kPrefixBytes, quote(prefix));
  }
  return {};
}

std::string Subjects::token(std::string_view name) {
  std::string escaped;
  for (const char letter : name) {
    if (is_plain_in_subject(letter)) {
      escaped += letter;
    } else {
      fmt::format_to(std::back_inserter(escaped), "%{:02X}", static_cast<unsigned char>(letter));
    }
  }
  return escaped;
}

std::uint64_t Subjects::random_id() {
  std::uint64_t id = 0;
  std::memcpy(&id, random_key().data(), sizeof id);
  return id;
}

std::string Subjects::of(BusTopic topic, std::string_view room, std::string_view camera) const {
  return fmt::format("{}.{}.{}{}{}", prefix_, kTopicWords.at(static_cast<std::size_t>(topic)), room,
                     camera.empty() ? "" : ".", camera);
}

std::string Subjects::of(BusTopic topic, std::uint64_t id) const {
  return of(topic, fmt::format("{:016x}", id));
}

Subjects::Parts Subjects::parse(std::string_view subject) const {
  subject.remove_prefix(std::min(prefix_.size() + 1, subject.size()));
  const auto* const topic = std::ranges::find(kTopicWords, take_token(subject));
  if (topic == kTopicWords.end()) {
    return {};
  }
  return {static_cast<BusTopic>(topic - kTopicWords.begin()), take_token(subject)};
}

}  // namespace camrig
