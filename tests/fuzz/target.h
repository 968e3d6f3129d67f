#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/random.h"

namespace camrig::fuzz {

using Strings = std::vector<std::string>;

// One fuzzer. docs/development.md lists them.
struct Target {
  std::string_view name;
  // Aborts if camrig breaks a promise.
  std::function<void(std::string_view input)> run;
  // Inputs to start from.
  std::function<Strings()> seeds;
  // Its dictionary. May be empty.
  std::function<Strings()> words;
  // Changes an input with knowledge of its format. Without one, libFuzzer changes bytes.
  std::function<void(std::string& input, Random& random)> mutate;
};

std::vector<Target> transport_targets();
std::vector<Target> request_targets();
std::vector<Target> text_targets();
std::vector<Target> level_targets();
std::vector<Target> log_targets();
Target token_target();
Target nats_target();

// One of libFuzzer's own mutations, which use the dictionary and the values that code compared.
// It works only while fuzzing, so seeds cannot be made with it.
void mutate_bytes(std::string& bytes);

// A file of this repository.
std::string source_file(const std::string& path);

// The words of `text`, which are parted by spaces.
Strings words_of(std::string_view text);

}  // namespace camrig::fuzz
