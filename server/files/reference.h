#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "math/frame.h"

// The catalogue as text for people, all of it made from the parameter tables.
namespace camrig {

// Every rig and mover, a line each.
std::string catalogue_list();

// One rig or mover, with all its parameters.
Result<std::string> kind_help(std::string_view name, Frame frame);

// docs/reference.md.
std::string reference_page();

}  // namespace camrig
