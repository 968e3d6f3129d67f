#include "files/levels/obj_mesh.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <vector>

#include "base/limits.h"
#include "base/text.h"
#include "files/levels/polygon.h"
#include "files/tables/cells.h"
#include "files/text_file.h"
#include "world/level.h"

namespace camrig {
namespace {

// The words of each statement in turn. A backslash continues one on the next line.
class ObjWords {
 public:
  explicit ObjWords(std::string_view text) : rest_(text) {}

  // Empty at the end of the statement.
  std::string_view next() {
    skip_while(is_blank);
    while (rest_.starts_with('\\')) {
      rest_.remove_prefix(1);
      skip_while(is_blank);
      if (!at_end() && !is_line_end(rest_.front())) {
        return "\\";  // It continues nothing, so it is a word that no statement takes.
      }
      next_line();
      skip_while(is_blank);
    }
    return skip_while([](char letter) {
      return !is_blank(letter) && !is_line_end(letter) && letter != '#' && letter != '\\';
    });
  }

  void next_line() {
    skip_while([](char letter) { return !is_line_end(letter); });
    rest_.remove_prefix(std::min<std::size_t>(rest_.starts_with("\r\n") ? 2 : 1, rest_.size()));
    ++line_;
  }

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] std::size_t line() const { return line_; }

 private:
  static bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }
  static bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }

  template <typename Test>
  std::string_view skip_while(const Test& test) {
    const std::string_view skipped(rest_.begin(), std::ranges::find_if_not(rest_, test));
    rest_.remove_prefix(skipped.size());
    return skipped;
  }

  std::string_view rest_;
  std::size_t line_ = 1;
};

template <typename Read>
Result<> read_statements(std::string_view text, std::string_view source_name, const Read& read) {
  for (ObjWords words(text); !words.at_end(); words.next_line()) {
    if (const Result<> done = read(words.next(), words); !done) {
      return at_line(source_name, words.line(), done.error());
    }
  }
  return {};
}

// A weight or a colour may follow the three numbers.
Result<> read_obj_vertex(ObjWords& words, Mesh& mesh) {
  CAMRIG_TRY(check_mesh_size(mesh.vertices.size() + 1, 0));
  Vec3& vertex = mesh.vertices.emplace_back();
  for (int axis = 0; axis < 3; ++axis) {
    const std::string_view word = words.next();
    const std::optional<double> number = word.empty() ? std::nullopt : parse_number(word);
    if (!number) {
      return invalid("a vertex needs 3 finite numbers, but its {} is {}", "xyz"[axis],
                     word.empty() ? "missing" : quote(word));
    }
    vertex[axis] = *number;
  }
  return {};
}

// A corner is "vertex/texture/normal". A negative vertex counts back from the last one `so_far`.
Result<std::uint32_t> read_obj_corner(std::string_view word, std::int64_t so_far,
                                      std::int64_t in_all) {
  const std::string_view digits = word.substr(0, word.find('/'));
  const char* const last = std::to_address(digits.end());
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(std::to_address(digits.begin()), last, number);
  if (error != std::errc{} || end != last || number == 0) {
    return invalid("a face's corners must be vertex numbers, counted from 1, not {}", quote(word));
  }
  if (number > in_all) {
    return invalid("a face names vertex {}, but the file has {}", number, in_all);
  }
  if (number < -so_far) {
    return invalid("a face names vertex {}, but only {} come before it", number, so_far);
  }
  return static_cast<std::uint32_t>(number > 0 ? number - 1 : so_far + number);
}

}  // namespace

Result<Mesh> parse_obj(std::string_view text, std::string_view source_name) {
  text = without_byte_order_mark(text);
  if (text.substr(0, limits::kKiB).find('\0') != std::string_view::npos) {
    return invalid("{}: it is binary or UTF-16, but an OBJ file must be ASCII or UTF-8 text",
                   source_name);
  }

  // Vertices are read first, since a face may come before its own.
  Mesh mesh;
  const auto read_vertex = [&](std::string_view keyword, ObjWords& words) {
    return keyword == "v" ? read_obj_vertex(words, mesh) : Result<>();
  };
  CAMRIG_TRY(read_statements(text, source_name, read_vertex));

  std::int64_t so_far = 0;
  std::vector<std::uint32_t> corners;
  const auto read_face = [&](std::string_view keyword, ObjWords& words) -> Result<> {
    so_far += keyword == "v" ? 1 : 0;
    if (keyword != "f") {
      return {};
    }
    corners.clear();
    for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
      const auto corner = read_obj_corner(word, so_far, std::ssize(mesh.vertices));
      CAMRIG_TRY(corner);
      corners.push_back(*corner);
      if (corners.size() > 2) {
        CAMRIG_TRY(check_mesh_size(0, mesh.triangles.size() + corners.size() - 2));
      }
    }
    return add_polygon(corners, mesh);
  };
  CAMRIG_TRY(read_statements(text, source_name, read_face));
  return mesh;
}

}  // namespace camrig
