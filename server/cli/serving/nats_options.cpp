#include "cli/serving/nats_options.h"

#include <CLI/CLI.hpp>

#include "cli/common_options.h"

namespace camrig {

CLI::Option* add_nats_options(CLI::App& command, NatsChoice& choice, const std::string& name,
                              const std::string& help) {
  const auto problem_of = [](const Result<>& checked) {
    return checked ? "" : checked.error().message;
  };
  NatsOptions& nats = choice.connection;
  CLI::Option* urls =
      command.add_option(name, nats.urls, help)
          ->type_name("URL")
          ->delimiter(',')
          ->allow_extra_args(false)
          ->check([=](const std::string& url) { return problem_of(check_nats_url(url)); });
  if (!urls->get_positional()) {
    urls->group("NATS");
  }
  command
      .add_option("--nats-prefix", choice.prefix,
                  "What subjects begin with, to keep deployments on one NATS apart")
      ->type_name("WORD")
      ->check([=](const std::string& prefix) { return problem_of(Subjects::check_prefix(prefix)); })
      ->capture_default_str()
      ->needs(urls)
      ->group("NATS");
  const auto add_file = [&](const std::string& flag, std::string& path, const std::string& text) {
    return command.add_option(flag, path, text)
        ->type_name("FILE")
        ->check(empty_path_problem)
        ->needs(urls)
        ->group("NATS");
  };
  add_file("--nats-creds", nats.credentials, "A user's JWT and seed, as `nsc` writes them");
  add_file("--nats-ca", nats.authority, "Use TLS, and trust this PEM authority");
  CLI::Option* certificate =
      add_file("--nats-cert", nats.certificate, "Use TLS, and show this PEM certificate chain");
  certificate->needs(add_file("--nats-key", nats.key, "Its private key")->needs(certificate));
  return urls;
}

}  // namespace camrig
