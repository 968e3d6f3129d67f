#include "wire/codec.h"

#include <array>

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/stubs/logging.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/wire_format_lite.h>

#include "base/server_limits.h"
#include "base/text.h"
#include "camrig/v1/camrig.pb.h"

namespace camrig {
namespace {

namespace pb = google::protobuf;

// Calls `visit(position, depth, in_text)` for each byte of JSON. Brackets count as inside what they
// enclose.
template <typename Visit>
void walk_json(std::string_view json, Visit visit) {
  int depth = 0;
  char open_quote = 0;  // Protobuf's reader takes single quotes too.
  bool escaped = false;
  for (std::size_t position = 0; position < json.size(); ++position) {
    const char letter = json[position];
    const bool in_text = open_quote != 0;
    if (in_text) {
      open_quote = !escaped && letter == open_quote ? '\0' : open_quote;
      escaped = !escaped && letter == '\\';
    } else if (letter == '"' || letter == '\'') {
      open_quote = letter;
    }
    depth += !in_text && (letter == '{' || letter == '[') ? 1 : 0;
    visit(position, depth, in_text);
    depth -= !in_text && (letter == '}' || letter == ']') ? 1 : 0;
  }
}

std::string_view unquoted(std::string_view key) {
  constexpr std::string_view kAround = " \t\r\n\"'";
  key.remove_prefix(std::min(key.find_first_not_of(kAround), key.size()));
  return key.substr(0, key.find_last_not_of(kAround) + 1);
}

// Protobuf's reader drops a null in a list and flattens a list in a list, so that [1,null,2,3]
// would pass for a position. This finds the first of either. Parameters keep both, and check their
// own.
class ListCheck {
 public:
  explicit ListCheck(std::string_view json) : json_(json) {}

  // Takes each byte that is outside text, in order.
  void visit(std::size_t position, int depth) {
    if (depth < 1 || depth > limits::kNestingDepth) {
      return;
    }
    Scope& scope = scopes_[static_cast<std::size_t>(depth)];
    const char letter = json_[position];
    if (letter == '{' || letter == '[') {
      const Scope& outer = scopes_[static_cast<std::size_t>(depth) - 1];
      scope = {outer.field, letter == '[', outer.in_params || outer.field == "params"};
      key_start_ = position + 1;
      if (scope.is_list) {
        refuse_in(outer, "another list");
      }
    } else if (letter == ',') {
      key_start_ = position + 1;
    } else if (letter == ':') {
      scope.field = unquoted(json_.substr(key_start_, position - key_start_));
      key_start_ = position + 1;
    } else if (letter == 'n' && json_.substr(position).starts_with("null")) {
      refuse_in(scope, "null, which is how JavaScript writes NaN and infinity");
    }
  }

  [[nodiscard]] const Result<>& outcome() const { return outcome_; }

 private:
  struct Scope {
    std::string_view field;  // An object's latest key, or the key that a list is under.
    bool is_list = false;
    bool in_params = false;
  };

  void refuse_in(const Scope& scope, std::string_view what) {
    if (outcome_ && scope.is_list && !scope.in_params && !scope.field.empty()) {
      outcome_ = invalid_field(printable(scope.field), "is a list that cannot hold {}", what);
    }
  }

  std::string_view json_;
  std::array<Scope, limits::kNestingDepth + 1> scopes_{};  // By depth.
  std::size_t key_start_ = 0;
  Result<> outcome_;
};

// The last key that starts before `position`.
std::string_view key_before(std::string_view json, std::size_t position) {
  const std::size_t colon = json.rfind(':', position);
  const std::size_t close = colon == std::string_view::npos ? colon : json.rfind('"', colon);
  if (close == std::string_view::npos || close == 0) {
    return {};
  }
  const std::size_t start = json.rfind('"', close - 1) + 1;
  return json.substr(start, close - start);
}

// Protobuf reports "field: Cannot find field.", "(path.field): invalid value ...", or a fault of
// syntax as three lines: the cause, an excerpt, and a caret under the place.
Error json_error(std::string_view report, std::string_view json) {
  constexpr std::string_view kUnknown = ": Cannot find field.";
  if (report.ends_with(kUnknown)) {
    report.remove_suffix(kUnknown.size());
    const std::string field = printable(report.substr(report.find_last_of(" )") + 1));
    return {.message = fmt::format("the protocol has no field '{}' there", field), .field = field};
  }
  constexpr std::string_view kObjectForList = "Starting an object on a scalar field for type ";
  if (const std::size_t found = report.find(kObjectForList); found != std::string_view::npos) {
    return invalid_field(printable(report.substr(found + kObjectForList.size())),
                         "cannot be an object; a vector is written [x, y, z]")
        .value();
  }
  std::string_view field;
  const std::size_t caret_line = report.rfind('\n');
  if (report.ends_with('^') && caret_line != report.find('\n')) {
    const std::size_t excerpt_line = report.find('\n');
    const std::size_t start =
        json.find(report.substr(excerpt_line + 1, caret_line - excerpt_line - 1));
    field = key_before(json, std::min(start, json.size()) + (report.size() - caret_line - 2));
    report = report.substr(0, excerpt_line);
  } else if (report.starts_with('(')) {
    const std::string_view path = report.substr(0, report.find(')'));
    // "fields" is the inside of a Struct, which a JSON user never sees.
    field = path.substr(0, path.find(".fields["));
    field = field.substr(field.find_last_of("(.") + 1);
    report.remove_prefix(std::min(report.find_first_not_of("): ", path.size()), report.size()));
  }
  const std::string place = field.empty() ? "" : fmt::format(" at {}", quote(field));
  return {.message = fmt::format("the message is not valid{}: {}", place, printable(report)),
          .field = printable(field)};
}

// Each value but the first follows a comma or opens a list.
bool has_too_many_values(std::string_view json) {
  const auto starts_value = [](char letter) { return letter == ',' || letter == '['; };
  return static_cast<std::size_t>(std::ranges::count_if(json, starts_value)) > limits::kJsonValues;
}

Result<> decode_json(std::string_view json, v1::ClientMessage& out, int nesting) {
  // Protobuf's JSON reader takes a microsecond a value, and quadratic time over deep nesting.
  int deepest = 0;
  ListCheck lists(json);
  walk_json(json, [&](std::size_t position, int depth, bool in_text) {
    deepest = std::max(deepest, depth);
    if (!in_text) {
      lists.visit(position, depth);
    }
  });
  if (deepest > nesting) {
    return naming_limit(
        "nesting", invalid("the message is nested {} deep; the limit is {}", deepest, nesting));
  }
  if (has_too_many_values(json)) {
    return over_limit("json_values", "the message has over {} values; split it, or send binary",
                      limits::kJsonValues);
  }
  const pb::util::Status status = pb::util::JsonStringToMessage({json.data(), json.size()}, &out);
  if (!status.ok()) {
    return Failure(json_error(status.message().as_string(), json));
  }
  return lists.outcome();
}

pb::io::CodedInputStream stream_of(std::string_view bytes) {
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  return pb::io::CodedInputStream(data, static_cast<int>(bytes.size()));
}

// Protobuf does not say why it refused a message. This tells depth from damage.
bool nests_deeper(std::string_view bytes, const pb::Descriptor& type, int depth) {
  using Format = pb::internal::WireFormatLite;
  if (depth < 0) {
    return true;
  }
  pb::io::CodedInputStream stream = stream_of(bytes);
  for (std::uint32_t tag = stream.ReadTag(); tag != 0; tag = stream.ReadTag()) {
    const pb::FieldDescriptor* field = type.FindFieldByNumber(Format::GetTagFieldNumber(tag));
    if (field != nullptr && field->message_type() != nullptr &&
        Format::GetTagWireType(tag) == Format::WIRETYPE_LENGTH_DELIMITED) {
      int size = 0;
      if (!stream.ReadVarintSizeAsInt(&size) || !stream.Skip(size)) {
        return false;
      }
      if (nests_deeper(bytes.substr(stream.CurrentPosition() - size, size), *field->message_type(),
                       depth - 1)) {
        return true;
      }
    } else if (!Format::SkipField(&stream, tag)) {
      return false;
    }
  }
  return false;
}

Result<> decode_binary(std::string_view bytes, v1::ClientMessage& out, int nesting) {
  pb::io::CodedInputStream stream = stream_of(bytes);
  // One level of a parameter is up to three messages: Struct, its map entry and Value.
  stream.SetRecursionLimit(3 * nesting);
  if (out.ParseFromCodedStream(&stream) && stream.ConsumedEntireMessage()) {
    return {};
  }
  if (nests_deeper(bytes, *v1::ClientMessage::descriptor(), 3 * nesting)) {
    return naming_limit("nesting", invalid("the message is nested over {} deep", nesting));
  }
  return invalid(
      "the message is not a ClientMessage: it is cut short, damaged, or has text that is not "
      "UTF-8");
}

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

v1::Error::Code wire_code(ErrorCode code) {
  switch (code) {
    case ErrorCode::InvalidArgument:
      return v1::Error::INVALID_ARGUMENT;
    case ErrorCode::NotFound:
      return v1::Error::NOT_FOUND;
    case ErrorCode::FailedPrecondition:
      return v1::Error::FAILED_PRECONDITION;
    case ErrorCode::ResourceExhausted:
      return v1::Error::RESOURCE_EXHAUSTED;
    case ErrorCode::Unavailable:
      return v1::Error::UNAVAILABLE;
    case ErrorCode::Unauthenticated:
      return v1::Error::UNAUTHENTICATED;
    case ErrorCode::PermissionDenied:
      return v1::Error::PERMISSION_DENIED;
  }
  return v1::Error::UNKNOWN;
}

}  // namespace

Result<> decode(Encoding encoding, std::string_view bytes, v1::ClientMessage& out, int nesting) {
  // Protobuf would otherwise let any client write to the server's standard error.
  const pb::LogSilencer silence;
  return encoding == Encoding::Json ? decode_json(bytes, out, nesting)
                                    : decode_binary(bytes, out, nesting);
}

std::optional<std::uint32_t> salvage_id(Encoding encoding, std::string_view bytes) {
  const pb::LogSilencer silence;
  return encoding == Encoding::Json ? salvage_json_id(bytes) : salvage_binary_id(bytes);
}

LostPart salvage_level_part(Encoding encoding, std::string_view bytes) {
  return encoding == Encoding::Json ? salvage_json_part(bytes) : salvage_binary_part(bytes);
}

std::string encode(Encoding encoding, const v1::ServerMessage& message) {
  if (encoding == Encoding::Binary) {
    return message.SerializeAsString();
  }
  pb::util::JsonPrintOptions options;
  options.always_print_primitive_fields = true;
  std::string json;
  // This fails only for types that the schema does not use.
  std::ignore = pb::util::MessageToJsonString(message, &json, options);
  return json;
}

v1::ServerMessage error_message(const Error& error, bool closing) {
  v1::ServerMessage message;
  v1::Error& out = *message.mutable_error();
  out.set_code(wire_code(error.code));
  out.set_message(error.message);
  out.set_field(error.field);
  out.set_limit(error.limit);
  out.set_closing(closing);
  return message;
}

}  // namespace camrig
