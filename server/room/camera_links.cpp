#include "room/camera_links.h"

#include <algorithm>
#include <set>

namespace camrig {
namespace {

// Whether `from` is `to`, or reads it through any chain of cameras. `cleared` are known not to.
bool leads_to(const Cameras& cameras, std::string_view from, std::string_view to,
              std::set<std::string_view>& cleared) {
  for (std::vector<std::string_view> open{from}; !open.empty();) {
    const std::string_view next = open.back();
    open.pop_back();
    if (next == to) {
      return true;
    }
    const Camera* camera = cleared.insert(next).second ? cameras.find(next) : nullptr;
    if (camera != nullptr) {
      open.push_back(camera->watched_camera());
      open.insert(open.end(), camera->sources().begin(), camera->sources().end());
    }
  }
  return false;
}

const std::string* taken_by(const Params& params) {
  const auto take = params.find("take");
  return take != params.end() ? take->second.as<std::string>() : nullptr;
}

Result<> check_no_ring(const Cameras& cameras, std::string_view name, const CameraSetup& setup) {
  std::set<std::string_view> cleared;
  const auto through = [&](std::string_view next) {
    return next == name ? "" : " through " + quote(next);
  };
  if (leads_to(cameras, setup.watched_camera, name, cleared)) {
    return invalid_field("watch", "must name another camera: {} would watch itself{}", quote(name),
                         through(setup.watched_camera));
  }
  const std::string* taken = taken_by(setup.tuning.values);
  for (const std::string& source : setup.sources) {
    if (leads_to(cameras, source, name, cleared)) {
      return invalid_field(taken != nullptr && *taken == source ? "take" : "sources",
                           "must not lead back to this director: {} would show itself{}",
                           quote(name), through(source));
    }
  }
  return {};
}

// A director runs a copy of each source, and a copy of a director runs copies in turn.
Result<> check_copies(const Cameras& cameras, std::string_view name, const CameraSetup& setup) {
  std::vector<std::string_view> directors{name};
  for (const auto& camera : cameras.all()) {
    if (camera->type().directs && camera->name() != name) {
      directors.push_back(camera->name());
    }
  }
  std::size_t running = 0;
  for (const std::string_view director : directors) {
    std::vector<std::string_view> run{director};
    for (std::size_t at = 0; at < run.size(); ++at) {
      const Camera* camera = cameras.find(run[at]);
      if (std::ranges::count(directors, run[at]) > 0 && ++running > limits::kDirectorsPerRoom) {
        return over_limit(
            "directors",
            "the room is at its limit of {} directors, counting one again for each that "
            "shows it",
            limits::kDirectorsPerRoom);
      }
      if (run[at] == name) {
        run.insert(run.end(), setup.sources.begin(), setup.sources.end());
      } else if (camera != nullptr) {
        run.insert(run.end(), camera->sources().begin(), camera->sources().end());
      }
      if (run.size() - 1 > limits::kSourcesInAll) {
        return over_limit("director_sources",
                          "director {} would have over {} sources, counting its sources' sources",
                          quote(director), limits::kSourcesInAll);
      }
    }
  }
  return {};
}

}  // namespace

Result<> check_links(const Cameras& cameras, std::string_view name, const CameraSetup& setup) {
  CAMRIG_TRY(check_no_ring(cameras, name, setup));
  if (!setup.type->directs) {
    return {};
  }
  // A mistyped take must not pass in silence. A listed source may be made later, as in a scene: it
  // is then among the sources twice.
  const std::string* taken = taken_by(setup.tuning.named);
  if (taken != nullptr && cameras.find(*taken) == nullptr &&
      std::ranges::count(setup.sources, *taken) < 2) {
    Error error = cameras.not_found(*taken).value();
    error.field = "take";
    return Failure(std::move(error));
  }
  return check_copies(cameras, name, setup);
}

}  // namespace camrig
