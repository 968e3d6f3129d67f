#include "fuzz/logs.h"

#include <sstream>

#include "camrig/v1/log.pb.h"
#include "fuzz/checks.h"
#include "fuzz/stage.h"
#include "replay/mcap/writer.h"
#include "replay/tick_scribe.h"
#include "wire/scenery.h"

namespace camrig::fuzz {
namespace {

Record record_on(LogTopic topic, std::string bytes) {
  return {static_cast<std::uint8_t>(id_of(topic) - 1), std::move(bytes)};
}

std::vector<Action> stage_actions(const SetCamera& camera, Tick tick) {
  const auto step = static_cast<double>(tick);
  std::vector<Action> actions;
  if (tick == 0) {
    actions = stage().actions;
    actions.emplace_back(camera);
  } else if (tick == 1) {
    actions.emplace_back(AddEvent{.event = {.kind = "kill", .subject = "hero", .impulse = 1}});
    actions.emplace_back(
        ApplyInput{.camera = "tv", .state = {.sequence = 1, .look_degrees = {9, 1}}});
  } else if (tick == 4) {
    actions.emplace_back(SetPlayhead{.camera = "tv", .back = 0.4, .duration = 0.2});
  }
  actions.emplace_back(FeedTargets{.time = step / stage().settings.tick_rate,
                                   .updates = {{.name = "hero", .position = {step, 0, -3}}}});
  return actions;
}

// When a writer would have stamped it: with its own tick, or else with the next.
mcap::Nanos stamp_of(const Records& records, std::size_t at, const LogOrigin& origin) {
  for (; at < records.size(); ++at) {
    const LogTopic topic = topic_of(records[at]);
    if (topic == LogTopic::Ticks || topic == LogTopic::History || topic == LogTopic::Checkpoints) {
      // Each of these starts with its tick, which is all that this type reads of them.
      v1::LevelChange number;
      return origin.nanos_of(number.ParseFromString(records[at].bytes) ? number.level() : 0);
    }
  }
  return 0;
}

}  // namespace

LogTopic topic_of(const Record& record) {
  return static_cast<LogTopic>(1 + ((record.tag & 0x07U) % kLogTopicNames.size()));
}

Records record_stage(const SetCamera& camera) {
  Records records{
      record_on(LogTopic::Header, write_origin({.room = "main", .settings = stage().settings}))};
  Room room(stage().settings);
  TickScribe scribe(true);
  for (Tick tick = 0; tick < 8; ++tick) {
    for (Action& action : stage_actions(camera, tick)) {
      const Command command{.action = std::move(action), .client = 1, .time = room.time_of(tick)};
      must(room.apply(command));
      scribe.note(command);
    }
    room.step(tick);
    const auto entry = must(scribe.finish_tick(room, tick % 3 == 2));
    if (entry->new_level) {
      v1::LevelPart part;
      must(write_level_part(entry->new_level.get(), 0, Frame(), part));
      records.push_back(record_on(LogTopic::Levels, part.SerializeAsString()));
    }
    records.push_back(record_on(LogTopic::Frames, entry->frame.value_or("")));
    records.push_back(record_on(LogTopic::Ticks, entry->commands));
    if (const auto& checkpoint = entry->checkpoint) {
      records.push_back(record_on(LogTopic::Checkpoints, checkpoint->message()));
    }
  }
  return records;
}

std::string compose_log(const Records& records) {
  std::string header = records.empty() ? "" : records.front().bytes;
  if (v1::LogHeader read; read.ParseFromString(header) && read.build().empty()) {
    read.set_build(std::string(build_digest()));
    header = read.SerializeAsString();
  }
  const LogOrigin origin = read_origin(header).value_or(LogOrigin());
  std::string log;
  mcap::Writer file(
      [&](std::string_view bytes) {
        log += bytes;
        return Result<>();
      },
      "");
  // Unlike `LogComposer` it leaves out the schemas, which would be most of the file.
  for (mcap::ChannelId id = 1; const std::string_view topic : kLogTopicNames) {
    file.add_channel({.id = id++, .topic = std::string(topic)});
  }
  mcap::Nanos time = stamp_of(records, 1, origin);
  file.add_message(id_of(LogTopic::Header), time, header);
  for (std::size_t at = 1; at < records.size(); ++at) {
    const LogTopic topic = topic_of(records[at]);
    time = std::max(time, stamp_of(records, at, origin));
    if (at == 1 || topic == LogTopic::Checkpoints || topic == LogTopic::Levels) {
      must(file.close_chunk());
    }
    file.add_message(id_of(topic), time, records[at].bytes);
  }
  must(file.finish());
  return log;
}

Result<std::unique_ptr<LogPlayer>> player_of(const std::string& log, RerunScope scope) {
  return LogPlayer::open(std::make_unique<std::istringstream>(log), scope);
}

Result<std::shared_ptr<Show>> show_of(const std::string& log) {
  for (const RerunScope scope : {RerunScope::World, RerunScope::Cameras}) {
    auto player = player_of(log, scope);
    CAMRIG_TRY(player);
    const auto span = (*player)->span();
    CAMRIG_TRY(span);
    if (!*span) {
      break;
    }
    Result<Survey> survey = survey_log(**player, scope, **span);
    CAMRIG_TRY(survey);
    if (!survey->lacks_poses || scope == RerunScope::Cameras) {
      return LogShow::open(std::move(*player), std::move(*survey));
    }
  }
  return invalid("it has no ticks");
}

}  // namespace camrig::fuzz
