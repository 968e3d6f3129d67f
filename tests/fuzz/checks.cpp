#include "fuzz/checks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include "base/text.h"
#include "room/room.h"

namespace camrig::fuzz {
namespace {

namespace pb = google::protobuf;

// libFuzzer clears this section before each input, and reads it afterwards as coverage.
[[gnu::used, gnu::section("__libfuzzer_extra_counters")]] std::array<std::uint8_t, 1024> outcomes;

void check_finite_field(const pb::Message& message, const pb::FieldDescriptor& field) {
  const pb::Reflection& access = *message.GetReflection();
  const bool repeated = field.is_repeated();
  for (int at = 0; at < (repeated ? access.FieldSize(message, &field) : 1); ++at) {
    if (field.cpp_type() == pb::FieldDescriptor::CPPTYPE_MESSAGE) {
      check_finite(repeated ? access.GetRepeatedMessage(message, &field, at)
                            : access.GetMessage(message, &field));
    } else if (field.cpp_type() == pb::FieldDescriptor::CPPTYPE_DOUBLE) {
      require(std::isfinite(repeated ? access.GetRepeatedDouble(message, &field, at)
                                     : access.GetDouble(message, &field)),
              "numbers are finite", field.full_name());
    }
  }
}

}  // namespace

void require(bool holds, std::string_view promise, std::string_view evidence) {
  if (!holds) {
    fmt::print("BROKEN: {}: {}\n", promise, printable(evidence, limits::kKiB));
    std::ignore = std::fflush(stdout);
    std::abort();
  }
}

// Numbers and what is in quotes come from the input, and would make every outcome new.
void note_outcome(std::string_view words) {
  constexpr std::size_t kMostLetters = 40;
  std::string wording;
  bool quoted = false;
  for (const char letter : words) {
    quoted = quoted != (letter == '\'' || letter == '"');
    if (!quoted && letter >= 'a' && letter <= 'z' && wording.size() < kMostLetters) {
      wording += letter;
    }
  }
  outcomes.at(std::hash<std::string>()(wording) % outcomes.size()) = 1;
}

void check_words(std::string_view message) {
  std::string line(message);
  std::ranges::replace(line, '\n', ' ');
  require(!line.empty() && printable(line, std::string::npos) == line,
          "a message is UTF-8 text with no control characters", message);
  note_outcome(message);
}

void check_finite(const pb::Message& message) {
  std::vector<const pb::FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  for (const pb::FieldDescriptor* field : fields) {
    check_finite_field(message, *field);
  }
}

void check_poses(const Room& room) {
  for (const auto& camera : room.cameras().all()) {
    if (const std::optional<Pose>& pose = camera->pose()) {
      const Vec3 sum = pose->position + pose->velocity + pose->angular_velocity;
      require(std::isfinite(sum.x + sum.y + sum.z + pose->time), "a pose is finite",
              camera->name());
      require(std::abs(glm::length(pose->orientation) - 1) < 1e-6, "an orientation has length 1",
              camera->name());
      require(pose->fov_degrees > 0 && pose->fov_degrees < 180, "a field of view is real",
              camera->name());
      note_outcome(camera->type().kind.name);
    }
  }
}

}  // namespace camrig::fuzz
