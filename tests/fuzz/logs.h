#pragma once

#include <memory>
#include <string>

#include "fuzz/records.h"
#include "playback/log_show.h"
#include "replay/log_format.h"

// Logs as records, each a message with its topic in its tag.
namespace camrig::fuzz {

LogTopic topic_of(const Record& record);

// A few seconds of the stage with this camera, and two checkpoints. The first record is the header.
Records record_stage(const SetCamera& camera);

// A sound MCAP file of these messages, whatever they hold. A header that names no build gets this
// one's name, so that an input outlives the build that found it.
std::string compose_log(const Records& records);

Result<std::unique_ptr<LogPlayer>> player_of(const std::string& log, RerunScope scope);

// As `camrig replay play` serves it.
Result<std::shared_ptr<Show>> show_of(const std::string& log);

}  // namespace camrig::fuzz
