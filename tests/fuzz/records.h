#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/random.h"

// An input that is a series of messages. Each is a tag, a length in 2 bytes, and the message, so
// any bytes are such a series, and one message can change without spoiling those after it.
namespace camrig::fuzz {

struct Record {
  std::uint8_t tag = 0;  // What to do with it. Each target has its own meanings.
  std::string bytes;
};

using Records = std::vector<Record>;

// At most 64, which bounds the time that one input takes.
Records records_of(std::string_view input);
std::string input_of(const Records& records);

// Changes a record with knowledge of its format. It makes one up if given no bytes.
using MutateRecord = std::function<void(Record& record, Random& random)>;

// Adds, drops, repeats, moves or changes one record.
void mutate_records(std::string& input, Random& random, const MutateRecord& mutate);

}  // namespace camrig::fuzz
