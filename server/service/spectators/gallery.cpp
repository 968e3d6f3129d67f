#include "service/spectators/gallery.h"

#include "service/spectators/booth.h"
#include "service/spectators/delayed_show.h"

namespace camrig {

Gallery::Gallery(Show& show, const SpectatorRules& rules, std::size_t most_held_bytes)
    : show_(show), rules_(rules), most_held_bytes_(most_held_bytes) {
  const auto pass_on = [this](const Command& command) { delayed_->hear(command); };
  if (rules_.delay > 0 && show_.listen(pass_on)) {
    delayed_ = std::make_unique<DelayedShow>(show_.world(), rules_.delay, nullptr);
  } else {
    rules_.delay = 0;
  }
}

void Gallery::start_over(const Resumption& resumption) {
  if (delayed_) {
    delayed_ = std::make_unique<DelayedShow>(
        show_.world(), rules_.delay, resumption.copy_room ? resumption.copy_room() : nullptr);
  }
}

Gallery::~Gallery() {
  show_.listen({});
}

Result<> Gallery::check_room_for(const Action& action) const {
  return delayed_ ? delayed_->line().check_room_for(action, most_held_bytes_) : Result<>();
}

std::size_t Gallery::step() {
  const std::size_t work = delayed_ ? delayed_->step() : 0;
  for (const auto& [spectator, booth] : filming_) {
    booth->follow();
  }
  return work + own_cameras_;
}

void Gallery::film(ClientId spectator) {
  if (const auto booth = filming_.find(spectator); booth != filming_.end()) {
    booth->second->film();
  }
}

std::vector<std::shared_ptr<const Level>> Gallery::take_old_levels() {
  return delayed_ ? delayed_->line().take_old_levels()
                  : std::vector<std::shared_ptr<const Level>>();
}

Result<> Gallery::apply(const Command& command) {
  const auto [entry, is_new] = booths_.try_emplace(command.client);
  if (is_new) {
    entry->second = delayed_ ? std::make_unique<Booth>(*delayed_, rules_, delayed_->line().delay())
                             : std::make_unique<Booth>(show_, rules_, 0);
  }
  Booth& booth = *entry->second;
  const std::size_t before = booth.own().all().size();
  Result<> applied = booth.apply(command);
  count_own_cameras(before, booth.own().all().size());
  if (booth.own().all().empty()) {
    filming_.erase(command.client);
  } else {
    filming_[command.client] = &booth;
  }
  if (is_new && !applied) {
    booths_.erase(entry);
  }
  return applied;
}

void Gallery::leave(ClientId spectator) {
  filming_.erase(spectator);
  if (const auto booth = booths_.extract(spectator)) {
    count_own_cameras(booth.mapped()->own().all().size(), 0);
  }
}

void Gallery::count_own_cameras(std::size_t before, std::size_t after) {
  own_cameras_ = own_cameras_ + after - before;
  show_.keep_whole_history(own_cameras_ > 0);
}

Vantage Gallery::vantage_of(ClientId spectator) const {
  const auto booth = filming_.find(spectator);
  return booth != filming_.end() ? Vantage{spectator, booth->second} : Vantage{0, delayed_.get()};
}

bool Gallery::owns(ClientId spectator, std::string_view camera) const {
  const auto booth = filming_.find(spectator);
  return booth != filming_.end() && booth->second->own().find(camera) != nullptr;
}

}  // namespace camrig
