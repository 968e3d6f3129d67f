#include "bridges/relay/bus.h"

#include "service/metrics_page.h"

namespace camrig {

void Bus::post_message(std::string subject, std::string bytes) {
  const std::size_t size = bytes.size();
  post(size, [subject = std::move(subject), bytes = std::move(bytes)](const Send& send) {
    send(subject, bytes);
  });
}

void Bus::write_metrics(MetricsPage& page) const {
  const BusState now = state();
  page.begin("nats_connected", "gauge", "1 while there is a connection to NATS.")
      .add(now.is_connected ? 1 : 0);
  page.begin("nats_backlog_bytes", "gauge", "Waiting to be published.").add(now.backlog_bytes);
  page.begin("nats_messages_total", "counter", "Messages to and from NATS.")
      .add(now.sent, metric_label("direction", "out"))
      .add(now.received, metric_label("direction", "in"));
  page.begin("nats_dropped_total", "counter",
             "Ticks or answers not published, and messages not taken, because a queue was full.")
      .add(now.parcels_dropped, metric_label("direction", "out"))
      .add(now.messages_dropped, metric_label("direction", "in"));
}

}  // namespace camrig
