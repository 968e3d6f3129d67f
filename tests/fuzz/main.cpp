// libFuzzer's entry points. It leaves flags that start with "--" to the program.
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <span>

#include "files/text_file.h"
#include "fuzz/checks.h"
#include "fuzz/target.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace camrig::fuzz {
namespace {

constexpr std::string_view kUsage = R"(Usage:
  camrig_fuzz --list                        Name the targets
  camrig_fuzz --target=NAME --prepare=DIR   Write DIR/seeds and DIR/dictionary
  camrig_fuzz --target=NAME FILE...         Run these inputs
  camrig_fuzz --target=NAME [-FLAG=VALUE]... [DIR...]
                                            Fuzz; -help=1 lists libFuzzer's flags
)";

Target chosen;

std::vector<Target> all_targets() {
  std::vector<Target> all;
  for (const auto& some :
       {transport_targets(), request_targets(), text_targets(), level_targets(), log_targets()}) {
    all.insert(all.end(), some.begin(), some.end());
  }
  all.push_back(token_target());
  all.push_back(nats_target());
  return all;
}

std::optional<std::string_view> flag_value(std::span<char*> arguments, std::string_view flag) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(flag)) {
      return argument.substr(flag.size());
    }
  }
  return std::nullopt;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file << bytes << std::flush;
  require(file.good(), "cannot write", path.string());
}

std::string dictionary_of(const Strings& words) {
  std::string text;
  for (const std::string& word : words) {
    text += '"';
    for (const unsigned char byte : word) {
      text += fmt::format("\\x{:02x}", byte);
    }
    text += "\"\n";
  }
  return text;
}

void prepare(const std::filesystem::path& folder) {
  std::filesystem::remove_all(folder / "seeds");
  std::filesystem::create_directories(folder / "seeds");
  for (int number = 0; const std::string& seed : chosen.seeds()) {
    write_file(folder / "seeds" / std::to_string(number++), seed);
  }
  // libFuzzer refuses a dictionary that is empty.
  write_file(folder / "dictionary", dictionary_of(chosen.words ? chosen.words() : Strings{"\n"}));
}

// The status to exit with, unless there is fuzzing to do.
std::optional<int> set_up(std::span<char*> arguments) {
  const std::vector<Target> targets = all_targets();
  if (flag_value(arguments, "--list")) {
    for (const Target& target : targets) {
      fmt::print("{}\n", target.name);
    }
    return EXIT_SUCCESS;
  }
  const auto found =
      std::ranges::find(targets, flag_value(arguments, "--target=").value_or(""), &Target::name);
  if (found == targets.end()) {
    fmt::print(stderr, "{}", kUsage);
    return 2;
  }
  chosen = *found;
  if (const auto folder = flag_value(arguments, "--prepare=")) {
    prepare(*folder);
    return EXIT_SUCCESS;
  }
  return std::nullopt;
}

}  // namespace

void mutate_bytes(std::string& bytes) {
  constexpr std::size_t kMostGrowth = 96;
  const std::size_t size = bytes.size();
  bytes.resize(size + kMostGrowth);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
}

std::string source_file(const std::string& path) {
  return must(read_text(CAMRIG_SOURCE_DIR "/" + path, limits::kMiB));
}

Strings words_of(std::string_view text) {
  Strings words;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find(' '), text.size());
    words.emplace_back(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return words;
}

}  // namespace camrig::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names them.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  if (const auto status = camrig::fuzz::set_up({*arguments, static_cast<std::size_t>(*count)})) {
    std::exit(*status);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  camrig::fuzz::chosen.run({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  if (!camrig::fuzz::chosen.mutate) {
    return LLVMFuzzerMutate(data, size, most);
  }
  camrig::fuzz::Random random(seed);
  std::string input(data, data + size);
  camrig::fuzz::chosen.mutate(input, random);
  return input.copy(reinterpret_cast<char*>(data), most);
}
// NOLINTEND(readability-identifier-naming)
