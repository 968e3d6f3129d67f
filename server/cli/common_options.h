#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "math/frame.h"

namespace CLI {
class App;
class Option;
class Validator;
}  // namespace CLI

// The kinds of option that many subcommands have. Parsing fills what they are given, which must
// live as long as `command`.
namespace camrig {

// 723.5, 723.5s, 12m3.5s or 1h2m. A minus sign before it is for the whole.
std::optional<Seconds> parse_seconds(std::string_view typed);

CLI::Option* add_seconds_option(CLI::App& command, const std::string& name,
                                std::optional<Seconds>& seconds, const std::string& help);

// It may be repeated.
void add_names_option(CLI::App& command, const std::string& name, std::vector<std::string>& names,
                      const std::string& help);

// The frames are listed after `help`.
CLI::Option* add_frame_option(CLI::App& command, const std::string& name,
                              const std::function<void(Frame)>& set, const std::string& help);
// --frame.
CLI::Option* add_frame_option(CLI::App& command, Frame& frame,
                              const std::string& help = "Axes and units");

// Checks for CLI11. Each gives what is wrong with the text, or nothing.

CLI::Validator above_zero_up_to(double most);
// These two are for `add_seconds_option`.
CLI::Validator seconds_above_zero();
CLI::Validator seconds_up_to(Seconds most);

// Of a room, camera, target or clock.
std::string name_problem(const std::string& name);

// For a path whose absence would mean less safety, as from an unset shell variable.
std::string empty_path_problem(const std::string& path);

}  // namespace camrig
