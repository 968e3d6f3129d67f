#include "fuzz/messages.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "fuzz/values.h"
#include "wire/values.h"

namespace camrig::fuzz {
namespace {

namespace pb = google::protobuf;
using Field = pb::FieldDescriptor;

void fill_message(pb::Message& message, Random& random);

std::uint64_t any_whole(std::uint64_t old, Random& random) {
  if (!random.one_in(4)) {
    return random.one_of<std::uint64_t>({old + 1, old - 1, random.below(4), random.below(4)});
  }
  return random.one_of<std::uint64_t>({1000, 1ULL << random.below(64), ~0ULL >> random.below(64)});
}

std::string text_for(const Field& field, Random& random) {
  const std::string& name = field.name();
  const std::string& owner = field.containing_type()->name();
  if (name.starts_with("camera") || (name == "name" && owner.ends_with("Camera"))) {
    return any_camera(random);
  }
  if (name == "rig" || name == "mover") {
    const std::vector<const Kind*> kinds = name == "rig" ? rig_kinds() : mover_kinds();
    return std::string(random.pick(kinds)->name);
  }
  if (name == "frame") {
    const std::span<const Frame> frames = Frame::all();
    return std::string(random.pick(frames).name());
  }
  return name == "room" ? random.one_of({"main", "other"}) : any_target(random);
}

// Saved state is mostly numbers of 8 bytes, and does not load if any of it moves.
void mutate_saved(std::string& bytes, Random& random) {
  const std::uint64_t word =
      random.one_in(2) ? std::bit_cast<std::uint64_t>(any_number(random)) : any_whole(0, random);
  if (bytes.size() < sizeof word || random.one_in(4)) {
    mutate_bytes(bytes);
  } else if (random.one_in(2)) {
    random.pick(bytes) = static_cast<char>(any_whole(0, random));
  } else {
    std::memcpy(&bytes[random.below(bytes.size() - sizeof word + 1)], &word, sizeof word);
  }
}

void mutate_text(std::string& text, const Field& field, Random& random) {
  if (field.type() == Field::TYPE_BYTES && !text.empty()) {
    mutate_saved(text, random);
  } else if (text.empty() || !random.one_in(3)) {
    text = text_for(field, random);
  } else {
    // Text that is not UTF-8 spoils its whole message, which changes of bytes already try.
    mutate_bytes(text);
    text = printable(text);
  }
}

void mutate_single(pb::Message& message, const Field* field, Random& random) {
  const pb::Reflection& access = *message.GetReflection();
  switch (field->cpp_type()) {
    case Field::CPPTYPE_DOUBLE:
      access.SetDouble(&message, field, any_number(random));
      break;
    case Field::CPPTYPE_BOOL:
      access.SetBool(&message, field, !access.GetBool(message, field));
      break;
    case Field::CPPTYPE_ENUM:
      access.SetEnumValue(&message, field, random.index(field->enum_type()->value_count() + 1));
      break;
    case Field::CPPTYPE_INT32:
      access.SetInt32(&message, field, static_cast<std::int32_t>(any_whole(0, random)));
      break;
    case Field::CPPTYPE_UINT32:
      access.SetUInt32(
          &message, field,
          static_cast<std::uint32_t>(any_whole(access.GetUInt32(message, field), random)));
      break;
    case Field::CPPTYPE_UINT64:
      access.SetUInt64(&message, field, any_whole(access.GetUInt64(message, field), random));
      break;
    case Field::CPPTYPE_STRING: {
      std::string text = access.GetString(message, field);
      mutate_text(text, *field, random);
      access.SetString(&message, field, std::move(text));
      break;
    }
    case Field::CPPTYPE_MESSAGE:
      (access.HasField(message, field) ? mutate_message : fill_message)(
          *access.MutableMessage(&message, field), random);
      break;
    default:  // The schema has no others.
      break;
  }
}

void add_item(pb::Message& message, const Field* field, Random& random) {
  const pb::Reflection& access = *message.GetReflection();
  if (field->cpp_type() == Field::CPPTYPE_MESSAGE) {
    fill_message(*access.AddMessage(&message, field), random);
  } else if (field->cpp_type() == Field::CPPTYPE_STRING) {
    access.AddString(&message, field, text_for(*field, random));
  } else if (field->cpp_type() == Field::CPPTYPE_DOUBLE) {
    access.AddDouble(&message, field, any_number(random));
  } else if (field->cpp_type() == Field::CPPTYPE_UINT32) {
    access.AddUInt32(&message, field, static_cast<std::uint32_t>(random.below(3)));
  }
}

// As many as its readers expect.
int usual_count(const Field& field) {
  if (field.cpp_type() == Field::CPPTYPE_MESSAGE || field.cpp_type() == Field::CPPTYPE_STRING) {
    return 1;
  }
  const std::string& name = field.name();
  if (name == "look" || name == "pan") {
    return 2;
  }
  if (name == "vertices") {
    return 9;
  }
  return name.ends_with("orientation") ? 4 : 3;
}

void mutate_repeated(pb::Message& message, const Field* field, Random& random) {
  const pb::Reflection& access = *message.GetReflection();
  const int size = access.FieldSize(message, field);
  if (size == 0 || random.one_in(4)) {
    for (int left = usual_count(*field); left > 0; --left) {
      add_item(message, field, random);
    }
    return;
  }
  const int at = random.index(size);
  if (field->cpp_type() == Field::CPPTYPE_MESSAGE && !random.one_in(8)) {
    mutate_message(*access.MutableRepeatedMessage(&message, field, at), random);
    return;
  }
  if (!random.one_in(8)) {
    add_item(message, field, random);
  }
  access.SwapElements(&message, field, at, access.FieldSize(message, field) - 1);
  access.RemoveLast(&message, field);
}

// Adds parameters that suit the rig or the mover that the message names.
void add_params(pb::Message& message, const Field* field, Random& random) {
  const auto* const camera = dynamic_cast<const v1::SetCamera*>(&message);
  const auto* const target = dynamic_cast<const v1::SetTarget*>(&message);
  const std::vector<const Kind*> kinds = target != nullptr ? mover_kinds() : rig_kinds();
  const Kind* kind = random.pick(kinds);
  for (const Kind* each : kinds) {
    const bool is_named = (camera != nullptr && camera->rig() == each->name) ||
                          (target != nullptr && target->mover() == each->name);
    kind = is_named ? each : kind;
  }
  pb::Struct more;
  write_params(any_params(kind->table, 1 + random.below(3), random), more);
  message.GetReflection()->MutableMessage(&message, field)->MergeFrom(more);
}

void mutate_field(pb::Message& message, const Field* field, Random& random) {
  const bool is_new = !field->is_repeated() && !message.GetReflection()->HasField(message, field);
  if (field->name() == "params" && (is_new || !random.one_in(4))) {
    add_params(message, field, random);
  } else if (field->is_repeated()) {
    mutate_repeated(message, field, random);
  } else {
    mutate_single(message, field, random);
  }
}

void fill_message(pb::Message& message, Random& random) {
  const pb::Descriptor& type = *message.GetDescriptor();
  // These hold more of their own kind, with no end.
  if (type.file()->package() != "camrig.v1") {
    return;
  }
  for (int at = 0; at < type.field_count(); ++at) {
    const Field* const field = type.field(at);
    const std::string& name = field->name();
    const bool is_needed = at == 0 || name == "rig" || name == "mover" || name == "params" ||
                           name == "updates" || name == "position";
    if (is_needed || random.one_in(2)) {
      mutate_field(message, field, random);
    }
  }
}

void gather_field_names(const pb::Descriptor& type, std::set<std::string>& words) {
  for (int at = 0; at < type.field_count(); ++at) {
    const Field& field = *type.field(at);
    words.insert(fmt::format("\"{}\":", field.json_name()));
    if (field.message_type() != nullptr && field.message_type()->file() == type.file()) {
      gather_field_names(*field.message_type(), words);
    }
  }
}

}  // namespace

void mutate_message(pb::Message& message, Random& random) {
  const pb::Descriptor& type = *message.GetDescriptor();
  std::vector<const Field*> fields;
  message.GetReflection()->ListFields(message, &fields);
  if (!fields.empty() && random.one_in(16)) {
    message.GetReflection()->ClearField(&message, random.pick(fields));
  } else if (!fields.empty() && !random.one_in(4)) {
    mutate_field(message, random.pick(fields), random);
  } else if (type.field_count() > 0) {
    mutate_field(message, type.field(random.index(type.field_count())), random);
  }
}

void fill_field(pb::Message& message, int number, Random& random) {
  mutate_field(message, message.GetDescriptor()->FindFieldByNumber(number), random);
}

Strings request_words() {
  std::set<std::string> words;
  gather_field_names(*v1::ClientMessage::descriptor(), words);
  return {words.begin(), words.end()};
}

}  // namespace camrig::fuzz
