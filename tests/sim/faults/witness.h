#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "room/journal.h"

namespace camrig::faults {

// Stands between a room and its journal, to see what really took effect.
class Witness final : public Journal {
 public:
  Witness(std::unique_ptr<Journal> journal, std::function<void(const Command&)> on_applied,
          std::function<void(const Room&)> on_stepped)
      : journal_(std::move(journal)),
        on_applied_(std::move(on_applied)),
        on_stepped_(std::move(on_stepped)) {}

  void opened(Seconds spectator_delay) override { journal_->opened(spectator_delay); }
  void applied(const Command& command) override {
    on_applied_(command);
    journal_->applied(command);
  }
  void stepped(const Room& room) override {
    on_stepped_(room);
    journal_->stepped(room);
  }
  void resumed(const Resumption& resumption) override { journal_->resumed(resumption); }
  void closed(const Room& room) override { journal_->closed(room); }
  void request(const RecordRequest& request, RecordReply reply) override {
    journal_->request(request, std::move(reply));
  }

 private:
  std::unique_ptr<Journal> journal_;
  std::function<void(const Command&)> on_applied_;
  std::function<void(const Room&)> on_stepped_;
};

}  // namespace camrig::faults
