#include "net/thread_team.h"

#include <asio/dispatch.hpp>
#include <asio/post.hpp>
#include <pthread.h>

#include "camrig/v1/camrig.pb.h"
#include "net/rethrow.h"
#include "service/status.h"

namespace camrig {

ThreadTeam::ThreadTeam(asio::io_context& io, const Site& site, TlsAcceptor* tls,
                       DatagramSender& udp, const ServiceOptions& options)
    : premises_{.site = site,
                .tls = tls,
                .limits = options.limits,
                .room_threads = options.threads},
      commons_(std::make_shared<Commons>(options.threads)) {
  for (std::size_t index = 0; index < commons_->threads(); ++index) {
    ServiceThread& thread =
        threads_.emplace_back(index == 0 ? io : other_ios_.emplace_back(1), premises_,
                              Station{commons_, index}, udp, options.make_journal);
    thread.service().set_access(options.access);
    thread.service().rooms().set_usual(options.usual, options.usual_spectators);
    premises_.threads.push_back(&thread.context());
  }
  front().service().metrics().log_health = options.log_health;
}

// Every thread posts to others, so all end before anything is destroyed.
ThreadTeam::~ThreadTeam() {
  for (asio::io_context& io : other_ios_) {
    io.stop();
  }
  running_.clear();
  const auto end = [](asio::thread_pool& pool) {
    pool.stop();
    pool.join();
  };
  end(premises_.decoder);
  end(premises_.background);
  for (ServiceThread& thread : threads_) {
    end(thread.context().spectators_decoder);
  }
}

ServiceThread& ThreadTeam::home_of(const std::string& room) {
  return threads_[*starting_rooms_.emplace_back(commons_->rooms().place(room))];
}

Result<> ThreadTeam::open_rooms(std::vector<StartingRoom> rooms) {
  // In the order given, since the first that is resumed tells the recorder its series of logs.
  for (StartingRoom& room : rooms) {
    Rooms& home = home_of(room.name).service().rooms();
    CAMRIG_TRY(home.open_starting(std::move(room), premises_.clock.now()));
  }
  return home_of(std::string(kMainRoom)).service().keep_main_room(premises_.clock.now());
}

Result<> ThreadTeam::add_bridges(ServiceOptions& options) {
  for (std::unique_ptr<Bridge>& bridge : options.bridges) {
    front().add_bridge(std::move(bridge));
  }
  for (auto& [room, bridge] : options.room_bridges) {
    home_of(room).add_bridge(std::move(bridge));
  }
  for (std::size_t index = 0; index < threads_.size(); ++index) {
    if (options.make_thread_bridge && commons_->runs_rooms(index)) {
      Result<std::unique_ptr<Bridge>> bridge = options.make_thread_bridge();
      CAMRIG_TRY(bridge);
      threads_[index].add_bridge(std::move(*bridge));
    }
  }
  return {};
}

Result<> ThreadTeam::start(ServiceOptions options, std::function<void(Seconds now)> after_pass) {
  CAMRIG_TRY(open_rooms(std::move(options.rooms)));
  CAMRIG_TRY(add_bridges(options));
  front().start(std::move(after_pass));
  std::for_each(threads_.begin() + 1, threads_.end(), std::bind_front(&ThreadTeam::launch, this));
  return {};
}

void ThreadTeam::launch(ServiceThread& thread) {
  Service& service = thread.service();
  service.post_usage();
  post_report(service, premises_.clock.now());
  thread.start([&service, due = Seconds{0}](Seconds now) mutable {
    if (now >= due) {
      service.post_usage();
      post_report(service, now);
      due = now + kThreadReportPeriod;
    }
  });
  running_.push_back(std::async(std::launch::async, [this, &thread] {
    const std::string name = fmt::format("rooms-{}", thread.service().station().thread);
    pthread_setname_np(pthread_self(), name.c_str());
    try {
      thread.context().io.run();
    } catch (...) {
      asio::post(front().context().io, std::bind_front(rethrow, std::current_exception()));
      throw;
    }
  }));
}

void ThreadTeam::receive_datagram(const UdpPath& path, std::string_view bytes) {
  v1::Datagram datagram;
  const bool may_be_anothers =
      threads_.size() > 1 && datagram.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
  const std::size_t thread = may_be_anothers ? commons_->thread_of(datagram.client()) : 0;
  if (thread == 0) {
    front().service().receive_datagram(path, bytes, premises_.clock.now());
  } else if (!threads_[thread].inbox().add(path, bytes)) {
    ++front().service().metrics().datagrams_over_backlog;
  }
}

void ThreadTeam::set_access(const Access& access, const std::function<void()>& then) {
  const std::shared_ptr<void> last_one_out(nullptr, [then](void* /*nothing*/) { then(); });
  for (ServiceThread& thread : threads_) {
    asio::dispatch(thread.context().io,
                   [&thread, access, last_one_out] { thread.service().set_access(access); });
  }
}

void ThreadTeam::stop() {
  for (ServiceThread& thread : threads_) {
    asio::dispatch(thread.context().io, [&thread] { thread.stop(); });
  }
}

void ThreadTeam::join() {
  for (std::future<void>& thread : running_) {
    thread.get();
  }
}

}  // namespace camrig
