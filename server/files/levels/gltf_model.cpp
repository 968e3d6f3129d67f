#include "files/levels/gltf_model.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "base/limits.h"
#include "base/text.h"
#include "files/levels/gltf_json.h"
#include "files/text_file.h"

namespace camrig {
namespace {

// Gives tinygltf the files that buffers name, and no others.
struct BufferFiles {
  Result<std::string> read(const std::string& uri) {
    const std::filesystem::path path = std::filesystem::path(uri).lexically_normal();
    const bool has_scheme = uri.find(':') < uri.find('/');
    if (has_scheme || path.is_absolute() || *path.begin() == ".." ||
        uri.find('\0') != std::string::npos) {
      return invalid("buffer {} must be base64 data, or a file in the level's folder or below it",
                     quote(uri));
    }
    const std::filesystem::path whole = std::filesystem::path(".") / folder / path;
    std::error_code absent;
    if (!std::filesystem::is_regular_file(whole, absent)) {
      return fail(ErrorCode::NotFound, "its buffer file {} is missing", quote(uri));
    }
    if (const std::uintmax_t size = std::filesystem::file_size(whole, absent); size <= bytes_left) {
      bytes_left -= size;
      return read_text(whole.string(), size);
    }
    return fail(ErrorCode::ResourceExhausted, "with its buffers, it is over the limit of {} MiB",
                limits::kLevelFileBytes / limits::kMiB);
  }

  static bool read_for_tinygltf(std::vector<unsigned char>* out, std::string* /*error*/,
                                const std::string& uri, void* self) {
    BufferFiles& files = *static_cast<BufferFiles*>(self);
    // Buffers are read before their views. What is asked for later is an image, and may be missing.
    if (!files.model->bufferViews.empty() || uri.empty()) {
      return false;
    }
    const Result<std::string> bytes = files.read(uri);
    if (!bytes) {
      files.outcome = Failure(bytes.error());
      return false;
    }
    out->assign(bytes->begin(), bytes->end());
    return true;
  }

  const tinygltf::Model* model = nullptr;
  std::filesystem::path folder;
  std::size_t bytes_left = 0;
  Result<> outcome;
};

std::string_view json_of_glb(std::string_view glb) {
  constexpr std::size_t kLengthAt = 12;
  constexpr std::size_t kJsonAt = 20;
  if (glb.size() < kJsonAt) {
    return {};
  }
  std::uint32_t length = 0;
  std::memcpy(&length, &glb[kLengthAt], sizeof length);
  return glb.substr(kJsonAt, length);
}

Result<> check_starts_as_json(std::string_view bytes) {
  bytes = without_byte_order_mark(bytes);
  const std::size_t start = bytes.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) {
    return invalid("it is not glTF: it is empty");
  }
  if (bytes.starts_with("\xff\xfe")) {
    return invalid("it is UTF-16, but a glTF file must be UTF-8");
  }
  if (bytes[start] != '{') {
    constexpr std::size_t kShown = 24;
    const std::string_view head = bytes.substr(start, kShown);
    return invalid("it is not glTF, whatever its name says: it starts with {}",
                   quote(head.substr(0, head.find_first_of("\r\n"))));
  }
  return {};
}

// The JSON library starts its complaints with a code, which means nothing to a user.
std::string_view without_json_code(std::string_view complaint) {
  const std::size_t end = complaint.find("] ");
  return complaint.starts_with("[json.") && end != std::string_view::npos
             ? complaint.substr(end + 2)
             : complaint;
}

Result<> check_gltf_features(const tinygltf::Model& model) {
  if (const std::string& version = model.asset.version;
      !version.empty() && !version.starts_with("2.")) {
    return invalid("it is glTF version {}, and only version 2 is read", quote(version));
  }
  // Quantised positions are read. The rest change only how a model looks.
  static constexpr std::array<std::string_view, 6> kHarmless{
      "KHR_mesh_quantization", "_materials_", "_texture_", "_lights_",
      "_techniques_",          "_animation_"};
  for (const std::string& name : model.extensionsRequired) {
    const auto is_in_name = [&](std::string_view part) {
      return name.find(part) != std::string::npos;
    };
    if (std::ranges::none_of(kHarmless, is_in_name)) {
      return unsupported_extension(name);
    }
  }
  return {};
}

// Returns tinygltf's complaint, if it fails.
std::optional<std::string> run_tinygltf(std::string bytes, bool is_glb, BufferFiles& files,
                                        tinygltf::Model& model) {
  tinygltf::TinyGLTF loader;
  loader.SetImageLoader([](auto...) { return true; }, nullptr);
  loader.SetFsCallbacks({.FileExists = [](const std::string&, void*) { return true; },
                         .ExpandFilePath = [](const std::string& uri, void*) { return uri; },
                         .ReadWholeFile = BufferFiles::read_for_tinygltf,
                         .user_data = &files});
  const auto size = static_cast<unsigned>(bytes.size());
  // tinygltf 2.7 lets a GLB's last chunk claim 8 bytes more than there are.
  bytes.append(8, '\0');
  const auto* const data = reinterpret_cast<const unsigned char*>(bytes.data());
  std::string error;
  std::string warnings;
  try {
    const bool loaded =
        is_glb ? loader.LoadBinaryFromMemory(&model, &error, &warnings, data, size)
               : loader.LoadASCIIFromString(&model, &error, &warnings, bytes.data(), size, "");
    return loaded ? std::nullopt : std::optional(error.substr(0, error.find('\n')));
  } catch (const std::out_of_range&) {
    return "a buffer is empty";
  }
}

}  // namespace

Failure unsupported_extension(std::string_view name) {
  return invalid("it needs the extension {}, which is not supported; export it without that",
                 quote(name));
}

Result<> read_gltf_model(std::string bytes, const std::filesystem::path& folder,
                         tinygltf::Model& model) {
  const bool is_glb = bytes.starts_with("glTF");
  if (!is_glb) {
    CAMRIG_TRY(check_starts_as_json(bytes));
  }
  CAMRIG_TRY(check_gltf_json(is_glb ? json_of_glb(bytes) : bytes));
  BufferFiles files{
      .model = &model, .folder = folder, .bytes_left = limits::kLevelFileBytes - bytes.size()};
  const std::optional<std::string> complaint = run_tinygltf(std::move(bytes), is_glb, files, model);
  // A compressed file also fails in ways that say less.
  CAMRIG_TRY(check_gltf_features(model));
  CAMRIG_TRY(files.outcome);
  if (complaint) {
    return invalid("it is damaged, cut short or not glTF: {}",
                   printable(without_json_code(*complaint)));
  }
  return {};
}

}  // namespace camrig
