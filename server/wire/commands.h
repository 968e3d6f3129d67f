#pragma once

#include <string>

#include "base/result.h"
#include "math/frame.h"
#include "room/command.h"

namespace camrig::v1 {
class ClientMessage;
class LogCommand;
class LogTick;
}  // namespace camrig::v1

// Commands to and from Protobuf. Reading checks shapes and converts frames; the room checks values.
namespace camrig {

// What a client said of itself in its hello.
struct Dialect {
  Frame frame;
  std::string clock;
};

// Fails if the message is not one that changes a room.
Result<Action> read_action(const v1::ClientMessage& message, const Dialect& dialect);

// For a client whose hello named the gltf frame, or for parameters the frame that they carry.
// `ClientLeft` has no message, and `SetLevel` needs several: see wire/scenery.h.
v1::ClientMessage to_message(const Action& action);

// These two keep every bit, so that a log runs again exactly.
void write_logged(const Command& command, v1::LogCommand& out);
// A level is logged apart from the command that sets it. `level` is the last that the log held.
Result<Command> read_logged(const v1::LogCommand& logged,
                            const std::shared_ptr<const Level>& level = nullptr);

struct Imprint;
void write_imprint(const Imprint& imprint, v1::LogTick& out);
// The values have been checked.
Result<> read_imprint(const v1::LogTick& tick, Imprint& out);

}  // namespace camrig
