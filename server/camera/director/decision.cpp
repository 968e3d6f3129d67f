#include "camera/director/decision.h"

#include <algorithm>
#include <numeric>

#include "camera/director/cut_rules.h"
#include "camera/director/heat.h"
#include "camera/director/planner.h"
#include "camera/director/preview.h"
#include "camera/director/proposals.h"
#include "camera/director/scoring.h"
#include "camera/witness.h"
#include "math/state_hash.h"

namespace camrig::director {
namespace {

// Bounds the work of one decision among walls. Options beyond it are not considered.
constexpr std::size_t kMostWallChecks = 32;

// One decision. It keeps nothing from one to the next but its memory, which is large.
class Deliberation {
 public:
  std::optional<Decision> run(const Situation& situation) {
    situation_ = &situation;
    on_air_ = situation.source != nullptr || situation.own != nullptr;
    forecast_.open(situation.moment, situation.style, situation.cast);
    gather_claims(forecast_, claims_);
    if (on_air_ && is_all_ending()) {
      return std::nullopt;
    }
    gather_options();
    if (options_.size() <= (on_air_ ? 1U : 0U)) {
      return std::nullopt;
    }
    for (Option& option : options_) {
      score(option, forecast_, claims_);
      price_entry(option);
    }
    const std::span<const PlannedCut> cuts = forecast_.has_walls() ? plan_among_walls() : plan();
    if (Witness* witness = situation.moment.room.witness) {
      witness->deliberated(verdict_on(cuts));
    }
    if (cuts.empty() || cuts[0].beat > 0) {
      return std::nullopt;
    }
    return decision_for(options_[cuts[0].option]);
  }

 private:
  // A new shot would be over, or be of nothing, before its time.
  [[nodiscard]] bool is_all_ending() const {
    const std::size_t needed = std::min(situation_->style.shortest_beats(), forecast_.beats());
    const auto lasts = [&](const Actor& actor) { return actor.gone >= needed; };
    return claims_.empty() && !forecast_.actors().empty() &&
           std::ranges::none_of(forecast_.actors(), lasts);
  }

  void gather_options() {
    options_.clear();
    if (situation_->source != nullptr) {
      options_.push_back(option_of(*situation_->source, forecast_));
    } else if (situation_->own != nullptr) {
      options_.push_back(option_of(*situation_->own, forecast_));
    }
    bool has_sources = false;
    for (const Source& source : situation_->sources) {
      const bool usable = source.weight > 0 && source.has_picture() && !source.is_lost();
      has_sources = has_sources || usable;
      if (usable && &source != situation_->source) {
        options_.push_back(option_of(source, forecast_));
      }
    }
    heat_.judge(forecast_);
    if (situation_->style.own_shots || !has_sources) {
      propose_own_shots(forecast_, claims_, options_);
    } else if (situation_->own != nullptr) {
      options_[0].appeal = 0;  // It only stood in for the sources.
    }
  }

  void price_entry(Option& option) const {
    option.breaches = {};
    if (const Shot* shown = situation_->moment.shown; on_air_ && shown != nullptr) {
      option.breaches =
          continuity_breaches(options_[0], View::of(*shown, situation_->moment.lens.aspect), option,
                              forecast_, claims_);
    }
    option.breaches.repeat = std::ranges::count(situation_->recent, digest_of(option)) > 0;
    option.entry_cost = cost_of(option.breaches);
  }

  std::span<const PlannedCut> plan() {
    return planner_.plan(options_, on_air_ ? std::optional(situation_->age) : std::nullopt,
                         forecast_);
  }

  // Walls only make a shot worse, so only the shots of the best plan need checking, until the best
  // plan is one that has been checked.
  std::span<const PlannedCut> plan_among_walls() {
    if (on_air_) {
      score_among_walls(options_[0], forecast_, claims_);
    }
    if (situation_->stuck) {
      score_as_blind(options_[0]);
    }
    for (std::size_t checks = 0; checks < kMostWallChecks; ++checks) {
      const std::span<const PlannedCut> cuts = plan();
      const auto unchecked = std::ranges::find_if(
          cuts, [&](const PlannedCut& cut) { return !options_[cut.option].walls_checked; });
      if (unchecked == cuts.end()) {
        return cuts;
      }
      Option& option = options_[unchecked->option];
      score_among_walls(option, forecast_, claims_);
      price_entry(option);
    }
    std::erase_if(options_, [](const Option& option) { return !option.walls_checked; });
    return plan();
  }

  [[nodiscard]] std::string_view name_at(const Option& option, std::size_t place) const {
    const std::span<const ActorId> members = option.members.ids();
    return place < members.size() ? forecast_[members[place]].name : "";
  }

  [[nodiscard]] std::uint64_t digest_of(const Option& option) const {
    StateHash hash;
    if (option.source != nullptr) {
      hash.add(std::string_view(option.source->name));
    } else {
      const Setup& setup = option.setup;
      hash.add(name_of(setup.framing), name_at(option, 0),
               setup.framing == Framing::Follow ? std::abs(setup.offset) : 0);
    }
    return hash.value();
  }

  // The weightiest event that is due within the new shot, and that it shows well.
  [[nodiscard]] const Event* event_served_by(const Option& next) const {
    const Style& style = situation_->style;
    for (std::size_t at = 0; at < claims_.size(); ++at) {
      if (next.covers.at(at) > 0.5 && claims_[at].ahead < style.lead + style.shortest()) {
        return claims_[at].event;
      }
    }
    return nullptr;
  }

  [[nodiscard]] CutReason reason_for_leaving() const {
    const Option& on_air = options_[0];
    const std::span<const ActorId> members = on_air.members.ids();
    const auto is_going = [&](ActorId id) { return forecast_[id].gone <= forecast_.beat_at(1); };
    if ((on_air.source != nullptr && on_air.source->is_lost()) ||
        (!members.empty() && std::ranges::all_of(members, is_going))) {
      return CutReason::SubjectGone;
    }
    if (situation_->age > situation_->style.max_shot - 1) {
      return CutReason::Variety;
    }
    if (!members.empty() && is_going(members[0])) {
      return CutReason::SubjectGone;
    }
    return on_air.shows_subject < 0.4 ? CutReason::ViewLost : CutReason::Interest;
  }

  [[nodiscard]] Decision decision_for(const Option& next) const {
    Decision decision{.digest = digest_of(next)};
    if (on_air_) {
      const Event* event = event_served_by(next);
      decision.reason = event != nullptr ? CutReason::Event : reason_for_leaving();
      decision.event = event != nullptr ? event->kind : std::string_view();
    }
    decision.subject = name_at(next, 0);
    if (next.source != nullptr) {
      decision.source = next.source->name;
      return decision;
    }
    decision.other = name_at(next, 1);
    Staging staging{.setup = next.setup, .yaw = next.yaw};
    for (const ActorId id : next.members.ids()) {
      staging.marks.at(staging.members++) = {forecast_[id].name, forecast_[id].at[0].centre};
    }
    decision.own = staging;
    return decision;
  }

  [[nodiscard]] Candidate candidate_at(std::size_t at) const {
    const Option& option = options_[at];
    const bool stays = on_air_ && at == 0;
    return {
        .source = option.source != nullptr ? option.source->name : "",
        .framing = std::string(option.source != nullptr ? "" : name_of(option.setup.framing)),
        .subject = std::string(name_at(option, 0)),
        .other = std::string(option.source != nullptr ? "" : name_at(option, 1)),
        .score = stays ? planner_.worth_of_staying() : planner_.worth_of_cutting(at, option),
        .picture = option.worth[0],
        .shows_subject = option.shows_subject,
        .breaches = stays ? Breaches() : option.breaches,
    };
  }

  [[nodiscard]] Verdict verdict_on(std::span<const PlannedCut> cuts) const {
    Verdict verdict{.age = on_air_ ? situation_->age : 0};
    if (on_air_) {
      verdict.on_air = candidate_at(0);
    }
    if (!cuts.empty()) {
      verdict.cut_in = seconds_of(cuts[0].beat);
    }
    const bool cuts_now = verdict.cut_in == 0;
    std::vector<std::size_t> rivals(options_.size() - (on_air_ ? 1 : 0));
    std::iota(rivals.begin(), rivals.end(), on_air_ ? 1 : 0);
    std::ranges::stable_sort(rivals, std::greater(), [&](std::size_t at) {
      return cuts_now && at == cuts[0].option ? kUnlimited
                                              : planner_.worth_of_cutting(at, options_[at]);
    });
    rivals.resize(std::min(rivals.size(), Verdict::kMostRivals));
    for (const std::size_t at : rivals) {
      verdict.rivals.push_back(candidate_at(at));
    }
    const Event* served = cuts_now && on_air_ ? event_served_by(options_[rivals[0]]) : nullptr;
    for (const Claim& claim : claims_) {
      const Event& event = *claim.event;
      verdict.events.push_back(
          {event.kind, event.subject, event.other, claim.ahead, &event == served});
    }
    return verdict;
  }

  const Situation* situation_ = nullptr;
  bool on_air_ = false;  // If so, that shot is the first option.
  Forecast forecast_;
  std::vector<Claim> claims_;
  std::vector<Option> options_;
  HeatJudge heat_;
  Planner planner_;
};

}  // namespace

std::optional<Decision> decide(const Situation& situation) {
  // Shared by a thread's directors. Sources are stepped before this, so it is never re-entered.
  thread_local Deliberation deliberation;
  return deliberation.run(situation);
}

}  // namespace camrig::director
