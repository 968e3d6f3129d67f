#include "camera/director/sources.h"

#include <algorithm>
#include <utility>

namespace camrig::director {
namespace {

void run_source(Source& source, const Moment& moment) {
  const Camera* original = moment.room.cameras.find(source.name);
  if (original == nullptr) {
    source.copy.reset();
    return;
  }
  Moment own = moment;
  own.restart = moment.restart || !source.copy || source.copy->serial() != original->serial();
  if (own.restart) {
    source.copy = Boxed(std::make_unique<Camera>(*original));
    source.copied_at = moment.room.now;
    source.has_filmed = false;
  } else if (moment.is_still()) {
    return;  // It stands at this instant already.
  }
  const std::uint32_t cuts = source.copy->cuts();
  // A copy that was made in this tick already has the effect of this tick's input.
  source.copy->step_as_copy(*original, own, source.copied_at != moment.room.now);
  source.has_filmed = source.has_filmed || (source.copy->pose() && !source.is_lost());
  if (source.copy->cuts() != cuts) {
    source.cut_at = moment.room.now;
  }
}

}  // namespace

void Source::keep(Archive& archive) {
  archive.keep(name, weight, copied_at, cut_at, has_filmed);
  archive.nested([&] { archive.keep(copy); });
  archive.require(!has_picture() || copy->pose());
}

void Sources::list(std::vector<Source> sources, std::string_view on_air) {
  listed_ = sources.size();
  for (Source& running : sources_) {
    const auto listed = std::ranges::find(sources, running.name, &Source::name);
    if (listed != sources.end()) {
      running.weight = listed->weight;
      *listed = std::move(running);
    } else if (running.name == on_air) {
      running.weight = 0;
      sources.push_back(std::move(running));
    }
  }
  sources_ = std::move(sources);
}

void Sources::retire() {
  sources_.resize(listed_);
}

void Sources::step(const Moment& moment) {
  for (Source& source : sources_) {
    run_source(source, moment);
  }
}

const Source* Sources::ready(std::string_view name) const {
  const auto source = std::ranges::find(sources_, name, &Source::name);
  return source != sources_.end() && source->has_picture() ? &*source : nullptr;
}

void Sources::keep(Archive& archive) {
  archive.keep(sources_);
  archive.require(sources_.size() >= listed_);
}

}  // namespace camrig::director
