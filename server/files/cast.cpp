#include "files/cast.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"

namespace camrig {
namespace {

// In UTF-8, the combining accents from U+0300 to U+033F are all that start with this byte.
bool has_loose_accent(std::string_view name) {
  return name.find('\xcc') != std::string_view::npos;
}

}  // namespace

std::string some_of(const NameSet& names) {
  constexpr std::size_t kListed = 12;
  std::vector<std::string> listed;
  for (const std::string& name : names) {
    if (listed.size() == kListed) {
      return fmt::format("{} and {} more", fmt::join(listed, ", "), names.size() - kListed);
    }
    listed.push_back(quote(name));
  }
  return listed.empty() ? "none" : fmt::to_string(fmt::join(listed, ", "));
}

std::string hint_on_name(std::string_view name, const NameSet& known) {
  const std::vector<std::string_view> names(known.begin(), known.end());
  // Two ways to write an accent look alike, so a guess would seem to be the name itself.
  const bool is_ascii = std::ranges::all_of(name, [](unsigned char byte) { return byte < 0x80; });
  if (!is_ascii && has_loose_accent(name) != std::ranges::any_of(names, has_loose_accent)) {
    return "; names match byte for byte, and only one side has accents as separate characters "
           "(Unicode NFD)";
  }
  return did_you_mean(name, names);
}

Failure not_among(std::string_view what, std::string_view name, std::string_view holder,
                  const NameSet& known) {
  return fail(ErrorCode::NotFound, "there is no {} {}; {} has {}{}", what, quote(name), holder,
              some_of(known), hint_on_name(name, known));
}

Result<> check_references(std::string_view owner, const ParamTable& table, const Params& params,
                          const Cast& cast) {
  for (const auto& [key, value] : params) {
    const ParamSpec& spec = *find_spec(table, key);
    const ParamType type = spec.type;
    if (type == ParamType::List && !value.is_null()) {
      for (const Value& item : *value.as<Value::List>()) {
        CAMRIG_TRY(check_references(owner, spec.fields, *item.as<Value::Table>(), cast));
      }
    }
    const auto* name = value.as<std::string>();
    if (name == nullptr || (type != ParamType::Target && type != ParamType::Camera)) {
      continue;
    }
    const NameSet& known = type == ParamType::Target ? cast.targets : cast.cameras;
    if (!known.contains(*name)) {
      const std::string_view what = type == ParamType::Target ? "target" : "camera";
      return fail(ErrorCode::NotFound, "{}: {}", owner,
                  not_among(what, *name, cast.of, known).value().message);
    }
  }
  return {};
}

}  // namespace camrig
