#pragma once

#include <string>

#include "files/exports/exporter.h"

namespace camrig {

// By its ending, in any letter case.
bool names_a_log(const std::string& path);

// As `export_format_of`, with the replay log as one more format.
Result<ExportFormat> take_format_of(const std::string& path);

}  // namespace camrig
