#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace camrig {

// Lets a variable stand for each option of the subcommands that serve: CAMRIG_ALLOW_HOST for
// --allow-host. CLI11's own `envname` will not do. It reads variables for subcommands that were not
// chosen, cannot split a list, and does not say when a bad value came from a variable.
class Environment {
 public:
  // `app` has all its subcommands. Parsing it then reads the variables, so this must outlive that.
  explicit Environment(CLI::App& app);
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;
  ~Environment() = default;

  // The rest are for after parsing.
  [[nodiscard]] bool is_for_server() const { return is_for_server_; }
  // Logs the names of the variables that were used, and warns of any that look misspelt.
  void announce() const;
  // For a failure that came later, such as a missing file: names the variables that it quotes, and
  // hides a URL's password.
  [[nodiscard]] std::string explain(std::string_view failure) const;

 private:
  using Variables = std::map<CLI::Option*, std::string>;

  void bind_servers(CLI::App& command);
  void bind(CLI::App& command, const std::vector<CLI::Option*>& options, bool serves);
  void take(CLI::Option& option, const std::string& variable);
  void check_company(CLI::Option& option, const Variables& variables) const;
  void warn_if_misspelt(std::string_view variable, std::string_view value) const;

  std::vector<std::string> known_;
  std::map<std::string, std::vector<std::string>> used_;  // With the items of each value.
  bool is_for_server_ = false;
};

}  // namespace camrig
