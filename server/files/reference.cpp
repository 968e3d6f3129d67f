#include "files/reference.h"

#include <algorithm>
#include <map>
#include <vector>

#include <fmt/format.h>

#include "camera/catalogue.h"
#include "movers/catalogue.h"

namespace camrig {
namespace {

using Kinds = std::vector<const Kind*>;

template <typename Type>
Kinds kinds_of(std::span<const Type> catalogue) {
  Kinds kinds;
  for (const Type& type : catalogue) {
    kinds.push_back(&type.kind);
  }
  return kinds;
}

std::string default_text(const ParamSpec& spec, Frame frame) {
  if (spec.fallback.is_null()) {
    return spec.required ? "required" : "not set";
  }
  // A word, such as "none", has no unit.
  const std::string unit = spec.fallback.as<std::string>() != nullptr ? "" : unit_text(spec, frame);
  return to_text(in_frame(spec, spec.fallback, frame)) + (unit.empty() ? "" : " " + unit);
}

// `allowed_text`, short enough for a table's cell.
std::string brief_allowed(const ParamSpec& spec, Frame frame) {
  switch (spec.type) {
    case ParamType::Number:
      return allowed_text(spec, frame).substr(std::string_view("a number from ").size());
    case ParamType::Target:
      return "a target";
    case ParamType::Camera:
      return "a camera";
    case ParamType::Vector:
      return spec.unit == Unit::None ? "a direction" : "[x, y, z]";
    case ParamType::Points:
      return "a list of [x, y, z]";
    case ParamType::List:
      return fmt::format("a list of items, each with the fields below or just its {}",
                         spec.fields.front().name);
    default:
      return allowed_text(spec, frame);
  }
}

std::string inputs_text(const Kind& kind) {
  return kind.inputs.empty() ? "It takes no input."
                             : fmt::format("Input: {}.", fmt::join(kind.inputs, ", "));
}

std::string listing(std::string_view title, const Kinds& kinds) {
  std::string text = fmt::format("{}:\n", title);
  for (const Kind* kind : kinds) {
    text += fmt::format("  {:<14}{}\n", kind->name, kind->summary);
  }
  return text;
}

// With a row for each of a list's fields.
std::string markdown_row(const ParamSpec& spec, std::string_view prefix = "") {
  std::string rows =
      fmt::format("| `{}{}` | {} | {} | {} |\n", prefix, spec.name, default_text(spec, Frame()),
                  brief_allowed(spec, Frame()), spec.help);
  for (const ParamSpec& field : spec.fields) {
    rows += markdown_row(field, fmt::format("{}{}[].", prefix, spec.name));
  }
  return rows;
}

std::string help_rows(const ParamTable& table, Frame frame, const std::string& indent) {
  std::string text;
  for (const ParamSpec& spec : table) {
    text += fmt::format("{:<21} {} ({})\n{}    {}\n{}", indent + std::string(spec.name),
                        default_text(spec, frame), brief_allowed(spec, frame), indent, spec.help,
                        help_rows(spec.fields, frame, indent + "    "));
  }
  return text;
}

std::string markdown_table(const ParamTable& table, const auto& wanted) {
  std::string rows;
  for (const ParamSpec& spec : table) {
    rows += wanted(spec) ? markdown_row(spec) : "";
  }
  return "| Parameter | Default | Accepts | Meaning |\n|---|---|---|---|\n" + rows;
}

// How many of `kinds` have this very row.
std::size_t count_with(const Kinds& kinds, const ParamSpec& spec) {
  const std::string row = markdown_row(spec);
  return static_cast<std::size_t>(std::ranges::count_if(kinds, [&](const Kind* kind) {
    const ParamSpec* other = find_spec(kind->table, spec.name);
    return other != nullptr && markdown_row(*other) == row;
  }));
}

// "aim" for "aim.x". Empty for a name with no dot.
std::string_view group_of(const ParamSpec& spec) {
  const std::size_t dot = spec.name.find('.');
  return spec.name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

// A stage's row, as most of the kinds that take it have it.
bool is_usual_for_stage(const Kinds& kinds, const ParamSpec& spec) {
  const auto takers = static_cast<std::size_t>(std::ranges::count_if(
      kinds, [&](const Kind* kind) { return find_spec(kind->table, spec.name) != nullptr; }));
  const std::size_t same = count_with(kinds, spec);
  return !group_of(spec).empty() && same > 1 && same < kinds.size() && 2 * same > takers;
}

// A table for each stage that only some of the kinds take.
std::string markdown_stages(const Kinds& kinds) {
  ParamTable usual;
  std::map<std::string_view, std::vector<std::string_view>> takers;
  for (const Kind* kind : kinds) {
    for (const ParamSpec& spec : kind->table) {
      if (!is_usual_for_stage(kinds, spec)) {
        continue;
      }
      if (find_spec(usual, spec.name) == nullptr) {
        usual.push_back(spec);
      }
      std::vector<std::string_view>& names = takers[group_of(spec)];
      if (names.empty() || names.back() != kind->name) {
        names.push_back(kind->name);
      }
    }
  }
  std::string text;
  for (const auto& stage : takers) {
    text += fmt::format(
        "\n### {}.*\n\nFor `{}`. A row under a rig takes the place of the one here.\n\n{}",
        stage.first, fmt::join(stage.second, "`, `"),
        markdown_table(usual,
                       [&](const ParamSpec& spec) { return group_of(spec) == stage.first; }));
  }
  return text;
}

// Rows that are the same for every kind are listed once, ahead of the kinds, and those of stages
// once, after them.
std::string markdown_section(std::string_view title, std::string_view noun, const Kinds& kinds) {
  const auto is_common = [&](const ParamSpec& spec) {
    return count_with(kinds, spec) == kinds.size();
  };
  const auto is_own = [&](const ParamSpec& spec) {
    return !is_common(spec) && !is_usual_for_stage(kinds, spec);
  };
  std::string text = fmt::format("\n## {}\n\nEvery {} has these.\n\n{}", title, noun,
                                 markdown_table(kinds.front()->table, is_common));
  for (const Kind* kind : kinds) {
    text += fmt::format("\n### {}\n\n{} {}\n\n{}", kind->name, kind->summary, inputs_text(*kind),
                        markdown_table(kind->table, is_own));
  }
  return text + markdown_stages(kinds);
}

}  // namespace

std::string catalogue_list() {
  return fmt::format("{}\n{}\n`camrig rigs NAME` lists the parameters of one.\n",
                     listing("Rigs", kinds_of(rig_catalogue())),
                     listing("Movers", kinds_of(mover_catalogue())));
}

Result<std::string> kind_help(std::string_view name, Frame frame) {
  Kinds kinds = kinds_of(rig_catalogue());
  std::ranges::copy(kinds_of(mover_catalogue()), std::back_inserter(kinds));
  const auto found = std::ranges::find(kinds, name, &Kind::name);
  if (found == kinds.end()) {
    std::vector<std::string_view> names;
    std::ranges::transform(kinds, std::back_inserter(names), &Kind::name);
    return invalid("there is no rig or mover {}; there are {}{}", quote(name),
                   fmt::join(names, ", "), did_you_mean(name, names));
  }
  const Kind& kind = **found;
  return fmt::format("{}: {} {}\n\n{}", kind.name, kind.summary, inputs_text(kind),
                     help_rows(kind.table, frame, "  "));
}

std::string reference_page() {
  return R"(# Rig and mover reference

<!-- Made from the parameter tables: build/camrig rigs --markdown > docs/reference.md -->

Figures are in the `gltf` frame; `camrig rigs NAME --frame FRAME` shows them in another.
[Cameras and movers](cameras.md) explains how the parameters work together.
)" + markdown_section("Rigs", "rig", kinds_of(rig_catalogue())) +
         markdown_section("Movers", "mover", kinds_of(mover_catalogue()));
}

}  // namespace camrig
