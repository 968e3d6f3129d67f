#include "files/tables/cells.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <chrono>
#include <cmath>
#include <ctime>
#include <utility>

#include "base/text.h"

namespace camrig {
namespace {

constexpr std::string_view kDigits = "0123456789";

// Reads `format` from the front of `rest`, which must end where its C string does.
bool take_time_part(std::string_view& rest, const char* format, std::tm& parts) {
  const char* const begin = std::to_address(rest.begin());
  const char* const end = strptime(begin, format, &parts);
  if (end == nullptr) {
    return false;
  }
  rest.remove_prefix(end - begin);
  return true;
}

double take_fraction(std::string_view& rest) {
  if (!rest.starts_with('.') && !rest.starts_with(',')) {
    return 0;
  }
  const std::string_view fraction = rest.substr(0, rest.find_first_not_of(kDigits, 1));
  rest.remove_prefix(fraction.size());
  return parse_number(fraction).value_or(0);
}

}  // namespace

bool is_no_value(std::string_view cell) {
  static constexpr std::array<std::string_view, 8> kWords{"",    "nan",  "-nan", "na",
                                                          "n/a", "#n/a", "null", "none"};
  return cell.size() <= 4 && std::ranges::find(kWords, lower_case(cell)) != kWords.end();
}

std::optional<double> parse_number(std::string_view cell) {
  std::string pointed;
  if (const std::size_t comma = cell.find(','); comma < cell.size() - 1) {
    pointed = cell;
    pointed[comma] = '.';
    cell = pointed;
  }
  if (cell.starts_with('+') && !cell.starts_with("+-")) {
    cell.remove_prefix(1);
  }
  double number = 0;
  const char* const last = std::to_address(cell.end());
  const auto [end, error] = std::from_chars(std::to_address(cell.begin()), last, number);
  if (error != std::errc{} || end != last || !std::isfinite(number)) {
    return std::nullopt;
  }
  return number;
}

std::optional<double> parse_rate(std::string_view text) {
  const std::size_t slash = text.find('/');
  const std::optional<double> above = parse_number(text.substr(0, slash));
  const std::optional<double> below =
      slash == std::string_view::npos ? 1 : parse_number(text.substr(slash + 1));
  if (!above || !below || *below == 0 || !std::isfinite(*above / *below)) {
    return std::nullopt;
  }
  return *above / *below;
}

bool may_be_thousands(std::string_view cell) {
  cell.remove_prefix(cell.starts_with('-') || cell.starts_with('+') ? 1 : 0);
  const std::size_t comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && !cell.starts_with('0');
}

std::optional<Seconds> parse_date_time(std::string_view cell) {
  namespace chrono = std::chrono;
  const std::string terminated = lower_case(cell);
  std::string_view rest = terminated;
  std::tm parts{};
  chrono::seconds whole{};
  // Four digits of year, so that 05-03-24 is refused and not guessed at.
  if (rest.find_first_not_of(kDigits) == 4 && take_time_part(rest, "%Y-%m-%d", parts)) {
    const auto date = chrono::year(parts.tm_year + 1900) / (parts.tm_mon + 1) / parts.tm_mday;
    if (!date.ok() || rest.empty()) {
      return std::nullopt;
    }
    whole = chrono::sys_days(date).time_since_epoch();
    rest.remove_prefix(rest.starts_with('t') ? 1 : 0);
  }
  if (!take_time_part(rest, "%H:%M:%S", parts)) {
    return std::nullopt;
  }
  const double fraction = take_fraction(rest);
  const bool utc = rest.empty() || rest == "z" || rest == " utc";
  if (!utc && (!take_time_part(rest, "%z", parts) || !rest.empty())) {
    return std::nullopt;
  }
  whole += chrono::hours(parts.tm_hour) + chrono::minutes(parts.tm_min) +
           chrono::seconds(parts.tm_sec - parts.tm_gmtoff);
  return static_cast<double>(whole.count()) + fraction;
}

std::optional<bool> parse_flag(std::string_view cell) {
  const std::string word = lower_case(cell);
  const std::optional<double> number = parse_number(cell);
  if (word == "true" || word == "yes" || number == 1) {
    return true;
  }
  if (word == "false" || word == "no" || number == 0) {
    return false;
  }
  return std::nullopt;
}

std::optional<double> parse_time_unit(std::string_view unit) {
  static constexpr std::array<std::pair<std::string_view, double>, 5> kUnits{
      {{"s", 1}, {"ms", 1e3}, {"us", 1e6}, {"µs", 1e6}, {"ns", 1e9}}};
  for (const auto& [name, per_second] : kUnits) {
    if (name == lower_case(unit)) {
      return per_second;
    }
  }
  return std::nullopt;
}

}  // namespace camrig
