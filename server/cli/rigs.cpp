#include <memory>

#include <CLI/CLI.hpp>

#include "cli/common_options.h"
#include "cli/subcommand.h"
#include "files/reference.h"

namespace camrig {
namespace {

struct RigsOptions {
  std::string name;
  Frame frame;
  bool markdown = false;
};

Result<> show_rigs(const RigsOptions& options) {
  Result<std::string> text = catalogue_list();
  if (options.markdown) {
    text = reference_page();
  } else if (!options.name.empty()) {
    text = kind_help(options.name, options.frame);
  }
  CAMRIG_TRY(text);
  fmt::print("{}", *text);
  return {};
}

}  // namespace

void add_rigs(CLI::App& app, Job& job) {
  const auto options = std::make_shared<RigsOptions>();
  CLI::App& command = *app.add_subcommand("rigs", "List the rigs and movers, or explain one");
  CLI::Option* name = command.add_option("RIG", options->name, "A rig or mover to explain");
  CLI::Option* frame = add_frame_option(command, options->frame, "Of the defaults and ranges");
  command.add_flag("--markdown", options->markdown, "Print the whole reference page")
      ->excludes(name, frame);
  command.footer(R"(Examples:
  camrig rigs
  camrig rigs chase
  camrig rigs orbit --frame unreal)");
  command.callback([&job, options] { job = [options] { return show_rigs(*options); }; });
}

}  // namespace camrig
