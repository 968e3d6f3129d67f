#include "bridges/relay/nats_bus.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include <spdlog/spdlog.h>

#include "base/limits.h"
#include "bridges/relay/nats_connection.h"

namespace camrig {
namespace {

// A few ticks of the largest room. An older tick is of no use to anyone.
constexpr std::size_t kNatsOutBytes = 16 * limits::kMiB;
constexpr std::size_t kNatsInBytes = 64 * limits::kMiB;
// What a parcel or a message takes beside its contents.
constexpr std::size_t kNatsEntryBytes = 256;

constexpr std::chrono::milliseconds kNatsRetryPeriod{200};

// Its thread does all that may wait. The lock is held only to move things in and out of the queues.
class NatsBus final : public Bus {
 public:
  NatsBus() = default;
  NatsBus(const NatsBus&) = delete;
  NatsBus& operator=(const NatsBus&) = delete;
  ~NatsBus() override {
    stop();
    if (thread_.joinable()) {
      thread_.join();
    }
  }

  Result<> configure(const NatsOptions& options, const std::string& name) {
    return connection_.configure(options, name, std::bind_front(&NatsBus::receive, this));
  }

  void start(const Bridge::Wake& wake) override {
    wake_ = wake;
    thread_ = std::thread(&NatsBus::run, this);
  }

  void stop() override {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
    has_work_.notify_one();
  }

  void post(std::size_t bytes, Parcel parcel) override {
    {
      const std::scoped_lock lock(mutex_);
      if (!state_.is_connected) {
        return;
      }
      bytes += kNatsEntryBytes;
      while (!out_.empty() && state_.backlog_bytes + bytes > kNatsOutBytes) {
        pop_parcel();
        ++state_.parcels_dropped;
      }
      state_.backlog_bytes += bytes;
      out_.emplace_back(bytes, std::move(parcel));
    }
    has_work_.notify_one();
  }

  void listen_to(std::set<std::string> subjects) override {
    const auto shared = std::make_shared<const std::set<std::string>>(std::move(subjects));
    const std::scoped_lock lock(mutex_);
    wanted_ = shared;
    has_work_.notify_one();
  }

  std::vector<BusMessage> take() override {
    std::vector<BusMessage> taken;
    {
      const std::scoped_lock lock(mutex_);
      taken.swap(in_);
      in_bytes_ = 0;
    }
    const Seconds now = steady_seconds();
    for (BusMessage& message : taken) {
      message.waited = now - message.waited;
    }
    return taken;
  }

  [[nodiscard]] BusState state() const override {
    const std::scoped_lock lock(mutex_);
    BusState state = state_;
    state.sent = sent_;
    return state;
  }

 private:
  using SubjectSet = std::shared_ptr<const std::set<std::string>>;

  static Seconds steady_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
  }

  Parcel pop_parcel() {
    auto [bytes, parcel] = std::move(out_.front());
    out_.pop_front();
    state_.backlog_bytes -= bytes;
    return std::move(parcel);
  }

  void receive(std::string_view subject, std::string_view bytes) {
    // Until it is taken, `waited` holds its time of arrival.
    BusMessage message{std::string(subject), std::string(bytes), steady_seconds()};
    const std::scoped_lock lock(mutex_);
    if (is_stopping_ || in_bytes_ > kNatsInBytes) {
      ++state_.messages_dropped;
      return;
    }
    ++state_.received;
    in_bytes_ += kNatsEntryBytes + subject.size() + bytes.size();
    in_.push_back(std::move(message));
    if (in_.size() == 1) {
      wake_();
    }
  }

  void run() {
    std::string last_fault;
    std::unique_lock lock(mutex_);
    while (!is_stopping_) {
      lock.unlock();
      const Result<> opened = connection_.open();
      if (opened) {
        spdlog::info("connected to NATS at {}", connection_.address());
        last_fault.clear();
        serve();
      } else if (std::exchange(last_fault, opened.error().message) != opened.error().message) {
        spdlog::warn("cannot connect to NATS at {}, and will keep trying: {}",
                     connection_.address(), last_fault);
      }
      lock.lock();
      has_work_.wait_for(lock, kNatsRetryPeriod, [this] { return is_stopping_; });
    }
  }

  // Until the connection is lost, or the bus has stopped and sent all that it had.
  void serve() {
    SubjectSet subscribed;
    std::unique_lock lock(mutex_);
    state_.is_connected = true;
    bool is_open = true;
    while (is_open && !(is_stopping_ && out_.empty())) {
      has_work_.wait_for(lock, kNatsRetryPeriod,
                         [&] { return is_stopping_ || !out_.empty() || wanted_ != subscribed; });
      const bool resubscribes = std::exchange(subscribed, wanted_) != wanted_;
      const Parcel parcel = out_.empty() ? Parcel() : pop_parcel();
      const bool is_last = out_.empty();
      lock.unlock();
      if (resubscribes) {
        report(connection_.subscribe_to(*subscribed));
      }
      if (parcel) {
        parcel(std::bind_front(&NatsBus::send, this));
      }
      if (is_last && (parcel || resubscribes)) {
        connection_.flush();
      }
      is_open = connection_.is_open();
      lock.lock();
    }
    state_.is_connected = false;
    state_.backlog_bytes = 0;
    out_.clear();
    lock.unlock();
    if (!is_open) {
      spdlog::warn("lost the connection to NATS at {}", connection_.address());
    }
  }

  void send(const std::string& subject, std::string_view bytes) {
    const Result<> published = connection_.publish(subject, bytes);
    sent_ += published ? 1 : 0;
    report(published);
  }

  // A lost connection is reported once, and not for each message.
  void report(const Result<>& outcome) const {
    if (!outcome && connection_.is_open()) {
      spdlog::error("NATS did not take a message: {}", outcome.error().message);
    }
  }

  mutable std::mutex mutex_;
  std::condition_variable has_work_;
  bool is_stopping_ = false;
  BusState state_;
  std::atomic<std::uint64_t> sent_ = 0;
  std::deque<std::pair<std::size_t, Parcel>> out_;
  SubjectSet wanted_;
  std::vector<BusMessage> in_;
  std::size_t in_bytes_ = 0;
  Bridge::Wake wake_;

  NatsConnection connection_;  // Its threads use all of the above.
  std::thread thread_;
};

}  // namespace

Result<std::unique_ptr<Bus>> make_nats_bus(const NatsOptions& options, const std::string& name) {
  auto bus = std::make_unique<NatsBus>();
  CAMRIG_TRY(bus->configure(options, name));
  return bus;
}

}  // namespace camrig
