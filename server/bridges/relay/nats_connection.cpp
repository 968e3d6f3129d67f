#include "bridges/relay/nats_connection.h"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <regex>

#include <spdlog/spdlog.h>

#include "base/text.h"

namespace camrig {
namespace {

// For a connection, a write and a ping. It keeps a stop short, and a dead server from being waited
// on.
constexpr std::int64_t kNatsPatienceMs = 1000;

// libnats keeps a fuller text for each thread, which begins with a place in its source.
std::string nats_reason(natsStatus status) {
  natsStatus last = NATS_OK;
  const char* const text = nats_GetLastError(&last);
  const std::string_view detail = text != nullptr && last == status ? text : "";
  const std::size_t start = detail.find("): ");
  return printable(start != std::string_view::npos ? detail.substr(start + 3)
                                                   : natsStatus_GetText(status));
}

Result<> nats_result(natsStatus status) {
  return status == NATS_OK ? Result<>() : fail(ErrorCode::Unavailable, "{}", nats_reason(status));
}

std::string without_secret(std::string url) {
  if (const std::size_t at = url.rfind('@'); at != std::string::npos) {
    const std::size_t start = url.find("://") + 3;
    url.erase(start, at + 1 - start);
  }
  return url;
}

void log_nats_error(natsConnection* connection, natsSubscription* /*subscription*/,
                    natsStatus status, void* /*closure*/) {
  const char* text = nullptr;
  natsConnection_GetLastError(connection, &text);
  spdlog::error("NATS reports: {}",
                printable(text != nullptr && *text != '\0' ? text : natsStatus_GetText(status)));
}

void deliver_nats_message(natsConnection* /*connection*/, natsSubscription* /*subscription*/,
                          natsMsg* message, void* receiver) {
  (*static_cast<NatsConnection::Receiver*>(receiver))(
      natsMsg_GetSubject(message),
      {natsMsg_GetData(message), static_cast<std::size_t>(natsMsg_GetDataLength(message))});
  natsMsg_Destroy(message);
}

}  // namespace

Result<> check_nats_url(std::string_view url) {
  constexpr std::size_t kUrlBytes = 2048;
  static const std::regex kShape(
      R"((nats|tls)://([!-~]+@)?([\w.-]+|\[[0-9a-fA-F:.]+\])(?::(\d+))?)");
  std::match_results<std::string_view::const_iterator> parts;
  if (url.size() > kUrlBytes || !std::regex_match(url.begin(), url.end(), parts, kShape)) {
    return invalid(
        "must be like nats://HOST:4222 or tls://HOST:4222, with USER:PASSWORD@ or TOKEN@ before "
        "the host if need be");
  }
  if (const std::string digits = parts[4].str(); !digits.empty()) {
    std::uint16_t port = 0;  // A number that is too large leaves it so.
    std::from_chars(digits.data(), digits.data() + digits.size(), port);
    if (port == 0) {
      return invalid("the port must be a number from 1 to 65535");
    }
  }
  return {};
}

NatsConnection::~NatsConnection() {
  close();
  options_.reset();
  nats_CloseAndWait(kNatsPatienceMs);
}

Result<> NatsConnection::configure(const NatsOptions& options, const std::string& name,
                                   Receiver receiver) {
  receiver_ = std::move(receiver);
  natsOptions* made = nullptr;
  CAMRIG_TRY(nats_result(natsOptions_Create(&made)));
  options_.reset(made);

  std::vector<const char*> urls;
  for (const std::string& url : options.urls) {
    urls.push_back(url.c_str());
    address_ += (address_.empty() ? "" : ", ") + without_secret(url);
  }
  for (const natsStatus status : {
           natsOptions_SetServers(made, urls.data(), static_cast<int>(urls.size())),
           natsOptions_SetName(made, name.c_str()),
           // Its own way keeps old frames to send later, and gives up on a refused password.
           natsOptions_SetAllowReconnect(made, false),
           natsOptions_SetTimeout(made, kNatsPatienceMs),
           natsOptions_SetWriteDeadline(made, kNatsPatienceMs),
           natsOptions_SetPingInterval(made, kNatsPatienceMs),
           // One thread for all subscriptions, so that a tick's end comes after its poses.
           natsOptions_UseGlobalMessageDelivery(made, true),
           natsOptions_SetErrorHandler(made, log_nats_error, nullptr),
       }) {
    CAMRIG_TRY(nats_result(status));
  }
  return secure(options);
}

Result<> NatsConnection::secure(const NatsOptions& options) {
  const auto use = [](const std::string& path, natsStatus status) -> Result<> {
    return status == NATS_OK
               ? Result<>()
               : invalid("cannot use {} for NATS: {}", quote(path), nats_reason(status));
  };
  natsOptions* const made = options_.get();
  for (const std::string* path :
       {&options.credentials, &options.authority, &options.certificate, &options.key}) {
    if (!path->empty() && !std::ifstream(*path)) {
      return invalid("cannot read {}: {}", quote(*path), std::generic_category().message(errno));
    }
  }
  if (const std::string& path = options.credentials; !path.empty()) {
    CAMRIG_TRY(use(path, natsOptions_SetUserCredentialsFromFiles(made, path.c_str(), nullptr)));
  }
  if (const std::string& path = options.authority; !path.empty()) {
    CAMRIG_TRY(use(path, natsOptions_LoadCATrustedCertificates(made, path.c_str())));
  }
  if (const std::string& path = options.certificate; !path.empty()) {
    CAMRIG_TRY(
        use(path, natsOptions_LoadCertificatesChain(made, path.c_str(), options.key.c_str())));
  }
  const bool needs_tls =
      !options.authority.empty() || !options.certificate.empty() ||
      std::ranges::any_of(options.urls, [](const auto& url) { return url.starts_with("tls:"); });
  return nats_result(natsOptions_SetSecure(made, needs_tls));
}

Result<> NatsConnection::open() {
  close();
  natsConnection* made = nullptr;
  CAMRIG_TRY(nats_result(natsConnection_Connect(&made, options_.get())));
  connection_.reset(made);
  return {};
}

void NatsConnection::close() {
  subscriptions_.clear();
  connection_.reset();
}

bool NatsConnection::is_open() const {
  return connection_ && natsConnection_Status(connection_.get()) == NATS_CONN_STATUS_CONNECTED;
}

// New ones come first, so that nothing is lost where a wildcard takes the place of names.
Result<> NatsConnection::subscribe_to(const std::set<std::string>& subjects) {
  for (const std::string& subject : subjects) {
    if (!subscriptions_.contains(subject)) {
      natsSubscription* made = nullptr;
      CAMRIG_TRY(nats_result(natsConnection_Subscribe(&made, connection_.get(), subject.c_str(),
                                                      deliver_nats_message, &receiver_)));
      subscriptions_.try_emplace(subject, made, natsSubscription_Destroy);
    }
  }
  std::erase_if(subscriptions_, [&](const auto& each) { return !subjects.contains(each.first); });
  return {};
}

Result<> NatsConnection::publish(const std::string& subject, std::string_view bytes) {
  return nats_result(natsConnection_Publish(connection_.get(), subject.c_str(), bytes.data(),
                                            static_cast<int>(bytes.size())));
}

// Left alone, libnats waits a millisecond for more. This sends at once; whether the server's answer
// comes in time does not matter.
void NatsConnection::flush() {
  natsConnection_FlushTimeout(connection_.get(), 1);
}

}  // namespace camrig
