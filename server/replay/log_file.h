#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/result.h"
#include "replay/mcap/writer.h"

// Where logs go on disk.
namespace camrig {

struct LogFile {
  std::filesystem::path path;
  mcap::Sink sink;  // Holds nothing back. The file closes when this is destroyed.
};

// Creates `directory` if need be, and checks that a file can be made in it.
Result<> prepare_log_directory(const std::filesystem::path& directory);

// Such as "main-20260314T120300Z": safe as a file name and as a shell word, whatever `room` holds.
std::string log_stem(std::string_view room, mcap::Nanos start_unix);

// A new file `stem`.mcap, or if that exists `stem`-2.mcap and so on.
Result<LogFile> create_log_file(const std::filesystem::path& directory, std::string_view stem);

}  // namespace camrig
