#include "wire/salvage.h"

#include <google/protobuf/stubs/logging.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/wire_format_lite.h>

#include "camrig/v1/camrig.pb.h"
#include "wire/scanning.h"

namespace camrig {
namespace {

namespace pb = google::protobuf;

std::optional<std::uint32_t> salvage_json_id(std::string_view json) {
  std::string shallow;
  int last_depth = 0;
  walk_json(json, [&](std::size_t position, int depth, bool /*in_text*/) {
    if (depth <= 1) {
      shallow += json[position];
    } else if (last_depth <= 1) {
      shallow += "null";
    }
    last_depth = depth;
  });
  if (has_too_many_values(shallow)) {
    return std::nullopt;
  }
  pb::util::JsonParseOptions options;
  options.ignore_unknown_fields = true;
  // It has the same `id`, and takes none of a client's other fields.
  v1::ServerMessage carrier;
  const bool read = pb::util::JsonStringToMessage(shallow, &carrier, options).ok();
  return read && carrier.has_id() ? std::optional(carrier.id()) : std::nullopt;
}

std::optional<std::uint32_t> salvage_binary_id(std::string_view bytes) {
  using Format = pb::internal::WireFormatLite;
  constexpr std::uint32_t kIdTag =
      Format::MakeTag(v1::ClientMessage::kIdFieldNumber, Format::WIRETYPE_VARINT);
  pb::io::CodedInputStream stream = stream_of(bytes);
  for (std::uint32_t tag = stream.ReadTag(); tag != 0; tag = stream.ReadTag()) {
    if (tag == kIdTag) {
      std::uint32_t id = 0;
      return stream.ReadVarint32(&id) ? std::optional(id) : std::nullopt;
    }
    if (!Format::SkipField(&stream, tag)) {
      break;
    }
  }
  return std::nullopt;
}

LostPart salvage_json_part(std::string_view json) {
  bool is_part = false;
  bool has_more = false;
  bool is_closed = false;  // If not, `more` may have been cut off.
  std::string_view key;
  std::size_t start = 0;  // Of the key or value being passed.
  walk_json(json, [&](std::size_t position, int depth, bool in_text) {
    const char letter = json[position];
    if (in_text || (letter != '{' && letter != '}' && letter != ',' && letter != ':')) {
      return;
    }
    const std::string_view word = unquoted(json.substr(start, position - start));
    start = position + 1;
    has_more = has_more || (key == "more" && word != "false");
    key = letter == ':' ? word : std::string_view();
    is_part = is_part || (depth == 1 && (key == "setLevel" || key == "set_level"));
    is_closed = letter == '}' && depth == 1;
  });
  if (!is_part) {
    return LostPart::Unknown;
  }
  return is_closed && !has_more ? LostPart::Last : LostPart::Any;
}

// A part is unreadable in binary only if it is damaged, so its `more` cannot be trusted.
LostPart salvage_binary_part(std::string_view bytes) {
  using Format = pb::internal::WireFormatLite;
  pb::io::CodedInputStream stream = stream_of(bytes);
  for (std::uint32_t tag = stream.ReadTag(); tag != 0; tag = stream.ReadTag()) {
    if (Format::GetTagFieldNumber(tag) == v1::ClientMessage::kSetLevelFieldNumber) {
      return LostPart::Any;
    }
    if (!Format::SkipField(&stream, tag)) {
      break;
    }
  }
  return LostPart::Unknown;
}

}  // namespace

std::optional<std::uint32_t> salvage_id(Encoding encoding, std::string_view bytes) {
  const pb::LogSilencer silence;
  return encoding == Encoding::Json ? salvage_json_id(bytes) : salvage_binary_id(bytes);
}

LostPart salvage_level_part(Encoding encoding, std::string_view bytes) {
  return encoding == Encoding::Json ? salvage_json_part(bytes) : salvage_binary_part(bytes);
}

}  // namespace camrig
