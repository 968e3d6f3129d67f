#pragma once

#include <random>

#include "camera/catalogue.h"
#include "support/studio.h"

namespace camrig::test {

// A seeded scene for any rig, made from its parameter table alone: smooth motion, smooth input and
// parameters that the rig accepts.
class RandomTake {
 public:
  RandomTake(const RigType& type, unsigned seed) : type_(type), random_(seed) {
    for (Vec3& wave : waves_) {
      wave = {between(0.3, 1), between(0.3, 1.2), between(0, 6)};
    }
    oriented_ = chance(0.7);
    foresight_ = seed % 2 == 0 ? 0.2 * static_cast<double>(seed % 3 + 1) : 0;
    framed_ = seed % 3 != 0;
    params = draw_params();
    if (seed % 6 >= 4 && params.erase("target") > 0) {
      params["targets"] =
          Value::List{Params{{"target", "hero"}}, Params{{"target", "post"}, {"weight", 0.2}}};
    }
  }

  double between(double low, double high) {
    return std::uniform_real_distribution<double>(low, high)(random_);
  }
  bool chance(double probability) { return between(0, 1) < probability; }

  // With `extreme`, numbers are drawn from the very ends of what is accepted.
  Params draw_params(bool extreme = false) {
    while (true) {
      Params drawn = draw_unchecked(extreme);
      if (Studio().apply(SetCamera{"cam", rig(), drawn})) {
        return drawn;
      }
    }
  }

  // Adds the targets, the input and the cameras, with the whole scene moved to `origin`.
  void stage(Studio& studio, const Vec3& origin = {}, Frame frame = {}) const {
    studio.target([*this, origin](Seconds t) { return hero(t, origin); });
    studio.target(standing(origin + Vec3{2, 1, -30}), "post");
    studio.drive([*this](Seconds t) { return input(t); });
    studio.camera("follow", {{"target", "post"}}, "other");

    Params placed = params;
    if (placed.contains("target")) {
      placed.erase("targets");
    }
    for (const ParamSpec& spec : type_.kind.table) {
      const bool is_offset =
          spec.name == "pivot" && (params.contains("target") || params.contains("targets"));
      if (spec.type == ParamType::Vector && spec.range.max == kAnyPosition.max && !is_offset) {
        const auto given = params.find(spec.name);
        placed[std::string(spec.name)] =
            origin + (given != params.end() ? to_vector(given->second) : Vec3{3, 4, 20});
      } else if (spec.type != ParamType::Vector && placed.contains(spec.name)) {
        move_places(spec, placed.find(spec.name)->second, origin);
      }
    }
    studio.must(SetCamera{"cam", rig(), in_frame(type_.kind, placed, frame), frame});
  }

  [[nodiscard]] Placed hero(Seconds t, const Vec3& origin = {}) const {
    const Vec3 position = origin + Vec3{8 * wave(0, t), wave(1, t), (4 * wave(2, t)) - (6 * t)};
    const Quat orientation =
        turn_about(kUp, 100 * wave(3, t)) * turn_about(kForward, 30 * wave(4, t));
    return {position, oriented_ ? std::optional(orientation) : std::nullopt};
  }

  // Whether the aim stage is at work.
  [[nodiscard]] bool aims() const {
    return type_.stands_still || std::ranges::any_of(params, [](const auto& param) {
             return param.first.starts_with("aim.");
           });
  }

  [[nodiscard]] Seconds foresight() const { return foresight_; }
  [[nodiscard]] std::string rig() const { return std::string(type_.kind.name); }

  Params params;

 private:
  // Those in a list of points or of items.
  static void move_places(const ParamSpec& spec, Value& value, const Vec3& origin) {
    if (spec.type == ParamType::Vector && spec.range.max == kAnyPosition.max) {
      value = origin + to_vector(value);
    } else if (spec.type == ParamType::Points) {
      for (Value& point : std::get<Value::List>(value.data)) {
        point = origin + to_vector(point);
      }
    } else if (spec.type == ParamType::List) {
      for (Value& item : std::get<Value::List>(value.data)) {
        for (auto& [name, field] : std::get<Params>(item.data)) {
          move_places(*find_spec(spec.fields, name), field, origin);
        }
      }
    }
  }

  // Starts from zero, and stays within 2.
  [[nodiscard]] double wave(std::size_t number, Seconds t) const {
    const Vec3& wave = waves_.at(number);
    return wave.x * (std::sin((wave.y * t) + wave.z) - std::sin(wave.z));
  }

  [[nodiscard]] InputState input(Seconds t) const {
    return {.look_degrees = {60 * wave(5, t), 40 * wave(6, t)},
            .roll_degrees = 30 * wave(7, t),
            .zoom = wave(8, t) / 2,
            .pan = Vec2{wave(9, t), wave(10, t)} / 10.0,
            // Backwards: flying into the subject has a test of its own.
            .move = Vec3{waves_[0].x - 0.65, waves_[1].x - 0.65, -waves_[2].x / 2}};
  }

  Value draw(const ParamSpec& spec, bool extreme) {
    const auto number = [&] {
      const double end = chance(0.5) ? spec.range.min : spec.range.max;
      return extreme ? end : between(spec.usual.min, spec.usual.max);
    };
    switch (spec.type) {
      case ParamType::Number:
        return number();
      case ParamType::Boolean:
        return chance(0.5);
      case ParamType::Choice:
        return std::string(spec.choices[random_() % spec.choices.size()]);
      case ParamType::Target:
        return "hero";
      case ParamType::Camera:
        return "other";
      case ParamType::Vector:
        return Vec3{number(), number(), number()};
      case ParamType::Points:
        return Value::List{Vec3{number(), 0, number()}, Vec3{number(), 0, number()}};
      case ParamType::List:
        return draw_items(spec, extreme);
    }
    return {};
  }

  Value::List draw_items(const ParamSpec& spec, bool extreme) {
    Value::List items(1 + (random_() % 3));
    std::ranges::generate(items, [&] { return draw_table(spec.fields, extreme); });
    return items;
  }

  Params draw_table(const ParamTable& table, bool extreme) {
    Params drawn;
    for (const ParamSpec& spec : table) {
      // The constructor decides whether the subject is a group.
      const bool of_group = spec.name == "targets" || spec.name.starts_with("members.");
      if (!of_group && (spec.required || chance(0.5))) {
        drawn.erase(std::string(spec.excludes));
        drawn[std::string(spec.name)] = draw(spec, extreme);
      }
    }
    return drawn;
  }

  Params draw_unchecked(bool extreme) {
    Params drawn = draw_table(type_.kind.table, extreme);
    if (!framed_) {
      std::erase_if(drawn, [](const auto& param) {
        return param.first.starts_with("aim.") || param.first.starts_with("shake.") ||
               param.first == "lens.subject_size";
      });
    }
    // These have tests of their own, and would leave nothing to compare.
    drawn.erase("enabled");

    drawn.erase("transition.style");
    if (drawn.contains("take")) {
      drawn["take_blend"] = between(0.5, 3);
    }
    drawn["delay"] = 0.1;
    drawn["foresight"] = foresight_;
    return drawn;
  }

  const RigType& type_;
  std::mt19937 random_;
  std::array<Vec3, 11> waves_{};  // Amplitude, radians a second, phase.
  bool oriented_ = true;
  bool framed_ = true;  // If not, the lens, aim and shake stages keep their defaults.
  Seconds foresight_ = 0;
};

}  // namespace camrig::test
