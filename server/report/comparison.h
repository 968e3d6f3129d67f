#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/measured_take.h"
#include "report/separation.h"
#include "report/take.h"

namespace camrig {

struct CameraComparison {
  // The times in these two count from the start of `spans`.
  CameraReport a;
  CameraReport b;
  ActionSpans spans;          // The action that both show, over which they are measured.
  bool stays_differ = false;  // One comes later or goes sooner, and not because its take does.
  Separation apart;
  bool same = false;
};

struct Comparison {
  Seconds origin = 0;  // On the clock of the first take. Other times count from it.
  ActionSpan extent;   // Of all that is compared.
  std::uint32_t rate_a = 0;
  std::uint32_t rate_b = 0;
  bool log_read_as_table = false;  // Its motion is measured at the other take's rows.
  bool lacks_cuts = false;         // As in the setup.
  std::vector<CameraComparison> cameras;
  std::vector<std::string> only_a;
  std::vector<std::string> only_b;
  std::vector<Hole> holes_a;
  std::vector<Hole> holes_b;

  [[nodiscard]] bool same() const;
};

struct ComparisonSetup {
  Seconds duration = 0;  // For which both takes are on air.
  bool a_is_table = false;
  bool b_is_table = false;
  bool lacks_cuts = false;  // A table has no such column.
};

// Pairs cameras by name, or whatever their names if each take has just one.
Result<Comparison> compare_takes(MeasuredTake& a, MeasuredTake& b, const ComparisonSetup& setup,
                                 const ReportProgress& progress);

}  // namespace camrig
