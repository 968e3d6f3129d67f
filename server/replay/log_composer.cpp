#include "replay/log_composer.h"

#include <utility>

#include <google/protobuf/descriptor.pb.h>

#include "base/version.h"
#include "camrig/v1/log.pb.h"
#include "wire/scenery.h"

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
  google::protobuf::FileDescriptorProto* const copy = set.add_file();
  file.CopyTo(copy);
  file.CopyJsonNameTo(copy);  // As protoc does. Some readers do not work them out.
}

template <typename Message>
mcap::Channel channel_of(LogTopic topic) {
  google::protobuf::FileDescriptorSet files;
  add_with_imports(*Message::descriptor()->file(), files);
  return {.id = id_of(topic),
          .topic = std::string(kLogTopicNames.at(id_of(topic) - 1)),
          .encoding = "protobuf",
          .schema_name = Message::descriptor()->full_name(),
          .schema = files.SerializeAsString()};
}

const std::vector<mcap::Channel>& log_channels() {
  static const std::vector kChannels{
      channel_of<v1::LogHeader>(LogTopic::Header),
      channel_of<v1::LogTick>(LogTopic::Ticks),
      channel_of<v1::LevelPart>(LogTopic::Levels),
      channel_of<v1::Frame>(LogTopic::Frames),
      channel_of<v1::LogCheckpoint>(LogTopic::Checkpoints),
      channel_of<v1::LogTick>(LogTopic::History),
      channel_of<v1::LogGap>(LogTopic::Gaps),
  };
  return kChannels;
}

}  // namespace

// Protobuf merges messages that are laid end to end.
std::string LogEntry::Checkpoint::message(bool with_cameras) const {
  v1::LogCheckpoint state;
  state.set_world(world);
  if (with_cameras) {
    state.set_cameras(cameras);
  }
  std::string bytes = head;
  state.AppendToString(&bytes);
  return bytes;
}

std::size_t LogEntry::bytes() const {
  return sizeof(LogEntry) + commands.size() + (frame ? frame->size() : 0) +
         (checkpoint ? checkpoint->head.size() + checkpoint->world.capacity() +
                           checkpoint->cameras.capacity()
                     : 0);
}

LogComposer::LogComposer(mcap::Sink sink, std::string header)
    : file_(std::move(sink), fmt::format("camrig {}", version())), header_(std::move(header)) {
  for (const mcap::Channel& channel : log_channels()) {
    file_.add_channel(channel);
  }
}

Result<> LogComposer::open(const LogOpening& opening) {
  const LogEntries& lead_in = opening.lead_in;
  const mcap::Nanos start = opening.origin.nanos_of(lead_in.empty() ? 0 : lead_in.front()->tick);
  CAMRIG_TRY(add_header(start));
  if (opening.gap) {
    CAMRIG_TRY(add(LogTopic::Gaps, start, *opening.gap));
  }
  for (const auto& entry : lead_in) {
    const mcap::Nanos time = opening.origin.nanos_of(entry->tick);
    if (opening.lead_in_is_whole || entry != lead_in.front()) {
      CAMRIG_TRY(add(LogTopic::History, time, entry->commands));
    }
    if (const auto& checkpoint = entry->checkpoint) {
      const bool is_last = entry == lead_in.back();
      CAMRIG_TRY(add_level(is_last ? checkpoint->level : nullptr, time));
      CAMRIG_TRY(add(LogTopic::Checkpoints, time, checkpoint->message(is_last)));
    }
  }
  return {};
}

// The tick comes after all that it needs, so a log that is cut anywhere has only whole ticks.
Result<> LogComposer::add(const LogEntry& entry, mcap::Nanos time) {
  CAMRIG_TRY(add_level(entry.new_level, time));
  if (entry.frame) {
    CAMRIG_TRY(add(LogTopic::Frames, time, *entry.frame));
  }
  CAMRIG_TRY(add(LogTopic::Ticks, time, entry.commands));
  last_tick_ = entry.tick;
  if (const auto& checkpoint = entry.checkpoint) {
    return add(LogTopic::Checkpoints, time, checkpoint->message());
  }
  return {};
}

// What a reader seeks for starts a chunk, so that the file's index is enough to find it.
Result<> LogComposer::add(LogTopic topic, mcap::Nanos time, std::string_view message) {
  if (!has_header_) {
    CAMRIG_TRY(add_header(time));
  }
  if (file_.is_chunk_due(time) || topic == LogTopic::Checkpoints || topic == LogTopic::Levels) {
    CAMRIG_TRY(close_chunk());
  }
  if (topic == LogTopic::Checkpoints) {
    file_.add_message(id_of(LogTopic::Header), time, header_);
  }
  file_.add_message(id_of(topic), time, message);
  return {};
}

// A log is of no use without its header, so more than one chunk has it.
Result<> LogComposer::add_header(mcap::Nanos time) {
  has_header_ = true;
  file_.add_message(id_of(LogTopic::Header), time, header_);
  CAMRIG_TRY(close_chunk());
  file_.add_message(id_of(LogTopic::Header), time, header_);
  return {};
}

Result<> LogComposer::add_level(const std::shared_ptr<const Level>& level, mcap::Nanos time) {
  v1::LevelPart message;
  for (std::uint32_t part = 0; level && part < part_count(level->mesh()); ++part) {
    CAMRIG_TRY(write_level_part(level.get(), part, Frame(), message));
    CAMRIG_TRY(add(LogTopic::Levels, time, message.SerializeAsString()));
  }
  return {};
}

}  // namespace camrig
