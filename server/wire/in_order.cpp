#include "wire/in_order.h"

#include <memory>

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver_util.h>

#include "base/text.h"

namespace camrig {

namespace pb = google::protobuf;

std::string serialize_in_order(const pb::Message& message) {
  std::string bytes(message.ByteSizeLong(), '\0');
  pb::io::ArrayOutputStream array(bytes.data(), static_cast<int>(bytes.size()));
  pb::io::CodedOutputStream coded(&array);
  coded.SetSerializationDeterministic(true);
  message.SerializeWithCachedSizes(&coded);
  coded.Trim();
  return bytes;
}

Result<std::string> json_in_order(const pb::Message& message) {
  constexpr auto kTypeUrlPrefix = "type.googleapis.com";
  static const std::unique_ptr<pb::util::TypeResolver> kTypes(
      pb::util::NewTypeResolverForDescriptorPool(kTypeUrlPrefix,
                                                 pb::DescriptorPool::generated_pool()));
  pb::util::JsonPrintOptions style;
  style.always_print_primitive_fields = true;
  std::string json;
  const auto status = pb::util::BinaryToJsonString(
      kTypes.get(), fmt::format("{}/{}", kTypeUrlPrefix, message.GetTypeName()),
      serialize_in_order(message), &json, style);
  if (!status.ok()) {
    return invalid("a message cannot be written as JSON: {}", printable(status.ToString()));
  }
  return json;
}

}  // namespace camrig
