#pragma once

#include <functional>
#include <optional>
#include <string>

#include "files/exports/exporter.h"

namespace CLI {
class App;
}

namespace camrig {

// Where poses go, as `bake` and `replay reshoot` are told it.
struct ExportOptions {
  std::string out;
  std::optional<std::string> cuts;
  std::optional<double> fps;
};

// Parsing fills `options`, which must live as long as `command`.
void add_export_options(CLI::App& command, ExportOptions& options);

// Throws a CLI11 error.
void check_export_usage(const ExportOptions& options);

// Runs a take, and gives each frame to the listener.
using Filming = std::function<Result<>(OutputFile& output, const BakeListener& listener)>;

// Makes the files, which appear only if all goes well, and shows the progress. `exporter` is null
// if `film` writes the output itself. `what` is the job's name, for messages.
Result<> write_export(const ExportOptions& options, std::string_view what, Exporter* exporter,
                      const Filming& film);

}  // namespace camrig
