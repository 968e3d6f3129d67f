#include "service/threads/room_directory.h"

#include <algorithm>

namespace camrig {

const std::string& RoomDirectory::room_named(const std::string& name) const {
  const auto alias = aliases_.find(name);
  const auto own = entries_.find(name);
  const bool is_a_rooms_own = own != entries_.end() && own->second.is_open;
  return alias != aliases_.end() && !is_a_rooms_own ? alias->second : name;
}

RoomDirectory::Entries::iterator RoomDirectory::hold(const std::string& room) {
  const auto [entry, is_new] = entries_.try_emplace(room);
  if (is_new) {
    const auto lightest = std::ranges::min_element(loads_);
    ++*lightest;
    entry->second.thread = first_ + (lightest - loads_.begin());
  }
  ++entry->second.holds;
  return entry;
}

void RoomDirectory::release(Entries::iterator entry) {
  if (--entry->second.holds == 0) {
    --loads_[entry->second.thread - first_];
    entries_.erase(entry);
  }
}

Placement RoomDirectory::place(const std::string& name) {
  std::unique_lock lock(mutex_);
  const auto entry = hold(room_named(name));
  lock.unlock();
  return {&entry->second.thread, [self = shared_from_this(), entry](const std::size_t* /*thread*/) {
            const std::scoped_lock again(self->mutex_);
            self->release(entry);
          }};
}

bool RoomDirectory::open(const std::string& room, std::size_t most) {
  const std::scoped_lock lock(mutex_);
  if (open_ >= most) {
    return false;
  }
  ++open_;
  hold(room)->second.is_open = true;
  return true;
}

void RoomDirectory::set_alias(const std::string& room, const std::string& alias) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(aliases_, [&](const auto& each) { return each.second == room; });
  if (!alias.empty()) {
    aliases_[alias] = room;
  }
}

void RoomDirectory::close(const std::string& room) {
  set_alias(room, "");
  const std::scoped_lock lock(mutex_);
  --open_;
  const auto entry = entries_.find(room);
  entry->second.is_open = false;
  release(entry);
}

std::string RoomDirectory::resolve(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  return room_named(name);
}

std::string RoomDirectory::alias_of(std::string_view room) const {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(
      aliases_, room, [](const auto& alias) -> std::string_view { return alias.second; });
  return found != aliases_.end() ? found->first : "";
}

bool RoomDirectory::is_open(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto entry = entries_.find(room_named(name));
  return entry != entries_.end() && entry->second.is_open;
}

std::vector<std::string> RoomDirectory::open_rooms() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> names;
  for (const auto& [name, entry] : entries_) {
    if (entry.is_open) {
      names.push_back(name);
    }
  }
  return names;
}

}  // namespace camrig
