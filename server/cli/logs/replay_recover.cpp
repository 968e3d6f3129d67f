#include <filesystem>
#include <memory>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "cli/interruption.h"
#include "cli/logs/log_input.h"
#include "cli/logs/recovered_copy.h"
#include "cli/logs/replay_subcommands.h"
#include "files/output_file.h"
#include "files/text_file.h"
#include "replay/recover.h"

namespace camrig {
namespace {

struct RecoverOptions {
  std::string log;
  std::string out;
};

std::string recovery_in_words(const Recovered& recovered) {
  std::string words =
      fmt::format("{} ticks from {} intact chunks", recovered.ticks, recovered.chunks);
  if (recovered.last_tick) {
    words += fmt::format(", up to tick {}", *recovered.last_tick);
  }
  if (recovered.joins > 0) {
    words += fmt::format("; {} files of one recording are joined", recovered.joins + 1);
  }
  if (recovered.gaps > 0) {
    words += fmt::format("; {} {} marked, of {} ticks in all", recovered.gaps,
                         recovered.gaps == 1 ? "gap is" : "gaps are", recovered.lost_ticks);
  }
  if (recovered.foreign_messages > 0) {
    words +=
        fmt::format("; {} messages of a later release are left out", recovered.foreign_messages);
  }
  return words;
}

Failure left_out_of_recovery(const Recovered& recovered) {
  std::string runs;
  std::uint64_t unlisted = recovered.left_out_ticks;
  for (const LeftOut& run : recovered.left_out) {
    runs += fmt::format("\n  after byte {}: {}, from {} to {}, {}", run.offset,
                        counted(run.ticks, "tick"), run.first, run.last,
                        run.other_room ? "of another recording, of room " + quote(*run.other_room)
                                       : "repeated or out of order");
    unlisted -= run.ticks;
  }
  return invalid(
      "the new log leaves out {}:{}{}\nTo recover those, first cut off the bytes before them, as "
      "with `tail -c +BYTE`.",
      counted(recovered.left_out_ticks, "intact tick"), runs,
      unlisted > 0 ? fmt::format("\n  and {} more", unlisted) : "");
}

Result<> recover_log_file(const RecoverOptions& options) {
  const Result<MappedLog> log = map_log(options.log);
  CAMRIG_TRY(log);
  catch_interruptions();
  Result<OutputFile> output = OutputFile::create(options.out);
  CAMRIG_TRY(output);
  const Result<Recovered> recovered = recover_log(log->bytes, [&](std::string_view bytes) {
    return interrupted() ? fail(ErrorCode::Unavailable, "the recovery was interrupted")
                         : output->write(bytes);
  });
  if (!recovered) {
    return of_log_input(options.log, recovered.error());
  }
  CAMRIG_TRY(output->commit());
  fmt::print(stderr, "{}: {}\n",
             options.out == kStandardStream ? "recovered" : printable(options.out),
             recovery_in_words(*recovered));
  if (recovered->left_out_ticks > 0) {
    return left_out_of_recovery(*recovered);
  }
  return {};
}

void settle_recover_output(RecoverOptions& options) {
  std::error_code absent;
  if (options.out.empty()) {
    options.out =
        std::filesystem::path(options.log).replace_extension().string() + "-recovered.mcap";
    if (std::filesystem::exists(options.out, absent)) {
      throw CLI::ValidationError(quote(options.out) + " exists; to replace it, name it with --out");
    }
  }
  if (std::filesystem::equivalent(options.log, options.out, absent)) {
    throw CLI::ValidationError("--out", "must not be the log itself, which is never changed");
  }
}

}  // namespace

void add_replay_recover(CLI::App& replay, Job& job) {
  CLI::App& command =
      *replay.add_subcommand("recover", "Rewrite a cut or damaged log as a whole one");
  const auto options = std::make_shared<RecoverOptions>();
  command.add_option("LOG", options->log, "A replay log (.mcap), which is only read")->required();
  command.add_option("-o,--out", options->out, "The new log (default: LOG's name and -recovered)")
      ->type_name("FILE");
  command.footer(R"(Examples:
  camrig replay recover logs/main-20260314T120300Z.mcap
  camrig replay recover broken.mcap --out whole.mcap

Every chunk that passes its CRC is kept, and what is lost between them is marked as a gap.
Rotated files that were put end to end are joined. If intact ticks have no place in the new log,
they are listed, and the exit status is 1.)");
  command.callback([&job, options] {
    settle_recover_output(*options);
    job = [options] { return recover_log_file(*options); };
  });
}

}  // namespace camrig
