#pragma once

#include "fuzz/target.h"

namespace google::protobuf {
class Message;
}

// Changes to Protobuf messages that leave them well formed. They go by the schema, so a new message
// is fuzzed with no change here.
namespace camrig::fuzz {

// Sets, clears or changes one field, at any depth.
void mutate_message(google::protobuf::Message& message, Random& random);

// Gives the field of this number a value that is likely to make sense.
void fill_field(google::protobuf::Message& message, int number, Random& random);

// The JSON names of all that a client can send.
Strings request_words();

}  // namespace camrig::fuzz
