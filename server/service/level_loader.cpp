#include "service/level_loader.h"

#include <new>

#include "base/limits.h"
#include "camrig/v1/camrig.pb.h"
#include "wire/scenery.h"
#include "world/mesh_parts.h"

namespace camrig {
namespace {

Result<SetLevel> build_level(std::vector<Mesh> parts, std::size_t vertices, std::size_t triangles) {
  if (triangles == 0) {
    return SetLevel();
  }
  Mesh whole;
  try {
    whole.vertices.reserve(vertices);
    whole.triangles.reserve(triangles);
  } catch (const std::bad_alloc&) {
    return no_memory_for_level(triangles);
  }
  for (Mesh& part : parts) {
    append_mesh(std::exchange(part, {}), whole);
  }
  return Level::build(std::move(whole)).map([](const auto& level) { return SetLevel{level}; });
}

}  // namespace

Result<> LevelLoader::add_part(const Session& session, const v1::SetLevel& part, bool awaited,
                               Seconds now) {
  const Result<> taken = take(session, part, now);
  if (!taken) {
    refuse(session.id, part.more() && !awaited);
    post_bytes();
  }
  return taken;
}

Result<> LevelLoader::take(const Session& session, const v1::SetLevel& part, Seconds now) {
  CAMRIG_TRY(session.room->show().check_world_can_change());
  if (const auto dropped = dropped_.find(session.id); dropped != dropped_.end()) {
    return fail(ErrorCode::FailedPrecondition, "this level was dropped, since {}; send it again",
                dropped->second);
  }
  Result<Mesh> mesh = read_mesh(part.mesh(), session.dialect.frame);
  CAMRIG_TRY(mesh);
  if (mesh->triangles.empty() && !mesh->vertices.empty()) {
    return invalid_field(
        "triangles", "are missing, though there are vertices; to remove the level, send neither");
  }
  Upload& upload = uploads_[session.id];
  upload.last_heard = now;
  if (mesh->triangles.empty()) {
    return {};
  }
  upload.vertices += mesh->vertices.size();
  upload.triangles += mesh->triangles.size();
  if (upload.triangles > rooms_.limits().triangles) {
    return over_limit("triangles", "a level may have at most {} triangles",
                      rooms_.limits().triangles);
  }
  CAMRIG_TRY(check_mesh_size(upload.vertices, upload.triangles));
  const std::size_t bytes = sizeof(Mesh) + bytes_of(*mesh);
  CAMRIG_TRY(check_memory_for(bytes));
  upload.bytes += bytes;
  pending_bytes_ += bytes;
  upload.parts.push_back(std::move(*mesh));
  return {};
}

std::size_t LevelLoader::post_bytes(std::size_t wanted) {
  std::size_t bytes = pending_bytes_ + wanted;
  for (const auto& [name, room] : rooms_.all()) {
    const std::shared_ptr<const Level>& level = room.world().scenery().level();
    bytes += level ? bytes_of(level->mesh()) : 0;
  }
  const auto& [commons, thread] = rooms_.station();
  return commons->level_bytes().total_with(thread, bytes);
}

Result<> LevelLoader::check_memory_for(std::size_t bytes) {
  if (post_bytes(bytes) > rooms_.limits().level_bytes) {
    return over_limit("level_bytes",
                      "the server is at its limit of {} bytes of levels, counting those being sent",
                      rooms_.limits().level_bytes);
  }
  return {};
}

void LevelLoader::build(ClientId client, OnBuilt on_built) {
  const auto upload = std::make_shared<Upload>(std::move(uploads_.extract(client).mapped()));
  const auto built = std::make_shared<Result<SetLevel>>();
  background_(
      [upload, built] {
        *built = build_level(std::move(upload->parts), upload->vertices, upload->triangles);
      },
      [this, upload, built, on_built = std::move(on_built)](Seconds now) {
        pending_bytes_ -= upload->bytes;
        on_built(std::move(*built), now);
      });
}

void LevelLoader::lose_part(ClientId client, LostPart part, bool awaited) {
  if (part != LostPart::Unknown) {
    refuse(client, part == LostPart::Any && !awaited);
  } else if (uploads_.contains(client)) {
    drop(client);
    dropped_.emplace(client, "a message among its parts could not be read");
  }
}

void LevelLoader::forget(ClientId client) {
  drop(client);
  dropped_.erase(client);
}

void LevelLoader::expire(Seconds now) {
  for (auto next = uploads_.begin(); next != uploads_.end();) {
    const ClientId client = next->first;
    if (now - (next++)->second.last_heard > limits::kLevelPartSeconds) {
      drop(client);
      dropped_.emplace(client, fmt::format("no part came for {} s", limits::kLevelPartSeconds));
    }
  }
}

void LevelLoader::refuse(ClientId client, bool more_are_coming) {
  drop(client);
  if (more_are_coming) {
    dropped_.emplace(client, "an earlier part was refused");
  } else {
    dropped_.erase(client);
  }
}

void LevelLoader::drop(ClientId client) {
  if (auto upload = uploads_.extract(client)) {
    pending_bytes_ -= upload.mapped().bytes;
    dispose_of(std::make_shared<const Upload>(std::move(upload.mapped())));
  }
}

void LevelLoader::dispose_of(std::shared_ptr<const void> memory) {
  background_([memory = std::move(memory)]() mutable { memory.reset(); }, [](Seconds /*now*/) {});
}

}  // namespace camrig
