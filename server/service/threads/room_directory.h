#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace camrig {

// The thread of a room, or of one that is about to open. The name stays there while this is held.
using Placement = std::shared_ptr<const std::size_t>;

// Which rooms a server has, and on which thread each is. Any thread may call it.
class RoomDirectory : public std::enable_shared_from_this<RoomDirectory> {
 public:
  // Rooms go on the threads from `first` to `last`.
  RoomDirectory(std::size_t first, std::size_t last) : first_(first), loads_(last + 1 - first) {}

  // A name that has no thread gets the one with the fewest.
  Placement place(const std::string& name);

  // False if `most` rooms are open already. The room must be closed by the same thread.
  [[nodiscard]] bool open(const std::string& room, std::size_t most);
  // Gives an open room another name, in place of any other; an empty one removes it. An open room
  // that has that very name comes first.
  void set_alias(const std::string& room, const std::string& alias);
  void close(const std::string& room);

  // The room that the name stands for, which is itself unless it is an alias.
  [[nodiscard]] std::string resolve(const std::string& name) const;
  // Empty if it has none.
  [[nodiscard]] std::string alias_of(std::string_view room) const;
  [[nodiscard]] bool is_open(const std::string& name) const;
  // In order of name, without aliases.
  [[nodiscard]] std::vector<std::string> open_rooms() const;

 private:
  struct Entry {
    std::size_t thread = 0;
    std::size_t holds = 0;  // Placements, and one while it is open.
    bool is_open = false;
  };
  using Entries = std::map<std::string, Entry>;

  // These need the lock.
  [[nodiscard]] const std::string& room_named(const std::string& name) const;
  Entries::iterator hold(const std::string& room);
  void release(Entries::iterator entry);

  mutable std::mutex mutex_;
  std::size_t first_;
  std::vector<std::size_t> loads_;  // Entries, for each thread from `first_`.
  Entries entries_;
  std::size_t open_ = 0;
  std::map<std::string, std::string> aliases_;
};

}  // namespace camrig
