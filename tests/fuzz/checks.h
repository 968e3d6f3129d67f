#pragma once

#include <string_view>

#include "base/limits.h"
#include "base/result.h"

namespace google::protobuf {
class Message;
}

// What the fuzzers hold camrig to, beyond what the sanitizers do.
namespace camrig {
class Room;
}

namespace camrig::fuzz {

// Aborts unless it `holds`. It reports on standard output, since a run closes standard error.
void require(bool holds, std::string_view promise, std::string_view evidence = {});

template <typename T>
T must(Result<T> result) {
  require(result.has_value(), "this must succeed", result ? "" : result.error().message);
  return std::move(result).value();
}

inline void must(const Result<>& result) {
  require(result.has_value(), "this must succeed", result ? "" : result.error().message);
}

// Tells libFuzzer of an outcome, which counts as progress if its wording is new. That is all the
// guidance there is inside the system's libraries, and in a build without coverage.
void note_outcome(std::string_view words);

// An error or a summary says something, and is safe to show whatever the input held. It is noted.
void check_words(std::string_view message);

// Whether it succeeded. If not, the error is checked.
template <typename T>
bool accepted(const Result<T>& result) {
  if (result) {
    note_outcome("accepted");
  } else {
    check_words(result.error().message);
  }
  return result.has_value();
}

// Every number in it is finite.
void check_finite(const google::protobuf::Message& message);

// Every camera's pose is finite, with a unit quaternion and a real field of view.
void check_poses(const Room& room);

}  // namespace camrig::fuzz
