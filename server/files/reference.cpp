#include "files/reference.h"

#include <algorithm>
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
  const std::string unit = unit_text(spec, frame);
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

// Rows that are the same for every kind are listed once, ahead of the kinds.
std::string markdown_section(std::string_view title, std::string_view noun, const Kinds& kinds) {
  constexpr std::string_view kHeader =
      "| Parameter | Default | Accepts | Meaning |\n|---|---|---|---|\n";
  const auto is_common = [&](const ParamSpec& spec) {
    return std::ranges::all_of(kinds, [&](const Kind* kind) {
      const ParamSpec* other = find_spec(kind->table, spec.name);
      return other != nullptr && markdown_row(*other) == markdown_row(spec);
    });
  };
  const auto table = [&](const Kind& kind, bool common) {
    std::string rows(kHeader);
    for (const ParamSpec& spec : kind.table) {
      rows += is_common(spec) == common ? markdown_row(spec) : "";
    }
    return rows;
  };
  std::string text =
      fmt::format("\n## {}\n\nEvery {} has these.\n\n{}", title, noun, table(*kinds.front(), true));
  for (const Kind* kind : kinds) {
    text += fmt::format("\n### {}\n\n{} {}\n\n{}", kind->name, kind->summary, inputs_text(*kind),
                        table(*kind, false));
  }
  return text;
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
