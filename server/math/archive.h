#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/boxed.h"
#include "math/types.h"

namespace camrig {

// Saves state as bytes, or loads it, bit for bit. A class names its state once, in a `keep` method
// that serves both ways. It leaves out what its parameters give it, and mere hints and caches: two
// rooms that will do the same must save the same bytes.
//
// The bytes have no names or types, so only a build of the same source can load them.
class Archive {
 public:
  Archive() = default;
  explicit Archive(std::string_view saved) : loading_(true), unread_(saved) {}

  template <typename... Values>
  void keep(Values&... values) {
    (keep_one(values), ...);
  }

  // Saves `count`, or returns the one that was saved.
  std::size_t keep_count(std::size_t count);

  // Keeps each value of a map by `keep_value(name, value)`. Loading removes the entries that were
  // not saved, and leaves the others where they are in memory.
  template <typename Map, typename KeepValue>
  void keep_entries(Map& map, const KeepValue& keep_value) {
    Map before;
    if (loading_) {
      before.swap(map);
    }
    auto next = map.begin();
    for (std::size_t left = keep_count(map.size()); left > 0 && sound_; --left) {
      typename Map::key_type key = loading_ ? typename Map::key_type() : next->first;
      keep_one(key);
      if (loading_) {
        map.insert(before.extract(key));
        next = map.try_emplace(key).first;
      }
      keep_value(key, next++->second);
    }
  }

  // For state that can hold more of its own kind.
  template <typename Keep>
  void nested(const Keep& keep_inner) {
    require(++depth_ <= kDeepest);
    if (sound_) {
      keep_inner();
    }
    --depth_;
  }

  // States what later code relies on, such as that an index is in range. If loaded state breaks it,
  // nothing more is loaded, and what was must be thrown away.
  void require(bool holds) { sound_ = sound_ && (holds || !loading_); }

  [[nodiscard]] bool is_loading() const { return loading_; }
  [[nodiscard]] bool is_sound() const { return sound_; }
  [[nodiscard]] bool has_loaded_all() const { return sound_ && unread_.empty(); }
  [[nodiscard]] std::string bytes() && { return std::move(written_); }

 private:
  static constexpr int kDeepest = 128;

  void keep_one(std::uint64_t& number);
  void keep_one(double& number);
  void keep_one(Vec2& vector);
  void keep_one(Vec3& vector);
  void keep_one(Quat& rotation);
  void keep_one(std::string& text);

  template <typename Number>
    requires std::integral<Number> || std::is_enum_v<Number>
  void keep_one(Number& number) {
    auto wide = static_cast<std::uint64_t>(number);
    keep_one(wide);
    number = static_cast<Number>(wide);
  }

  template <typename Part>
    requires requires(Part& part, Archive& archive) { part.keep(archive); }
  void keep_one(Part& part) {
    part.keep(*this);
  }

  template <typename T>
  void keep_one(std::optional<T>& maybe) {
    keep_maybe(maybe);
  }

  template <typename T>
  void keep_one(Boxed<T>& maybe) {
    keep_maybe(maybe);
  }

  template <typename T, std::size_t kSize>
  void keep_one(std::array<T, kSize>& items) {
    for (T& item : items) {
      keep_one(item);
    }
  }

  template <typename T>
  void keep_one(std::vector<T>& items) {
    const std::size_t count = keep_count(items.size());
    if (loading_) {
      items.clear();
    }
    for (std::size_t at = 0; at < count && sound_; ++at) {
      keep_one(loading_ ? items.emplace_back() : items[at]);
    }
  }

  template <typename Key, typename T, typename Less>
  void keep_one(std::map<Key, T, Less>& map) {
    keep_entries(map, [this](const Key& /*key*/, T& value) { keep_one(value); });
  }

  template <typename Maybe>
  void keep_maybe(Maybe& maybe) {
    if (keep_count(maybe ? 1 : 0) == 0) {
      maybe.reset();
    } else {
      keep_one(maybe ? *maybe : maybe.emplace());
    }
  }

  bool loading_ = false;
  bool sound_ = true;
  int depth_ = 0;
  std::string_view unread_;
  std::string written_;
};

template <typename State>
std::string save_state(const State& state) {
  Archive archive;
  archive.keep(const_cast<State&>(state));  // Saving changes nothing.
  return std::move(archive).bytes();
}

// If it fails, `state` is of no use.
template <typename State>
[[nodiscard]] bool load_state(std::string_view saved, State& state) {
  Archive archive(saved);
  archive.keep(state);
  return archive.has_loaded_all();
}

}  // namespace camrig
