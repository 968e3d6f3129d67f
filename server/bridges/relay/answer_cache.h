#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/limits.h"
#include "math/types.h"

namespace camrig {

// A serialized `ServerMessage`.
using SharedAnswer = std::shared_ptr<const std::string>;

// Recent answers by their questions, so that work does not grow with the number who ask.
class AnswerCache {
 public:
  // How long an answer about a running room is used again.
  static constexpr Seconds kFresh = 0.25;

  // Null if there is none.
  [[nodiscard]] SharedAnswer find(const std::string& question, Seconds now) const {
    const auto found = answers_.find(question);
    return found != answers_.end() && now < found->second.until ? found->second.answer : nullptr;
  }

  // If the cache is full, it is not kept.
  void keep(const std::string& question, SharedAnswer answer, Seconds until) {
    if (bytes_ < kMostBytes) {
      bytes_ += question.size() + answer->size();
      answers_.insert_or_assign(question, Entry{std::move(answer), until});
    }
  }

  void forget_old(Seconds now) {
    std::erase_if(answers_, [&](const auto& each) { return each.second.until <= now; });
    bytes_ = 0;
    for (const auto& [question, entry] : answers_) {
      bytes_ += question.size() + entry.answer->size();
    }
  }

 private:
  static constexpr std::size_t kMostBytes = 128 * limits::kMiB;

  struct Entry {
    SharedAnswer answer;
    Seconds until = 0;
  };

  std::map<std::string, Entry> answers_;
  std::size_t bytes_ = 0;
};

}  // namespace camrig
