#include "replay/log_format.h"

#include <string>
#include <utility>

#include <google/protobuf/descriptor.pb.h>

#include "base/version.h"
#include "camrig/v1/log.pb.h"

namespace camrig {
namespace {

// Imports come first, and each once: the order in which a reader can build them.
void add_with_imports(const google::protobuf::FileDescriptor& file,
                      google::protobuf::FileDescriptorSet& set) {
  for (const auto& added : set.file()) {
    if (added.name() == file.name()) {
      return;
    }
  }
  for (int i = 0; i < file.dependency_count(); ++i) {
    add_with_imports(*file.dependency(i), set);
  }
  file.CopyTo(set.add_file());
}

mcap::Channel protobuf_channel(LogChannel channel, const google::protobuf::Descriptor& message) {
  google::protobuf::FileDescriptorSet files;
  add_with_imports(*message.file(), files);
  return {.id = channel.id,
          .topic = std::string(channel.topic),
          .encoding = "protobuf",
          .schema_name = message.full_name(),
          .schema = files.SerializeAsString()};
}

}  // namespace

mcap::Writer start_log(mcap::Sink sink) {
  mcap::Writer writer(std::move(sink), fmt::format("camrig {}", version()));
  writer.add_channel(protobuf_channel(kHeaderChannel, *v1::LogHeader::descriptor()));
  writer.add_channel(protobuf_channel(kTickChannel, *v1::LogTick::descriptor()));
  writer.add_channel(protobuf_channel(kLevelChannel, *v1::LevelPart::descriptor()));
  return writer;
}

}  // namespace camrig
