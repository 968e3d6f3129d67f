#include "bridges/relay/help_desk.h"

#include "base/text.h"
#include "service/reads.h"
#include "wire/codec.h"

namespace camrig {
namespace {

constexpr std::size_t kWaitingQuestions = 4096;
// Less than a relay waits, or a long queue would give only answers that come too late.
constexpr Seconds kLongestQueueing = kAnswerPatience - 0.5;
constexpr double kAnswerBytesASecond = 32 * limits::kMiB;
constexpr Seconds kAnswerBurst = 0.02;
// What the shortest answer counts for.
constexpr std::size_t kLeastAnswerBytes = 4 * limits::kKiB;
// NATS carries 1 MiB unless it is told otherwise.
constexpr std::size_t kAnswerPieceBytes = 256 * limits::kKiB;

Result<> read_for_relay(const v1::Question& question, const Rooms& rooms,
                        v1::ServerMessage& reply) {
  const auto room = rooms.all().find(question.room());
  if (room == rooms.all().end()) {
    return fail(ErrorCode::Unavailable, "the origin has closed room {}", quote(question.room()));
  }
  const Result<Frame> frame = Frame::named(question.frame());
  CAMRIG_TRY(frame);
  return answer_read(question.read(), room->second.public_view(), *frame, reply);
}

}  // namespace

void HelpDesk::add(v1::Question question, Seconds now) {
  constexpr std::size_t kQuestionBytes = limits::kKiB;
  std::deque<Waiting>& queue = queues_.at(question.read().has_get_level() ? 1 : 0);
  if (queue.size() < kWaitingQuestions && question.ByteSizeLong() <= kQuestionBytes &&
      waiting_ids_.emplace(question.relay(), question.id()).second) {
    queue.push_back({std::move(question), now});
  }
}

void HelpDesk::advance(const Rooms& rooms, Seconds now) {
  for (std::deque<Waiting>& queue : queues_) {
    for (; !queue.empty() && pace_.overdrawn_for(kAnswerBurst, now) == 0; queue.pop_front()) {
      auto& [question, since] = queue.front();
      waiting_ids_.erase({question.relay(), question.id()});
      if (now - since < kLongestQueueing) {
        const std::size_t bytes = answer(std::move(question), rooms, now);
        pace_.take(static_cast<double>(std::max(bytes, kLeastAnswerBytes)), kAnswerBytesASecond,
                   now);
      }
    }
  }
  if (now >= tidy_at_) {
    cache_.forget_old(now);
    tidy_at_ = now + 1;
  }
}

std::size_t HelpDesk::answer(v1::Question question, const Rooms& rooms, Seconds now) {
  std::string subject = subjects_.of(BusTopic::Answers, question.relay());
  const std::uint64_t id = question.id();
  question.clear_relay();
  question.clear_id();
  const std::string key = question.SerializeAsString();

  SharedAnswer whole = cache_.find(key, now);
  if (!whole) {
    v1::ServerMessage reply;
    const Result<> read = read_for_relay(question, rooms, reply);
    whole = std::make_shared<const std::string>(
        read ? reply.SerializeAsString() : error_message(read.error()).SerializeAsString());
    cache_.keep(key, whole, now + AnswerCache::kFresh);
  }
  bus_.post(whole->size(), [subject = std::move(subject), id, whole](const Bus::Send& send) {
    v1::Answer answer;
    answer.set_id(id);
    for (std::size_t offset = 0; offset < whole->size(); offset += kAnswerPieceBytes) {
      answer.set_offset(offset);
      answer.set_piece(whole->substr(offset, kAnswerPieceBytes));
      answer.set_more(offset + kAnswerPieceBytes < whole->size());
      send(subject, answer.SerializeAsString());
    }
  });
  return whole->size();
}

}  // namespace camrig
