#include "bridges/relay/inquiries.h"

#include "bridges/relay/help_desk.h"

namespace camrig {
namespace {

constexpr std::size_t kOpenQuestions = 1024;
constexpr std::size_t kLongestAnswerBytes = 64 * limits::kMiB;
constexpr Seconds kLevelKept = 60;
// A question or its answer is lost whenever either end is reconnecting.
constexpr Seconds kAskAgain = 0.5;
constexpr Seconds kAskAgainForLevel = 2;

Result<v1::ServerMessage> parse_answer(const std::string& bytes) {
  v1::ServerMessage reply;
  if (!reply.ParseFromString(bytes) || !(reply.has_description() || reply.has_level_part() ||
                                         reply.has_timeline() || reply.has_error())) {
    return fail(ErrorCode::Unavailable, "the origin's answer cannot be read");
  }
  return reply;
}

}  // namespace

void Inquiries::ask(std::uint64_t origin, v1::Question question, std::uint64_t level, Seconds now,
                    RemoteShow::Reply reply) {
  std::string key = fmt::format("{} {} {}", origin, level, question.SerializeAsString());
  if (const SharedAnswer known = cache_.find(key, now)) {
    reply(parse_answer(*known));
    return;
  }
  if (const auto asked = id_of_key_.find(key); asked != id_of_key_.end()) {
    open_.at(asked->second).waiting.push_back(std::move(reply));
    return;
  }
  if (open_.size() >= kOpenQuestions) {
    reply(over_limit("relay_questions", "this relay is already waiting for {} answers from origins",
                     kOpenQuestions));
    return;
  }
  id_of_key_[key] = ++last_id_;
  question.set_relay(relay_);
  question.set_id(last_id_);
  tell(origin, question);
  open_[last_id_] = {.key = std::move(key),
                     .origin = origin,
                     .question = std::move(question),
                     .level = level,
                     .since = now,
                     .asked_at = now,
                     .waiting = {std::move(reply)}};
}

void Inquiries::tell(std::uint64_t origin, const v1::Question& question) {
  bus_.post_message(subjects_.of(BusTopic::Questions, origin), question.SerializeAsString());
}

void Inquiries::give_up_on(const std::string& room, const Error& why) {
  for (auto open = open_.begin(); open != open_.end();) {
    const auto each = open++;
    if (each->second.question.room() == room) {
      finish(each, Failure(why));
    }
  }
}

void Inquiries::hear(const v1::Answer& answer, Seconds now) {
  const auto found = open_.find(answer.id());
  if (found == open_.end()) {
    return;
  }
  Open& open = found->second;
  if (answer.offset() != open.so_far.size() || answer.offset() > kLongestAnswerBytes) {
    open.so_far.clear();  // A piece was lost, so it will be asked again.
    return;
  }
  open.so_far += answer.piece();
  if (answer.more()) {
    return;
  }
  const Result<v1::ServerMessage> reply = parse_answer(open.so_far);
  // The level may have changed since the question was asked.
  const bool lasts = open.level != 0 && reply && reply->level_part().level() == open.level;
  cache_.keep(open.key, std::make_shared<const std::string>(std::move(open.so_far)),
              now + (lasts ? kLevelKept : AnswerCache::kFresh));
  finish(found, reply);
}

void Inquiries::advance(Seconds now) {
  while (!open_.empty() && now - open_.begin()->second.since >= kAnswerPatience) {
    finish(open_.begin(), fail(ErrorCode::Unavailable, "the origin did not answer within {:g} s",
                               kAnswerPatience));
  }
  for (auto& [id, open] : open_) {
    if (now - open.asked_at >= (open.level != 0 ? kAskAgainForLevel : kAskAgain)) {
      open.asked_at = now;
      open.so_far.clear();
      tell(open.origin, open.question);
    }
  }
  if (now >= tidy_at_) {
    cache_.forget_old(now);
    tidy_at_ = now + 1;
  }
}

// A reply may ask another question.
void Inquiries::finish(OpenById::iterator open, const Result<v1::ServerMessage>& reply) {
  const Open done = std::move(open_.extract(open).mapped());
  id_of_key_.erase(done.key);
  for (const RemoteShow::Reply& each : done.waiting) {
    each(reply);
  }
}

}  // namespace camrig
