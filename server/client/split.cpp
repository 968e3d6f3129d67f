#include "client/split.h"

#include "camrig/v1/camrig.pb.h"

namespace camrig::client {
namespace {

// The most that a field's tag and length add, for anything under 256 MiB.
constexpr std::size_t kFieldHeaderBytes = 5;

std::vector<std::string> split_targets(const v1::Targets& targets, std::size_t most_bytes) {
  v1::ClientMessage part;
  v1::Targets& some = *part.mutable_targets();
  if (targets.has_time()) {
    some.set_time(targets.time());
  }
  const std::size_t empty_bytes = some.ByteSizeLong() + kFieldHeaderBytes;

  std::vector<std::string> parts;
  std::size_t bytes = empty_bytes;
  for (const v1::TargetUpdate& update : targets.updates()) {
    const std::size_t added = update.ByteSizeLong() + kFieldHeaderBytes;
    if (bytes + added > most_bytes && some.updates_size() > 0) {
      parts.push_back(part.SerializeAsString());
      some.clear_updates();
      bytes = empty_bytes;
    }
    *some.add_updates() = update;
    bytes += added;
  }
  parts.push_back(part.SerializeAsString());
  return parts;
}

}  // namespace

Result<std::vector<std::string>> serialize_within(const v1::ClientMessage& message,
                                                  std::size_t most_bytes) {
  const bool split =
      message.has_targets() && !message.has_id() && message.ByteSizeLong() > most_bytes;
  std::vector<std::string> parts = split ? split_targets(message.targets(), most_bytes)
                                         : std::vector{message.SerializeAsString()};
  for (const std::string& part : parts) {
    if (part.size() > most_bytes) {
      return fail(ErrorCode::ResourceExhausted, "the message is {} bytes long; the limit is {}",
                  part.size(), most_bytes);
    }
  }
  return parts;
}

}  // namespace camrig::client
