#include "replay/explain/explanation_json.h"

#include <cmath>

#include "replay/explain/direction_words.h"
#include "wire/json_writer.h"

namespace camrig {
namespace {

void write_subject_json(const SubjectAccount& subject, Frame frame, JsonWriter& json) {
  json.open("subject", '{');
  json.text("name", subject.name);
  json.text("evidence", name_of(subject.evidence));
  json.number("easing", frame.length_out(subject.easing));
  json.close('}');
}

void write_parts_json(const Account& account, Frame frame, JsonWriter& json) {
  json.open("parts", '[');
  for (const Contributor one : kContributors) {
    if (const Stance part = account.part_of(one); part != Stance()) {
      json.open("", '{');
      json.text("by", name_of(one));
      write_point_json("position", part.position, frame, json);
      write_rotation_json("orientation", part.orientation, frame, json);
      json.number("fov", part.fov_degrees);
      json.close('}');
    }
  }
  json.close(']');
}

void write_jerk_json(const Jerk& jerk, std::string_view why, Frame frame, JsonWriter& json) {
  constexpr double kHundredths = 100;
  json.open("jerk", '{');
  json.number("size", jerk.size);
  json.number("speed", frame.length_out(glm::length(jerk.change.move)));
  json.number("turnRate", to_degrees(glm::length(jerk.change.turn)));
  json.open("shares", '{');
  for (const Contributor one : kContributors) {
    if (const double share = std::round(jerk.shares[one] * kHundredths); share != 0) {
      json.number(name_of(one), share / kHundredths);
    }
  }
  json.close('}');
  json.text("cause", name_of(jerk.cause));
  json.text("why", why);
  json.close('}');
}

void write_candidate_json(std::string_view key, const director::Candidate& shot, JsonWriter& json) {
  json.open(key, '{');
  json.text("source", shot.source);
  json.text("framing", shot.framing);
  json.text("subject", shot.subject);
  json.text("other", shot.other);
  json.number("score", shot.score);
  json.number("picture", shot.picture);
  json.number("showsSubject", shot.shows_subject);
  json.open("breaches", '[');
  for (const std::string_view name : names_of(shot.breaches)) {
    json.text("", name);
  }
  json.close(']');
  json.close('}');
}

void write_verdict_json(const director::Verdict& verdict, JsonWriter& json) {
  json.open("decision", '{');
  if (verdict.on_air) {
    write_candidate_json("onAir", *verdict.on_air, json);
    json.number("age", verdict.age);
  }
  json.open("rivals", '[');
  for (const director::Candidate& rival : verdict.rivals) {
    write_candidate_json("", rival, json);
  }
  json.close(']');
  json.open("events", '[');
  for (const director::Foreseen& event : verdict.events) {
    json.open("", '{');
    json.text("kind", event.kind);
    json.text("subject", event.subject);
    json.text("other", event.other);
    json.number("ahead", event.ahead);
    json.flag("served", event.served);
    json.close('}');
  }
  json.close(']');
  if (verdict.cut_in) {
    json.number("cutIn", *verdict.cut_in);
  }
  json.close('}');
}

}  // namespace

// Adding zero turns -0 into 0.
void write_point_json(std::string_view key, const Vec3& point, Frame frame, JsonWriter& json) {
  const Vec3 out = frame.point_out(point) + 0.0;
  json.numbers(key, std::array{out.x, out.y, out.z});
}

void write_rotation_json(std::string_view key, const Quat& rotation, Frame frame,
                         JsonWriter& json) {
  const Quat out = frame.rotation_out(rotation) + Quat(0, 0, 0, 0);
  json.numbers(key, std::array{out.x, out.y, out.z, out.w});
}

void write_explanation_json(const Explanation& explanation, const Narrator& narrator, Frame frame,
                            JsonWriter& json) {
  const Account& account = explanation.account;
  const v1::Pose& pose = *explanation.pose;
  json.open("explain", '{');
  json.text("filmedBy", account.filmed_by);
  json.text("rig", account.rig);
  if (account.subject) {
    write_subject_json(*account.subject, frame, json);
  }
  write_parts_json(account, frame, json);
  if (pose.replay()) {
    json.text("replay", Narrator::replay_words(pose));
  }
  if (const std::optional<Jerk>& jerk = explanation.jerk) {
    write_jerk_json(*jerk, narrator.why_jerk(jerk->cause, account, pose), frame, json);
  }
  if (account.cut) {
    json.open("cut", '{');
    json.text("cause", name_of(*account.cut));
    json.text("why", narrator.why_cut(*account.cut, account, pose));
    json.close('}');
  }
  if (account.verdict) {
    write_verdict_json(*account.verdict, json);
  }
  json.close('}');
}

}  // namespace camrig
