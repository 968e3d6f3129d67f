// The part of `Connection` that takes a client to the thread that has its room.
#include <asio/co_spawn.hpp>
#include <asio/post.hpp>

#include "net/connection.h"
#include "net/rethrow.h"

namespace camrig {

// Handlers that are pending here keep this object, so the client goes on in a new one.
bool Connection::hand_over(const asio::error_code& read_error) {
  Move move = std::exchange(move_, std::nullopt).value();  // NOLINT(*-optional-access)
  NetContext& there = *context_.premises.threads[*move.placement];
  asio::ip::tcp::socket socket(there.io);
  asio::error_code error;
  const asio::ip::tcp protocol = socket_.local_endpoint(error).protocol();
  socket.assign(protocol, socket_.native_handle(), error);
  if (error) {
    refuse({ErrorCode::Unavailable, "the room's thread cannot take this connection"});
    return false;
  }
  socket_.release();
  end_session();

  const auto successor = std::make_shared<Connection>(std::move(socket), there);
  successor->peer_ = peer_;
  successor->transport_ = std::move(transport_);
  successor->outbox_ = std::move(outbox_);
  successor->tls_ = std::move(tls_);
  successor->heard_ = true;
  successor->output_ended_ = output_ended_;
  successor->ticket_ = ticket_;
  successor->allowance_ = allowance_;
  successor->arrival_ = std::move(move);
  successor->held_hello_ = held_hello_;

  context_.connections.erase(this);
  closing_ = true;
  close_now();
  asio::post(there.io, [successor, read_error] { successor->arrive(read_error); });
  return true;
}

void Connection::arrive(const asio::error_code& read_error) {
  asio::error_code shown_by_the_next_read;
  socket_.non_blocking(true, shown_by_the_next_read);
  enrol();
  flush();
  if (context_.is_stopping) {
    dismiss();
  }
  asio::co_spawn(context_.io, read_until_closed(shared_from_this(), read_error), rethrow);
}

}  // namespace camrig
