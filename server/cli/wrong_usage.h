#pragma once

#include <string>

namespace CLI {
class App;
class Error;
}  // namespace CLI

namespace camrig {

// What to print for a command line that `app` could not parse: the cause, and where help is.
std::string explain_wrong_usage(const CLI::App* app, const CLI::Error& error);

}  // namespace camrig
