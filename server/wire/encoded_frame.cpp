#include "wire/encoded_frame.h"

#include <array>

#include <google/protobuf/io/coded_stream.h>

#include "camrig/v1/camrig.pb.h"
#include "wire/frame_json.h"

namespace camrig {
namespace {

using google::protobuf::io::CodedOutputStream;

constexpr std::string_view kJsonOpening = R"({"frame":{)";
constexpr std::string_view kJsonEarlier = R"(,"earlier":[)";
constexpr std::string_view kJsonClosing = "]}}";

// With its tag, which is one byte.
std::size_t field_bytes(std::size_t length) {
  return 1 + CodedOutputStream::VarintSize64(length) + length;
}

// The tag and length of a field that holds a message.
void open_field(std::uint8_t number, std::size_t length, std::string& out) {
  constexpr unsigned kLengthDelimited = 2;
  std::array<std::uint8_t, 11> head{static_cast<std::uint8_t>((number * 8U) + kLengthDelimited)};
  const std::uint8_t* const end = CodedOutputStream::WriteVarint64ToArray(length, &head[1]);
  out.append(reinterpret_cast<const char*>(head.data()), end - head.data());
}

}  // namespace

void EncodedFrame::assign(Encoding encoding, const v1::Frame& frame) {
  encoding_ = encoding;
  if (encoding == Encoding::Binary) {
    frame.SerializeToString(&fields_);
  } else {
    write_frame_fields_json(frame, fields_);
  }
}

std::size_t EncodedFrame::bytes() const {
  // The newest frame's length covers the earlier ones too, and may so take a byte more.
  return encoding_ == Encoding::Binary
             ? field_bytes(fields_.size()) + (fields_.size() < 128 ? 1 : 0)
             : kJsonOpening.size() + fields_.size() + kJsonEarlier.size() + kJsonClosing.size();
}

void EncodedFrame::join(std::span<const EncodedFrame* const> frames, std::string& message) {
  message.clear();
  const EncodedFrame& newest = *frames.back();
  const auto join_in = newest.encoding_ == Encoding::Binary ? join_binary : join_json;
  join_in(newest, frames.first(frames.size() - 1), message);
}

void EncodedFrame::join_binary(const EncodedFrame& newest,
                               std::span<const EncodedFrame* const> earlier, std::string& message) {
  std::size_t length = newest.fields_.size();
  for (const EncodedFrame* frame : earlier) {
    length += field_bytes(frame->fields_.size());
  }
  open_field(v1::ServerMessage::kFrameFieldNumber, length, message);
  message += newest.fields_;
  for (const EncodedFrame* frame : earlier) {
    open_field(v1::Frame::kEarlierFieldNumber, frame->fields_.size(), message);
    message += frame->fields_;
  }
}

void EncodedFrame::join_json(const EncodedFrame& newest,
                             std::span<const EncodedFrame* const> earlier, std::string& message) {
  message.append(kJsonOpening).append(newest.fields_).append(kJsonEarlier);
  for (std::string_view opening = "{"; const EncodedFrame* frame : earlier) {
    message.append(opening).append(frame->fields_).append(kJsonEarlier).append("]}");
    opening = ",{";
  }
  message += kJsonClosing;
}

}  // namespace camrig
