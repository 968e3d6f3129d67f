#include <fmt/format.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/message_differencer.h>

#include "camrig/v1/log.pb.h"
#include "support/matchers.h"
#include "wire/codec.h"
#include "wire/commands.h"
#include "wire/datagram.h"
#include "wire/encoded_frame.h"
#include "wire/frame_draft.h"
#include "wire/frame_parts.h"
#include "wire/poses.h"
#include "wire/salvage.h"

namespace camrig::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

std::vector<std::string> split_bytewise(Encoding encoding, std::string_view stream) {
  MessageSplitter splitter(encoding);
  std::vector<std::string> messages;
  for (const char byte : stream) {
    splitter.push({&byte, 1});
    while (const std::optional<std::string_view> message = splitter.next().value()) {
      messages.emplace_back(*message);
    }
  }
  return messages;
}

Result<Action> read_json(std::string_view json, std::string_view frame = "gltf") {
  v1::ClientMessage message;
  CAMRIG_TRY(decode(Encoding::Json, json, message));
  return read_action(message, {Frame::named(frame).value()});
}

TEST(Framing, MessagesAreReadRightlyAByteAtATime) {
  EXPECT_THAT(split_bytewise(Encoding::Binary, "\0\0\0\2hi\0\0\0\0\0\0\0\1\n\0\0"s),
              ElementsAre("hi", "", "\n"));
  EXPECT_THAT(split_bytewise(Encoding::Json, "{}\r\n\r\n  \n{1}\n{"), ElementsAre("{}\r", "{1}"));
}

TEST(Framing, AnOversizedMessageIsRefusedBeforeItHasAllCome) {
  MessageSplitter binary(Encoding::Binary, 255);
  binary.push("\0\0\1\0"s);
  EXPECT_TRUE(refused(binary.next(), "", "256 bytes long; the limit is 255"));
  MessageSplitter json(Encoding::Json, 255);
  json.push(std::string(256, '{'));
  EXPECT_TRUE(refused(json.next(), "", "limit of 255"));
}

TEST(Codec, AnUnknownJsonFieldIsRefusedByName) {
  EXPECT_TRUE(refused(read_json(R"({"setCamera":{"nmae":"tv"}})"), "nmae", "no field 'nmae'"));
  EXPECT_TRUE(refused(read_json(R"({"helo":{}})"), "helo", "no field 'helo'"));
}

TEST(Codec, AValueThatJsonCannotHoldIsRefusedByItsField) {
  const std::string update =
      R"({"targets":{"updates":[{"name":"a","position":[0.123456789,0.123456789,)";
  EXPECT_TRUE(refused(read_json(update + "1e999]}]}}"), "position", "exceeds the range"));
  EXPECT_TRUE(refused(read_json(update + "NaN]}]}}"), "position", "Unexpected token"));
  EXPECT_TRUE(refused(read_json(R"({"targets":{"time":"soon"}})"), "time", "invalid value"));
  EXPECT_TRUE(refused(read_json(R"({"targets":{"updates":[{"position":{"x":1}}]}})"), "position",
                      "[x, y, z]"));
  EXPECT_TRUE(refused(read_json(R"({"setCamera":{"params":{"a":1,"a":2}}})"), "params",
                      "Repeated map key"));
  EXPECT_TRUE(
      refused(read_json(R"({"input":{"look":[)" + std::string(70000, ',')), "", "65536 values"));
}

TEST(Codec, DeepNestingIsRefusedButBracketsInTextAreNotCounted) {
  const std::string brackets(20000, '[');
  EXPECT_TRUE(refused(read_json(R"({"setCamera":{"params":{"a":)" + brackets), "", "nested 20003"));
  EXPECT_TRUE(refused(read_json(R"({'x"':)" + brackets), "", "nested 20001"));
  EXPECT_TRUE(accepted(read_json(R"({"removeCamera":{"name":"\")" + brackets + R"("}})")));
}

TEST(Codec, TheIdOfARefusedMessageIsSalvaged) {
  const std::string deep = std::string(99, '[') + std::string(99, ']');
  EXPECT_EQ(salvage_id(Encoding::Json, R"({"nonsense":)" + deep + R"(,"id":7})"), 7);
  EXPECT_EQ(salvage_id(Encoding::Json, R"({"hello":{"id":7}})"), std::nullopt);
  EXPECT_EQ(salvage_id(Encoding::Binary, "\x08\x07\x12\x7f"), 7);
}

// Every field is set by reflection, so one that is added to the schema cannot be forgotten.
void fill_every_field(google::protobuf::Message& message) {
  using Field = google::protobuf::FieldDescriptor;
  const auto& access = *message.GetReflection();
  for (int index = 0; index < message.GetDescriptor()->field_count(); ++index) {
    const Field* field = message.GetDescriptor()->field(index);
    if (field->cpp_type() == Field::CPPTYPE_MESSAGE && !field->is_repeated()) {
      fill_every_field(*access.MutableMessage(&message, field));
    } else if (field->cpp_type() == Field::CPPTYPE_MESSAGE) {
      fill_every_field(*access.AddMessage(&message, field));
      access.AddMessage(&message, field);
    } else if (field->is_repeated()) {
      access.AddDouble(&message, field, 1.0 / 3);
      access.AddDouble(&message, field, -1e-300);
    } else if (field->cpp_type() == Field::CPPTYPE_BOOL) {
      access.SetBool(&message, field, true);
    } else {
      const std::string text = field->cpp_type() == Field::CPPTYPE_STRING ? R"('é\\",')" : "2";
      ASSERT_TRUE(google::protobuf::TextFormat::ParseFieldValueFromString(text, field, &message));
    }
  }
}

// The last has the others as its `earlier`.
std::string joined(Encoding encoding, const std::vector<v1::Frame>& frames, std::size_t& bound) {
  std::vector<EncodedFrame> encoded(frames.size());
  std::vector<const EncodedFrame*> run;
  bound = 0;
  for (std::size_t index = 0; index < frames.size(); ++index) {
    encoded[index].assign(encoding, frames[index]);
    run.push_back(&encoded[index]);
    bound += encoded[index].bytes();
  }
  std::string message = "left over";
  EncodedFrame::join(run, message);
  return message;
}

google::protobuf::Struct json_tree(const std::string& json) {
  google::protobuf::Struct tree;
  EXPECT_TRUE(google::protobuf::util::JsonStringToMessage(json, &tree).ok()) << json;
  return tree;
}

TEST(EncodedFrames, JoinedTheySayAllThatProtobufsOwnWritersSay) {
  v1::Frame small;
  small.add_poses()->set_camera(std::string(110, 'c'));
  v1::Frame full;
  fill_every_field(*full.add_poses());
  full.add_poses();
  for (std::vector<v1::Frame> frames :
       {std::vector{full}, {small}, {full, small}, {small, small, full}}) {
    v1::ServerMessage expected;
    for (std::uint64_t tick = 126; v1::Frame & frame : frames) {
      frame.set_tick(tick++);
    }
    *expected.mutable_frame() = frames.back();
    expected.mutable_frame()->mutable_earlier()->Add(frames.begin(), frames.end() - 1);

    std::size_t bound = 0;
    const std::string binary = joined(Encoding::Binary, frames, bound);
    EXPECT_EQ(binary, expected.SerializeAsString());
    EXPECT_LE(binary.size(), bound);
    const std::string json = joined(Encoding::Json, frames, bound);
    EXPECT_TRUE(google::protobuf::util::MessageDifferencer::Equals(
        json_tree(json), json_tree(encode(Encoding::Json, expected))))
        << json;
    EXPECT_LE(json.size(), bound);
  }
}

TEST(Commands, NestedAndDottedParametersAreTheSame) {
  const Action nested = read_json(R"({"setCamera":{"params":{"lens":{"fov":50}}}})").value();
  EXPECT_EQ(std::get<SetCamera>(nested).params, (Params{{"lens.fov", 50}}));
  EXPECT_TRUE(refused(read_json(R"({"setCamera":{"params":{"lens":{"fov":5},"lens.fov":6}}})"),
                      "lens.fov", "twice"));
}

TEST(Commands, TargetsAndLookInputAreConvertedFromTheClientsFrame) {
  const Action feed = read_json(R"({"targets":{"updates":[{"name":"a","position":[100,200,300],
                    "orientation":[0,0,0.70710678,0.70710678]}]}})",
                                "unreal")
                          .value();
  const TargetUpdate& update = std::get<FeedTargets>(feed).updates.at(0);
  EXPECT_TRUE(near(update.position, {2, 3, -1}));
  // A quarter turn about Unreal's +Z faces its +Y, which is to the right.
  EXPECT_TRUE(near(update.orientation.value_or(kUnrotated) * kForward, kRight));

  const Action input = read_json(R"({"input":{"look":[10,20]}})", "unity").value();
  EXPECT_EQ(std::get<ApplyInput>(input).state.look_degrees, Vec2(-10, 20));
}

TEST(Commands, AListOfTheWrongLengthIsRefusedByName) {
  EXPECT_TRUE(refused(read_json(R"({"targets":{"updates":[{"name":"a","position":[1,2]}]}})"),
                      "position", "3 numbers"));
  EXPECT_TRUE(refused(read_json(R"({"input":{"move":[1,0]}})"), "move", "3 numbers"));
}

TEST(Commands, ALoggedCommandKeepsEveryBit) {
  const FeedTargets feed{"game", 0.1, {{"a", {-0.0, 1e-310, 1.0 / 3}, Quat{2, 0, 0.1, 0}, true}}};
  v1::LogCommand logged;
  write_logged({feed, 4, 0.7}, logged);
  v1::LogCommand parsed;
  ASSERT_TRUE(parsed.ParseFromString(logged.SerializeAsString()));
  const Command command = read_logged(parsed).value();
  const auto& read = std::get<FeedTargets>(command.action);
  EXPECT_EQ(std::tie(command.client, command.time, read.clock, read.time),
            std::tuple(4, 0.7, "game", 0.1));
  EXPECT_EQ(read.updates.at(0).position, feed.updates[0].position);
  EXPECT_TRUE(std::signbit(read.updates.at(0).position.x));
  EXPECT_EQ(read.updates.at(0).orientation, feed.updates[0].orientation);
}

std::string mac_in_hex(std::string_view key, std::string_view bytes) {
  const std::string mac = hmac_sha256(key, bytes);
  return fmt::format("{:02x}", fmt::join(std::vector<unsigned char>(mac.begin(), mac.end()), ""));
}

TEST(Datagrams, TheMacIsThatOfRfc4231) {
  EXPECT_EQ(mac_in_hex("Jefe", "what do ya want for nothing?"),
            "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
}

// The values are those of Python's hmac module.
TEST(Datagrams, AMacOwesNothingToTheKeyBeforeIt) {
  EXPECT_EQ(mac_in_hex("a longer key", "x"),
            "fc5075dffd372e04dbcc9b52d10790ccc4fe1514725e0e97c8f8114b3a5a5ac9");
  EXPECT_EQ(mac_in_hex("a", "x"),
            "399b97cd540c0883ac6d1fc22d4e72f6300007cf5954e5a1b306a9e4e02f9029");
  EXPECT_EQ(mac_in_hex({}, "x"),
            "4cbc96099a6467ce002461f10549b4898265ebe6188b45efacc44293516e62c4");
}

TEST(Datagrams, TheEnvelopeNeverAddsMoreThanItsStatedSize) {
  const std::string message(limits::kDatagramBytes - kEnvelopeBytes, 'x');
  EXPECT_EQ(seal_datagram("key", ~0U, ~0ULL, message).size(), limits::kDatagramBytes);
}

TEST(Datagrams, AFrameOfAnySizeGoesInPartsThatFitAndLoseNothing) {
  v1::Frame frame;
  frame.set_tick(~0ULL);
  int targets = 0;
  for (int cameras = 1; cameras <= 40; ++cameras) {
    v1::Pose& pose = *frame.add_poses();
    write_pose(std::string((cameras * 37) % 129, 'c'), {.time = 1, .source_time = 2}, Frame(),
               pose);
    for (int count = cameras % 3 == 0 ? cameras : 0; count > 0; --count, ++targets) {
      pose.add_targets()->set_name(std::string(((count * 53) % 128) + 1, 't'));
    }

    std::set<std::string> cameras_received;
    int targets_received = 0;
    const std::vector<std::string> datagrams = to_datagrams(frame);
    for (std::size_t part = 0; part < datagrams.size(); ++part) {
      ASSERT_LE(datagrams[part].size(), limits::kDatagramBytes);
      v1::ServerMessage message;
      ASSERT_TRUE(message.ParseFromString(datagrams[part]));
      ASSERT_EQ(message.frame().part(), part);
      ASSERT_EQ(message.frame().parts(), datagrams.size() > 1 ? datagrams.size() : 0);
      for (const v1::Pose& received : message.frame().poses()) {
        cameras_received.insert(received.camera());
        targets_received += received.targets_size();
      }
    }
    ASSERT_EQ(cameras_received.size(), cameras);
    ASSERT_EQ(targets_received, targets);
  }
}

TEST(Poses, AngularVelocityIsInDegreesAndInTheFramesHandedness) {
  v1::Pose out;
  const Pose turning_left{.angular_velocity = kUp * kPi};
  write_pose("a", turning_left, Frame::named("unreal").value(), out);
  EXPECT_THAT(out.angular_velocity(), ElementsAre(0, 0, -180));
}

TEST(Poses, ADraftShowsNothingOfTheFrameBeforeIt) {
  const auto directed = [](const Direction& direction) {
    return Pose{.direction = std::make_shared<const Direction>(direction)};
  };
  FrameDraft draft;
  draft.begin(1);
  draft.add("a", directed({.source = "wide", .subject = "ann", .event = "goal"}), Frame())
      .add_targets();
  draft.begin(2);
  draft.add("b", {}, Frame());
  draft.add("c", directed({.source = "close"}), Frame());

  const v1::Frame& frame = draft.frame();
  EXPECT_EQ(frame.tick(), 2);
  ASSERT_EQ(frame.poses_size(), 2);
  EXPECT_FALSE(frame.poses(0).has_direction());
  EXPECT_EQ(frame.poses(0).targets_size(), 0);
  EXPECT_EQ(frame.poses(1).direction().source(), "close");
  EXPECT_EQ(frame.poses(1).direction().subject(), "");
  EXPECT_EQ(frame.poses(1).direction().event(), "");
}

}  // namespace
}  // namespace camrig::test
