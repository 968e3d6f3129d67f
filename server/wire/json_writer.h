#pragma once

#include <cmath>
#include <iterator>
#include <string>
#include <string_view>

#include <fmt/compile.h>
#include <fmt/format.h>

namespace camrig {

// Writes one line of JSON with no tree in between, for what is written every tick. An item of a
// list has an empty key. Keys are the program's own, and are not escaped.
class JsonWriter {
 public:
  void open(std::string_view key, char bracket) {
    start(key);
    out_.push_back(bracket);
  }

  // Each value is followed by a comma, which this takes back from the last.
  void close(char bracket) {
    if (out_[out_.size() - 1] == ',') {
      out_.resize(out_.size() - 1);
    }
    out_.push_back(bracket);
    out_.push_back(',');
  }

  template <typename Number>
  void number(std::string_view key, Number value) {
    if (!std::isfinite(value)) {
      raw(key, "null");
      return;
    }
    start(key);
    fmt::format_to(std::back_inserter(out_), FMT_COMPILE("{},"), value);
  }

  template <typename Range>
  void numbers(std::string_view key, const Range& values) {
    open(key, '[');
    for (const double value : values) {
      number("", value);
    }
    close(']');
  }

  // `value` is UTF-8.
  void text(std::string_view key, std::string_view value) {
    open(key, '"');
    for (const char letter : value) {
      if (static_cast<unsigned char>(letter) < ' ') {
        fmt::format_to(std::back_inserter(out_), "\\u{:04x}", static_cast<int>(letter));
        continue;
      }
      if (letter == '"' || letter == '\\') {
        out_.push_back('\\');
      }
      out_.push_back(letter);
    }
    out_.append(std::string_view("\","));
  }

  void flag(std::string_view key, bool value) { raw(key, value ? "true" : "false"); }

  // `json` is a whole value.
  void raw(std::string_view key, std::string_view json) {
    start(key);
    out_.append(json);
    out_.push_back(',');
  }

  [[nodiscard]] std::string_view view() const { return {out_.data(), out_.size() - 1}; }
  [[nodiscard]] std::string result() const { return std::string(view()); }

 private:
  void start(std::string_view key) {
    if (!key.empty()) {
      out_.push_back('"');
      out_.append(key);
      out_.append(std::string_view("\":"));
    }
  }

  fmt::basic_memory_buffer<char, 4096> out_;  // A small frame needs no allocation.
};

}  // namespace camrig
