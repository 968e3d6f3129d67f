#include "cli/serving/record_options.h"

#include <map>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "files/tables/cells.h"

namespace camrig {
namespace {

// A kind of amount that is typed as a number and a unit.
struct Quantity {
  std::map<std::string, double> units;  // In lower case.
  double least = 0;
  std::string_view wanted;

  [[nodiscard]] double read(const std::string& option, const std::string& text) const {
    constexpr double kMost = 1e18;
    const std::size_t split = std::min(text.find_first_not_of("0123456789. "), text.size());
    const auto unit = units.find(lower_case(text.substr(split)));
    const double number = parse_number(CLI::detail::trim_copy(text.substr(0, split))).value_or(0);
    if (unit == units.end() || number * unit->second < least || number * unit->second > kMost) {
      throw CLI::ValidationError(option, fmt::format("must be {}, not {}", wanted, quote(text)));
    }
    return number * unit->second;
  }
};

const Quantity kFileSize{{{"", 1},
                          {"b", 1},
                          {"k", 1e3},
                          {"kb", 1e3},
                          {"kib", 0x1p10},
                          {"m", 1e6},
                          {"mb", 1e6},
                          {"mib", 0x1p20},
                          {"g", 1e9},
                          {"gb", 1e9},
                          {"gib", 0x1p30},
                          {"t", 1e12},
                          {"tb", 1e12},
                          {"tib", 0x1p40}},
                         1e5,
                         "a size of at least 100kB, such as 500MB or 2GiB"};

const Quantity kFileTime{{{"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}},
                         1,
                         "a time of at least 1 s, such as 90s, 15min or 2h"};

}  // namespace

void add_record_options(CLI::App& command, RecordChoice& choice) {
  RecordOptions& options = choice.options;
  CLI::Option* const record =
      command.add_option("--record", choice.folder, "Write replay logs of each room here")
          ->type_name("DIR")
          ->group("Recording");
  const auto add_amount = [&](const std::string& name, const Quantity& quantity, auto store,
                              const std::string& help) {
    const auto take = [name, &quantity, store](const std::string& text) {
      store(quantity.read(name, text));
    };
    return command.add_option_function<std::string>(name, take, help)
        ->type_name(&quantity == &kFileSize ? "SIZE" : "TIME");
  };
  for (CLI::Option* const option : {
           command.add_flag("--record-on-request", options.on_request,
                            "Write nothing until asked, as by `camrig ctl record`"),
           command.add_flag_callback(
               "--record-without-poses", [&options] { options.with_poses = false; },
               "Leave poses out, for very large rooms; the same build can make them again"),
           add_amount(
               "--rotate-size", kFileSize,
               [&options](double size) { options.rotate_bytes = static_cast<std::uint64_t>(size); },
               "Start a new file at this size (default: 1GB)"),
           add_amount(
               "--rotate-time", kFileTime,
               [&options](double time) { options.rotate_seconds = time; },
               "Start a new file after this long (default: 1h)"),
           add_amount(
               "--max-disk", kFileSize,
               [&options](double size) { options.disk_bytes = static_cast<std::uint64_t>(size); },
               "Delete the oldest logs in DIR to stay within this (default: delete none)"),
       }) {
    option->needs(record)->group("Recording");
  }
}

void add_resume_option(CLI::App& command, RecordChoice& choice) {
  command
      .add_flag("--resume", choice.resume, "Bring back the rooms that the logs in DIR left open")
      ->needs("--record")
      ->excludes("--record-on-request")
      ->group("Recording");
}

}  // namespace camrig
