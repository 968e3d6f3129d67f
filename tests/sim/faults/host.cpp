#include "sim/faults/host.h"

#include <sstream>

#include "playback/resumed_rooms.h"
#include "replay/log_writer.h"
#include "replay/resume.h"
#include "replay/verify.h"
#include "sim/faults/witness.h"

namespace camrig::faults {
namespace {

// Small enough for a stalled disk to fill it.
constexpr std::size_t kQueueBytes = 32 * limits::kKiB;
// An opening may overrun its share of the queue by all that it holds.
constexpr std::size_t kMostBacklogBytes = (2 * kQueueBytes) + limits::kMiB;

constexpr Seconds kChunkSeconds = std::chrono::duration<double>(LogWriter::kChunkPeriod).count();
// After a disk fault: for the server to notice, wait, and write a new file's opening.
constexpr Seconds kRecoverySeconds = 4;

mcap::Nanos wall_clock_at(Seconds now) {
  constexpr mcap::Nanos kStart = 1'800'000'000 * mcap::kNanosPerSecond;
  return kStart + static_cast<mcap::Nanos>(now * mcap::kNanosPerSecond);
}

StartingRoom scene_of(const Story& story) {
  const auto rigid = [](const std::string& name, Seconds delay) {
    return SetCamera{name, "follow", {{"target", "hero"}, {"smoothing", 0}, {"delay", delay}}};
  };
  return {.name = std::string(kMainRoom),
          .settings = {.tick_rate = story.tick_rate, .history = 8},
          .actions = {rigid("tv", story.tv_delay()), rigid("live", 0.1)},
          .spectators = {.delay = story.spectator_delay, .cameras = 1}};
}

Access access_by_token() {
  Tokens tokens;
  for (const Role role : {Role::Spectator, Role::Feeder, Role::Operator}) {
    tokens.push_back({std::string(name_of(role)), token_digest(token_of(role)), role});
  }
  return {.tokens = tokens, .anonymous = std::nullopt};
}

std::vector<NamedLog> logs_on(const Disk& disk) {
  std::vector<NamedLog> logs;
  logs.reserve(disk.files.size());
  for (const auto& [name, bytes] : disk.files) {
    logs.push_back({name, [&bytes = bytes]() -> Result<std::unique_ptr<std::istream>> {
                      return std::make_unique<std::istringstream>(bytes);
                    }});
  }
  return logs;
}

bool is_camerawork(const Action& action) {
  const auto* input = std::get_if<ApplyInput>(&action);
  return std::holds_alternative<SetCamera>(action) ||
         std::holds_alternative<RemoveCamera>(action) ||
         std::holds_alternative<SetPlayhead>(action) ||
         (input != nullptr && !input->camera.empty());
}

}  // namespace

// One life of the server. Its clock starts at 0, as a real one's does.
struct Host::Process {
  Seconds booted_at = 0;
  Seconds chunks_due = 0;
  bool has_ticked = false;
  LogWriter* writer = nullptr;
  std::uint64_t faults = 0;
  Seconds last_fault = -kUnlimited;
  std::unique_ptr<Recorder> recorder;
  std::deque<std::pair<std::function<void()>, std::function<void(Seconds)>>> jobs;
  std::list<ServerEnd> ends;
  std::unique_ptr<Service> service;
};

Host::Host(Run& run, const Story& story, Tally& tally)
    : run_(&run), story_(&story), tally_(&tally), disk_(run, story, tally) {}

Host::~Host() = default;

void Host::boot() {
  process_ = std::make_unique<Process>(Process{.booted_at = run_->now});
  Process& process = *process_;
  const std::vector<NamedLog> logs = logs_on(disk_);
  auto writer = std::make_unique<LogWriter>(std::bind_front(&Disk::create, &disk_), kQueueBytes,
                                            LogWriter::Rounds::Caller);
  process.writer = writer.get();
  const RecordOptions options{.rotate_seconds = run_->between(5, 40),
                              .wall_clock = [this] { return wall_clock_at(run_->now); }};
  process.recorder = std::make_unique<Recorder>(std::move(writer), options, latest_opening(logs));

  const auto make_journal = [this, &process](const std::string& room,
                                             const RoomSettings& settings) {
    return std::make_unique<Witness>(process.recorder->journal(room, settings),
                                     std::bind_front(&Host::witness, this),
                                     std::bind_front(&Host::witness_tick, this));
  };
  const auto in_background = [&process](auto work, auto then) {
    process.jobs.emplace_back(std::move(work), std::move(then));
  };
  DatagramSender& udp = *this;
  process.service = std::make_unique<Service>(make_journal, udp, in_background);
  process.service->set_access(access_by_token());
  const Result<> started =
      process.service->start(resume_rooms(logs, wall_clock_at(run_->now), {scene_of(*story_)}), 0);
  require(started.has_value(), "the server did not start: {}",
          started ? "" : started.error().message);
}

void Host::step() {
  disk_.step();
  if (story_->host_stalls) {
    stall_.step(*run_);
  }
  if (!process_ && run_->now >= boot_at_) {
    boot();
  }
  if (!process_) {
    while (inbox_.receive(run_->now)) {
    }
  } else if (stall_) {
    last_stall_ = run_->now;
  } else if (story_->restarts && run_->fault_about_every(10)) {
    halt(run_->chance(0.6));
    boot_at_ = run_->now + run_->between(0, 2);
  } else {
    run_process(*process_);
  }
}

void Host::run_process(Process& process) {
  const Seconds now = run_->now - process.booted_at;
  process.ends.remove_if([&](ServerEnd& end) { return !end.step(now); });
  while (const std::optional<Packet> packet = inbox_.receive(run_->now)) {
    process.service->receive_datagram({.port = packet->port}, packet->bytes, now);
  }
  if (!process.jobs.empty() && run_->about_every(0.1)) {
    const auto [work, then] = std::move(process.jobs.front());
    process.jobs.pop_front();
    work();
    then(now);
  }
  process.service->advance(now);

  const bool closes_chunks = now >= process.chunks_due;
  if (!disk_.is_stalled() && (closes_chunks || process.writer->is_round_due())) {
    process.writer->run_round(closes_chunks);
    process.chunks_due = closes_chunks ? now + kChunkSeconds : process.chunks_due;
  }
  require(process.writer->backlog_bytes() <= kMostBacklogBytes, "{} bytes wait for the disk",
          process.writer->backlog_bytes());
  // A burst can overflow so small a queue even on a sound disk.
  if (std::exchange(process.faults, process.writer->faults()) < process.writer->faults()) {
    process.last_fault = run_->now;
  }
  const Seconds last_trouble = std::max(
      std::max(disk_.last_fault(), process.last_fault) + kRecoverySeconds, last_stall_ + 1);
  if (process.has_ticked && run_->now > last_trouble) {
    safe_until_ = run_->now - 1;
  }
}

void Host::halt(bool is_killed) {
  ++(*tally_)[is_killed ? "kills" : "stops"];
  Process& process = *process_;
  for (ServerEnd& end : process.ends) {
    if (!is_killed) {
      end.close({ErrorCode::Unavailable, "the server is stopping"});
      end.step(run_->now - process.booted_at);
    }
    end.wire().down.close();
  }
  process.service.reset();
  if (!is_killed) {
    process.writer->run_round(true);
  }
  process_.reset();
  std::erase_if(kept_, [&](const auto& camera) { return camera.second > safe_until_; });
}

void Host::finish() {
  halt(false);
  for (const auto& [name, bytes] : disk_.files) {
    const Result<Verified> verified = verify_log(std::make_unique<std::istringstream>(bytes));
    require(verified.has_value(), "{}: {}", name, verified ? "" : verified.error().message);
    (*tally_)["ticks verified"] += verified->ticks;
    (*tally_)["gaps in logs"] += verified->gaps;
  }
}

std::shared_ptr<Wire> Host::accept(const Route& route, Encoding encoding,
                                   std::optional<Role> role) {
  if (!process_ || stall_) {
    return nullptr;
  }
  auto wire = std::make_shared<Wire>(Wire{encoding, role, Pipe(route), Pipe(route)});
  process_->ends.emplace_back(wire, *process_->service);
  return wire;
}

std::shared_ptr<Mailbox> Host::open_mailbox(const Route& route) {
  auto mailbox =
      std::make_shared<Mailbox>(Mailbox{&route, static_cast<std::uint16_t>(mailboxes_.size())});
  mailboxes_.push_back(mailbox);
  return mailbox;
}

void Host::post(const Mailbox& from, std::string datagram) {
  inbox_.send(*from.route, {from.port, run_->now, std::move(datagram)});
}

void Host::send(const UdpPath& path, std::string_view datagram) {
  if (const std::shared_ptr<Mailbox> mailbox = mailboxes_.at(path.port).lock()) {
    mailbox->packets.send(*mailbox->route, {path.port, run_->now, std::string(datagram)});
  }
}

void Host::witness(const Command& command) {
  if (command.client == 0 || std::holds_alternative<ClientLeft>(command.action)) {
    return;
  }
  const auto sender = std::ranges::find(process_->ends, command.client, &ServerEnd::client);
  require(sender != process_->ends.end(), "a client that has gone changed the room");
  const std::optional<Role> role = sender->wire().role;
  require(role == Role::Operator || (role == Role::Feeder && !is_camerawork(command.action)),
          "a {} changed the room, by action {}", role ? name_of(*role) : "stranger",
          command.action.index());
  if (const auto* set = std::get_if<SetCamera>(&command.action);
      set != nullptr && set->name.starts_with("kept")) {
    kept_.try_emplace(set->name, run_->now);
  }
}

void Host::witness_tick(const Room& room) {
  if (!std::exchange(process_->has_ticked, true)) {
    for (const auto& [name, made] : kept_) {
      require(room.cameras().find(name) != nullptr, "a restart lost {}, made at {:.3f} s", name,
              made);
      (*tally_)["cameras kept"] += made < process_->booted_at ? 1 : 0;
    }
  }
}

}  // namespace camrig::faults
