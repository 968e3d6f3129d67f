#include "wire/codec.h"

#include <array>

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/stubs/logging.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/wire_format_lite.h>

#include "base/server_limits.h"
#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "wire/scanning.h"

namespace camrig {
namespace {

namespace pb = google::protobuf;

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
