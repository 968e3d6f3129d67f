#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "camera/director/composition.h"
#include "camera/parts/follower.h"

namespace camrig::director {

// Whom a new shot is to hold, and where it is. With no name, it is only that place.
struct Mark {
  std::string_view name;
  Vec3 centre{};
};

// All that a shot of the director's own starts from.
struct Staging {
  Setup setup;
  Radians yaw = 0;
  std::array<Mark, kMostMembers> marks{};
  std::size_t members = 0;
};

// Follows a subject's pivot smoothly, and with no lag while it moves steadily.
class Shadow {
 public:
  Vec3 follow(const Moment& moment, Seconds lag);
  void reset();
  void keep(Archive& archive) { archive.keep(trailing_, lag_made_up_); }

 private:
  Follower<Vec3> trailing_;
  Smoother<Vec3> lag_made_up_;
};

// One whom a shot holds. Once it has gone, the place where it was last seen is held.
class Figure {
 public:
  // Forgets whom it was before.
  void start_at(const Mark& mark);

  // `leash` is about the furthest that `centre()` strays from the target along each axis.
  void step(const Moment& moment, Seconds lag, Metres height, const Vec3& leash);

  [[nodiscard]] const std::string& name() const { return reader_.target(); }
  [[nodiscard]] bool is_gone() const { return gone_; }
  [[nodiscard]] const Vec3& centre() const { return centre_; }
  [[nodiscard]] Subject subject() const;
  [[nodiscard]] std::optional<Future> future(const Moment& moment) const;

  void keep(Archive& archive) {
    archive.keep(reader_, last_seen_.pivot, last_seen_.target, gone_, loose_, tight_, centre_,
                 velocity_);
  }

 private:
  void coast(Seconds dt);

  SubjectReader reader_;
  Subject last_seen_;
  bool gone_ = true;
  Shadow loose_;
  Shadow tight_;  // Holds the leash, since the feed itself may be rough.
  Vec3 centre_{};
  Vec3 velocity_{};
};

// The shot that the director is making itself, if any. Each uses the memory of the one before.
class OwnShot {
 public:
  void start(const Staging& staging);
  void stop() { members_ = 0; }
  // The rest need this, but for `keep`.
  [[nodiscard]] bool is_running() const { return members_ > 0; }

  Shot step(const Moment& moment, Seconds lag, Metres height);

  [[nodiscard]] const Setup& setup() const { return setup_; }
  [[nodiscard]] Radians yaw() const { return yaw_; }
  [[nodiscard]] std::span<const Figure> members() const {
    return std::span(figures_).first(members_);
  }
  // For the stages: the first member, or its place, even while another is still there.
  [[nodiscard]] Subject subject() const;
  [[nodiscard]] PoseStatus status() const;
  [[nodiscard]] bool is_hidden_from(const Vec3& camera, const Moment& moment) const;

  void keep(Archive& archive);

 private:
  // The first member that is still there, or else the first.
  [[nodiscard]] const Figure& principal() const;

  Setup setup_;
  Radians yaw_ = 0;
  std::array<Figure, kMostMembers> figures_;
  std::size_t members_ = 0;  // How many of those are in it.
  bool started_ = false;
  Smoother<double> drift_;
  Smoother<double> lean_;
};

}  // namespace camrig::director
