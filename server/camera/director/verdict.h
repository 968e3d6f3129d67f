#pragma once

#include <optional>
#include <string>
#include <vector>

#include "math/types.h"

namespace camrig::director {

// The rules of editing that a cut would break.
struct Breaches {
  bool jump_cut = false;  // The same figure, at much the same angle and size.
  bool crossing = false;  // Of the line between two who face each other.
  bool reversal = false;  // Of the way that the subject crosses the screen.
  bool repeat = false;    // Of a shot that was used lately.
};

// A shot that a director weighed. The names are as in `Direction`.
struct Candidate {
  std::string source;
  std::string framing;
  std::string subject;
  std::string other;
  // Of the best edit that has it on air next, less all costs, in seconds of the best picture.
  double score = 0;
  double picture = 0;        // What it is worth a second, now.
  double shows_subject = 0;  // Over the next second, 0 to 1.
  Breaches breaches;
};

// An event that a director planned for.
struct Foreseen {
  std::string kind;
  std::string subject;
  std::string other;
  Seconds ahead = 0;    // Of the playhead.
  bool served = false;  // The cut is for this one.
};

// How one of a director's decisions went. Only a `Witness` is told.
struct Verdict {
  static constexpr std::size_t kMostRivals = 4;

  std::optional<Candidate> on_air;
  Seconds age = 0;                // Of that shot.
  std::vector<Candidate> rivals;  // The best first. There is at least one.
  std::vector<Foreseen> events;
  std::optional<Seconds>
      cut_in;  // Until the next cut that it plans. At 0 it takes the first rival.
};

}  // namespace camrig::director
