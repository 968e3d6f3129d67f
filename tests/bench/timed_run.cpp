#include "timed_run.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace camrig::bench {
namespace {

std::string text_of_file(const std::filesystem::path& file) {
  return (std::ostringstream() << std::ifstream(file).rdbuf()).str();
}

Seconds seconds_in(const timeval& time) {
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) / 1e6);
}

}  // namespace

Result<TimedRun> run_timed(std::vector<std::string> command, const std::filesystem::path& folder) {
  const std::filesystem::path peak = folder / "peak";
  const std::filesystem::path output = folder / "output";
  const std::filesystem::path errors = folder / "errors";
  const std::string line = fmt::format("{}", fmt::join(command, " "));
  // A child's peak starts from its parent's size, so a small `time` stands between the two.
  command.insert(command.begin(), {"time", "-o", peak, "-f", "%M"});
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });

  const auto start = std::chrono::steady_clock::now();
  const pid_t child = fork();
  if (child == 0) {
    if (std::freopen(output.c_str(), "w", stdout) != nullptr &&
        std::freopen(errors.c_str(), "w", stderr) != nullptr) {
      execvp(words[0], words.data());
      std::perror(words[0]);
      std::fflush(stderr);
    }
    _exit(1);
  }
  int status = 1;
  rusage used{};
  const bool ended = child > 0 && wait4(child, &status, 0, &used) == child;
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  double kibibytes = 0;
  if (!ended || status != 0 || !(std::ifstream(peak) >> kibibytes)) {
    return invalid("`{}` failed: {}{}", line, text_of_file(output), text_of_file(errors));
  }
  return TimedRun{.wall = wall.count(),
                  .cpu = seconds_in(used.ru_utime) + seconds_in(used.ru_stime),
                  .peak_megabytes = kibibytes * 1024 / 1e6,
                  .output = text_of_file(output)};
}

Result<Figures> in_scratch_folder(
    const std::function<Result<Figures>(const std::filesystem::path&)>& measure) {
  std::string folder = std::filesystem::temp_directory_path() / "camrig-bench-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) {
    return fail(ErrorCode::Unavailable, "cannot make a temporary folder");
  }
  Result<Figures> figures = measure(folder);
  std::filesystem::remove_all(folder);
  return figures;
}

}  // namespace camrig::bench
