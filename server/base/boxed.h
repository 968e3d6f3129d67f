#pragma once

#include <memory>
#include <utility>

namespace camrig {

// An optional value on the heap, copied with its owner. A polymorphic `T` needs a `clone()`.
template <typename T>
class Boxed {
 public:
  Boxed() = default;
  explicit Boxed(std::unique_ptr<T> value) : value_(std::move(value)) {}
  Boxed(const Boxed& other) : value_(other.copy()) {}
  Boxed(Boxed&&) noexcept = default;
  Boxed& operator=(const Boxed& other) {
    if (this != &other) {
      value_ = other.copy();
    }
    return *this;
  }
  Boxed& operator=(Boxed&&) noexcept = default;
  ~Boxed() = default;

  T& emplace() { return *(value_ = std::make_unique<T>()); }
  void reset() { value_ = nullptr; }

  explicit operator bool() const { return value_ != nullptr; }
  [[nodiscard]] T* get() const { return value_.get(); }
  T* operator->() const { return value_.get(); }
  T& operator*() const { return *value_; }

 private:
  [[nodiscard]] std::unique_ptr<T> copy() const {
    if (!value_) {
      return nullptr;
    }
    if constexpr (std::is_polymorphic_v<T>) {
      return value_->clone();
    } else {
      return std::make_unique<T>(*value_);
    }
  }

  std::unique_ptr<T> value_;
};

// Gives `Self` the `clone()` that its `Base` asks for.
template <typename Base, typename Self>
class Cloneable : public Base {
 public:
  [[nodiscard]] std::unique_ptr<Base> clone() const final {
    return std::make_unique<Self>(static_cast<const Self&>(*this));
  }

 private:
  Cloneable() = default;
  friend Self;
};

}  // namespace camrig
