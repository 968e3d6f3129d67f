#include "report/trace.h"

#include <algorithm>
#include <optional>

namespace camrig {

void Trace::add(const Vec2& point) {
  if (count_ == kMostStretches * stretch_length_) {
    halve();
  }
  Extremes alone;
  alone.fill({.place = point, .index = count_, .stroke = stroke_});
  if (count_++ % stretch_length_ == 0) {
    stretches_.push_back(alone);
  } else {
    stretches_.back() = merged(stretches_.back(), alone);
  }
}

std::vector<Trace::Stroke> Trace::strokes() const {
  std::vector<Stroke> strokes;
  std::optional<Point> last;
  for (Extremes points : stretches_) {
    std::ranges::sort(points, {}, &Point::index);
    for (const Point& point : points) {
      if (!last || point.stroke != last->stroke) {
        strokes.push_back({point.place});
      } else if (point.place != last->place) {
        strokes.back().push_back(point.place);
      }
      last = point;
    }
  }
  return strokes;
}

Trace::Extremes Trace::merged(const Extremes& early, const Extremes& late) {
  return {late[0].place.x < early[0].place.x ? late[0] : early[0],
          late[1].place.x > early[1].place.x ? late[1] : early[1],
          late[2].place.y < early[2].place.y ? late[2] : early[2],
          late[3].place.y > early[3].place.y ? late[3] : early[3]};
}

void Trace::halve() {
  for (std::size_t at = 0; at < kMostStretches / 2; ++at) {
    stretches_[at] = merged(stretches_[2 * at], stretches_[(2 * at) + 1]);
  }
  stretches_.resize(kMostStretches / 2);
  stretch_length_ *= 2;
}

}  // namespace camrig
