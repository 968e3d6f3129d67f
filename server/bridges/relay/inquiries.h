#pragma once

#include <map>
#include <vector>

#include "bridges/relay/answer_cache.h"
#include "bridges/relay/bus.h"
#include "bridges/relay/subjects.h"
#include "camrig/v1/relay.pb.h"
#include "service/remote_show.h"

namespace camrig {

// A relay's questions to origins. Each is asked once, however many clients want its answer.
class Inquiries {
 public:
  Inquiries(Bus& bus, const Subjects& subjects) : bus_(bus), subjects_(subjects) {}

  [[nodiscard]] std::string answer_subject() const {
    return subjects_.of(BusTopic::Answers, relay_);
  }

  // `level` is the room's, if the question is about it. Such an answer is kept for longer.
  void ask(std::uint64_t origin, v1::Question question, std::uint64_t level, Seconds now,
           RemoteShow::Reply reply);
  // For a question that has no answer.
  void tell(std::uint64_t origin, const v1::Question& question);

  void give_up_on(const std::string& room, const Error& why);
  void hear(const v1::Answer& answer, Seconds now);
  // Repeats those that have had no answer, and in the end gives up on them.
  void advance(Seconds now);

 private:
  struct Open {
    std::string key;
    std::uint64_t origin = 0;
    v1::Question question;
    std::uint64_t level = 0;
    Seconds since = 0;
    Seconds asked_at = 0;
    std::string so_far;
    std::vector<RemoteShow::Reply> waiting;
  };
  using OpenById = std::map<std::uint64_t, Open>;

  void finish(OpenById::iterator open, const Result<v1::ServerMessage>& reply);

  Bus& bus_;
  const Subjects& subjects_;
  std::uint64_t relay_ = Subjects::random_id();
  std::uint64_t last_id_ = 0;
  OpenById open_;  // So the oldest is first.
  std::map<std::string, std::uint64_t> id_of_key_;
  AnswerCache cache_;
  Seconds tidy_at_ = 0;
};

}  // namespace camrig
