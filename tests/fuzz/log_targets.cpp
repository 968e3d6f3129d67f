// Replay logs. `mcap` changes the file's bytes, and `log` the messages in a file that is sound.
#include <sstream>

#include <zstd.h>

#include "camrig/v1/log.pb.h"
#include "fuzz/checks.h"
#include "fuzz/logs.h"
#include "fuzz/messages.h"
#include "fuzz/stage.h"
#include "fuzz/values.h"
#include "replay/explain/dump.h"
#include "replay/explain/summary.h"
#include "replay/mcap/chunk.h"
#include "replay/recover.h"
#include "replay/resume.h"
#include "replay/verify.h"
#include "wire/codec.h"

namespace camrig::fuzz {
namespace {

Result<> read_through(const std::string& log) {
  std::istringstream stream(log);
  LogReader reader(stream);
  CAMRIG_TRY(reader.read_header());
  Result<LogReader::Found> found = reader.next();
  while (found && *found != LogReader::Found::End) {
    found = reader.next();
  }
  CAMRIG_TRY(found);
  return reader.cut_short() ? invalid("it is cut short") : Result<>();
}

void use_verify(const std::string& log) {
  if (const auto verified = verify_log(std::make_unique<std::istringstream>(log));
      accepted(verified)) {
    check_words(to_report(*verified));
  }
}

void use_recover(const std::string& log) {
  std::string copy;
  const mcap::Sink sink = [&](std::string_view bytes) {
    copy += bytes;
    return Result<>();
  };
  if (accepted(recover_log(log, sink))) {
    const Result<> read = read_through(copy);
    require(read.has_value(), "a recovered log is whole", read ? "" : read.error().message);
  }
}

void use_seek(const std::string& log) {
  const auto player = player_of(log, RerunScope::Cameras);
  const auto span = player.and_then([](const auto& opened) { return opened->span(); });
  if (accepted(span) && *span) {
    const auto [first, last] = **span;
    for (const Tick tick : {last, first + ((last - first) / 2), first}) {
      accepted((*player)->seek(tick));
    }
  }
}

void use_summary(const std::string& log) {
  if (const auto player = player_of(log, RerunScope::Cameras); accepted(player)) {
    const Result<Summary> summary = summarize_log(**player, {});
    for (const Remark& remark :
         accepted(summary) ? summary->faults.listed : std::vector<Remark>()) {
      check_words(remark.words);
    }
  }
}

void use_dump(const std::string& log) {
  if (const auto player = player_of(log, RerunScope::Cameras); accepted(player)) {
    accepted(dump_log(**player, {.explain = true}, [](std::string_view line) {
      require(line.find('\n') == std::string_view::npos, "a tick is one line", line);
    }));
  }
}

void use_show(const std::string& log) {
  const auto opened = show_of(log);
  if (!accepted(opened)) {
    return;
  }
  Show& show = **opened;
  accepted(
      show.apply({SetCamera{.name = "guest", .rig = "chase", .params = {{"target", "hero"}}}}));
  for (Tick tick = 0; tick < 8; ++tick) {
    v1::SetPlayback request;
    request.set_step(tick == 2 ? 4 : -3);
    request.set_paused(false);
    v1::ServerMessage reply;
    if (tick % 3 == 2) {
      accepted(show.set_playback(request, *reply.mutable_playback()));
      show.describe({}, *reply.mutable_description());
      encode(Encoding::Json, reply);
    }
    show.step(tick);
    show.finish_step();
  }
}

void use_resume(const std::string& log) {
  const NamedLog named{"main-20260314T120300Z.mcap",
                       [&] { return std::make_unique<std::istringstream>(log); }};
  for (const LoggedRoom& logged : read_logged_rooms({&named, 1}, 0)) {
    const auto room = rebuild_room(*logged.resumption.past, logged.settings);
    if (accepted(room) && *room) {
      (*room)->step(logged.resumption.first_tick);
    }
  }
}

// What the `replay` subcommands and `--resume` do with a log. The header's tag chooses one.
constexpr std::array kUses{use_verify, use_recover, use_seek,  use_summary,
                           use_dump,   use_show,    use_resume};
constexpr unsigned kUseShift = 3;

void run_log(std::string_view input) {
  const Records records = records_of(input);
  if (!records.empty()) {
    kUses.at((records.front().tag >> kUseShift) % kUses.size())(compose_log(records));
  }
}

// The same log as a later file of a recording has it: history, a checkpoint, and then ticks.
Records from_checkpoint(Records records) {
  const auto checkpoint = std::ranges::find(records, LogTopic::Checkpoints, topic_of);
  for (auto record = records.begin(); record != checkpoint; ++record) {
    if (topic_of(*record) == LogTopic::Ticks) {
      record->tag = id_of(LogTopic::History) - 1;
    }
  }
  const auto is_frame = [](const Record& record) { return topic_of(record) == LogTopic::Frames; };
  records.erase(std::remove_if(records.begin(), checkpoint, is_frame), checkpoint);
  records.front().bytes =
      write_origin({.room = "main", .settings = stage().settings, .resumes = true});
  return records;
}

Strings log_seeds() {
  Strings seeds;
  for (const SetCamera& camera : camera_of_each_rig()) {
    const Records whole = record_stage(camera);
    for (Records records : {whole, from_checkpoint(whole)}) {
      if (seeds.size() < 2) {
        must(verify_log(std::make_unique<std::istringstream>(compose_log(records))));
      }
      const std::size_t use = (seeds.size() / 2) % kUses.size();
      records.front().tag = static_cast<std::uint8_t>(use << kUseShift);
      seeds.push_back(input_of(records));
    }
  }
  return seeds;
}

std::unique_ptr<google::protobuf::Message> message_on(LogTopic topic) {
  switch (topic) {
    case LogTopic::Header:
      return std::make_unique<v1::LogHeader>();
    case LogTopic::Levels:
      return std::make_unique<v1::LevelPart>();
    case LogTopic::Frames:
      return std::make_unique<v1::Frame>();
    case LogTopic::Checkpoints:
      return std::make_unique<v1::LogCheckpoint>();
    case LogTopic::Gaps:
      return std::make_unique<v1::LogGap>();
    case LogTopic::Ticks:
    case LogTopic::History:
      break;
  }
  return std::make_unique<v1::LogTick>();
}

void mutate_logged(Record& record, Random& random) {
  const auto message = message_on(topic_of(record));
  if (!message->ParseFromString(record.bytes)) {
    message->Clear();
  }
  if (topic_of(record) == LogTopic::Checkpoints && random.one_in(2)) {
    fill_field(*message,
               random.one_of<int>(
                   {v1::LogCheckpoint::kWorldFieldNumber, v1::LogCheckpoint::kCamerasFieldNumber}),
               random);
  } else {
    mutate_message(*message, random);
  }
  record.bytes = message->SerializeAsString();
}

// An eighth of the changes are to a checkpoint, whose state is the most intricate part of a log.
void mutate_log(std::string& input, Random& random) {
  Records records = records_of(input);
  const auto checkpoint = std::ranges::find(records, LogTopic::Checkpoints, topic_of);
  if (checkpoint != records.end() && random.one_in(8)) {
    mutate_logged(*checkpoint, random);
    input = input_of(records);
  } else {
    mutate_records(input, random, mutate_logged);
  }
}

void run_mcap(std::string_view input) {
  const std::string log(input);
  accepted(read_through(log));
  use_seek(log);
  use_recover(log);
}

// With no cameras' work to do, the time goes on the container.
Strings mcap_seeds() {
  const auto record = [](LogTopic topic, const auto& message) {
    return Record{static_cast<std::uint8_t>(id_of(topic) - 1), message.SerializeAsString()};
  };
  Records records{
      {.bytes = write_origin({.room = "main", .settings = {.tick_rate = 1}, .build = "a"})}};
  for (Tick number = 0; number < 5; ++number) {
    v1::LogTick tick;
    tick.set_tick(number);
    tick.set_history(1);
    records.push_back(record(LogTopic::Ticks, tick));
    if (number % 2 == 1) {
      v1::LogCheckpoint checkpoint;
      checkpoint.set_tick(number);
      records.push_back(record(LogTopic::Checkpoints, checkpoint));
    }
  }
  const std::string log = compose_log(records);
  return {log, log.substr(0, log.size() / 2), log + log};
}

// Changes the records inside a chunk, and packs them again with the right size and CRC.
void mutate_chunk(std::string& body) {
  mcap::FieldReader fields(body);
  const mcap::Chunk chunk = mcap::read_chunk(fields);
  std::string buffer;
  std::string records(unpack(chunk, buffer).value_or(""));
  mutate_bytes(records);
  std::string packed(ZSTD_compressBound(records.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), records.data(), records.size(), 1));
  mcap::FieldWriter mended;
  mended.u64(chunk.start).u64(chunk.end).u64(records.size()).u32(mcap::extend_crc(0, records));
  body = mended.sized(mcap::kZstd).u64(packed.size()).raw(packed).bytes();
}

// Changes one record, and puts right its length and the CRCs of the file's two sections.
void mutate_mcap(std::string& input, Random& random) {
  std::vector<std::pair<mcap::Opcode, std::string>> records;
  mcap::FieldReader fields(input);
  fields.raw(mcap::kMagic.size());
  for (mcap::FieldReader ahead = fields; !ahead.overran();) {
    fields = ahead;
    const mcap::Opcode opcode = ahead.opcode();
    records.emplace_back(opcode, ahead.raw(ahead.u64()));
  }
  if (records.size() < 2 || random.one_in(3)) {
    mutate_bytes(input);
    return;
  }
  records.pop_back();
  auto* changed = &random.pick(records);
  for (int tries = 0; tries < 4 && changed->first != mcap::Opcode::Chunk; ++tries) {
    changed = &random.pick(records);
  }
  if (changed->first == mcap::Opcode::Chunk && !random.one_in(4)) {
    mutate_chunk(changed->second);
  } else if (random.one_in(4)) {
    *changed = random.pick(records);
  } else {
    mutate_bytes(changed->second);
  }
  mcap::FieldWriter file;
  file.raw(mcap::kMagic);
  std::size_t summary = 0;
  for (const auto& [opcode, body] : records) {
    if (opcode == mcap::Opcode::DataEnd) {
      file.record(opcode, mcap::FieldWriter().u32(mcap::extend_crc(0, file.bytes())));
      summary = file.size();
    } else if (opcode == mcap::Opcode::Footer) {
      file.prefix(opcode, mcap::kFooterBodyBytes).u64(summary).u64(0);
      file.u32(mcap::extend_crc(0, std::string_view(file.bytes()).substr(summary)));
    } else {
      file.prefix(opcode, body.size()).raw(body);
    }
  }
  input = file.raw(fields.rest()).bytes();
}

}  // namespace

std::vector<Target> log_targets() {
  return {{"log", run_log, log_seeds, catalogue_words, mutate_log},
          {.name = "mcap", .run = run_mcap, .seeds = mcap_seeds, .mutate = mutate_mcap}};
}

}  // namespace camrig::fuzz
