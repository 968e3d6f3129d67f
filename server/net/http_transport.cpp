#include "net/http_transport.h"

#include <charconv>

#include <http_parser.h>

#include "base/text.h"

namespace camrig {
namespace {

std::string serialized(const HttpResponse& response, bool with_body, bool closing) {
  std::string bytes = fmt::format("HTTP/1.1 {} {}\r\n", response.status,
                                  http_status_str(static_cast<http_status>(response.status)));
  for (const std::string& header : response.headers) {
    bytes += header + "\r\n";
  }
  if (response.status == HTTP_STATUS_SWITCHING_PROTOCOLS) {
    return bytes + "\r\n";
  }
  bytes += fmt::format(
      "Content-Type: {}\r\nContent-Length: {}\r\nX-Content-Type-Options: nosniff\r\n"
      "Connection: {}\r\n\r\n",
      response.content_type, response.body.size(), closing ? "close" : "keep-alive");
  return with_body ? bytes + response.body : bytes;
}

std::string percent_decoded(std::string_view path) {
  std::string decoded;
  while (!path.empty()) {
    unsigned char byte = 0;
    const bool escaped = path.size() >= 3 && path[0] == '%' &&
                         std::from_chars(&path[1], &path[1] + 2, byte, 16).ptr == &path[1] + 2;
    decoded += escaped ? static_cast<char>(byte) : path[0];
    path.remove_prefix(escaped ? 3 : 1);
  }
  return decoded;
}

Answer last_answer(http_status status, const std::string& reason) {
  const HttpResponse response{.status = static_cast<std::uint16_t>(status), .body = reason + "\n"};
  return {.bytes = serialized(response, true, true), .then_close = true};
}

class HttpTransport final : public Transport {
 public:
  HttpTransport(const Site& site, CertifiedNames certified, StatusPages status,
                std::optional<Error> refusal)
      : site_(site),
        certified_(std::move(certified)),
        status_(std::move(status)),
        refusal_(std::move(refusal)) {
    start_request();
  }

  void push(std::string_view bytes) override { unread_ += bytes; }

  Incoming next() override {
    if (unread_.empty()) {
      return NothingYet();
    }
    static constexpr http_parser_settings kSettings{.on_url = on_url,
                                                    .on_header_field = on_name,
                                                    .on_header_value = on_value,
                                                    .on_headers_complete = on_head};
    const std::size_t read =
        http_parser_execute(&parser_, &kSettings, unread_.data(), unread_.size());
    unread_.erase(0, read);
    head_bytes_ += read;
    if (head_bytes_ > limits::kHttpHeadBytes) {
      return last_answer(HTTP_STATUS_REQUEST_HEADER_FIELDS_TOO_LARGE,
                         fmt::format("the request's head is over {} bytes (http_head_bytes)",
                                     limits::kHttpHeadBytes));
    }
    if (const auto error = HTTP_PARSER_ERRNO(&parser_); error != HPE_OK) {
      return last_answer(HTTP_STATUS_BAD_REQUEST, http_errno_description(error));
    }
    return head_complete_ ? answer() : NothingYet();
  }

  // HTTP carries no messages of the service.
  void frame(std::string_view /*message*/, std::string& /*out*/) override {}

  std::string farewell(const Error& error) override {
    if (head_bytes_ == 0 && unread_.empty()) {
      return {};
    }
    if (error.code == ErrorCode::PermissionDenied) {
      return last_answer(HTTP_STATUS_FORBIDDEN, error.message).bytes;
    }
    const bool slow = error.code == ErrorCode::FailedPrecondition;
    return slow ? last_answer(HTTP_STATUS_REQUEST_TIMEOUT, "the request took too long (hello_time)")
                      .bytes
                : last_answer(HTTP_STATUS_SERVICE_UNAVAILABLE, error.message).bytes;
  }

 private:
  static HttpTransport& self(http_parser* parser) {
    return *static_cast<HttpTransport*>(parser->data);
  }

  // Each of these may be called several times, with pieces.
  static int on_url(http_parser* parser, const char* text, std::size_t size) {
    self(parser).url_.append(text, size);
    return 0;
  }

  static int on_name(http_parser* parser, const char* text, std::size_t size) {
    HttpTransport& transport = self(parser);
    if (!std::exchange(transport.in_name_, true)) {
      transport.fields_.emplace_back();
    }
    transport.fields_.back().first.append(text, size);
    return 0;
  }

  static int on_value(http_parser* parser, const char* text, std::size_t size) {
    self(parser).in_name_ = false;
    self(parser).fields_.back().second.append(text, size);
    return 0;
  }

  static int on_head(http_parser* parser) {
    self(parser).head_complete_ = true;
    // Stop here: what follows is a body that we do not read, another request or a WebSocket.
    constexpr int kStopAfterHead = 2;
    return kStopAfterHead;
  }

  void start_request() {
    http_parser_init(&parser_, HTTP_REQUEST);
    parser_.data = this;
    url_.clear();
    fields_.clear();
    head_bytes_ = 0;
    in_name_ = head_complete_ = false;
  }

  [[nodiscard]] HttpRequest request() const {
    HttpRequest request{.method = http_method_str(static_cast<http_method>(parser_.method)),
                        .is_http_1_1 = parser_.http_major == 1 && parser_.http_minor >= 1};
    http_parser_url parts{};
    if (http_parser_parse_url(url_.data(), url_.size(), 0, &parts) == 0) {
      request.path = percent_decoded(
          url_.substr(parts.field_data[UF_PATH].off, parts.field_data[UF_PATH].len));
    }
    for (const auto& [name, value] : fields_) {
      std::string& joined = request.headers[lower_case(name)];
      joined += (joined.empty() ? "" : ", ") + value.substr(0, value.find_last_not_of(" \t") + 1);
    }
    const std::string_view host = request.header("host");
    request.host_is_certified = certified_ && certified_(host.substr(0, host.find(':')));
    return request;
  }

  Incoming answer() {
    const HttpRequest asked = request();
    if (refusal_ && !asked.is_probe()) {
      return *refusal_;
    }
    const HttpResponse response = site_.respond(asked, status_);
    const std::string_view length = asked.header("content-length");
    const bool has_body = asked.headers.contains("transfer-encoding") ||
                          length.find_first_not_of('0') != std::string_view::npos;
    const bool upgrades = response.status == HTTP_STATUS_SWITCHING_PROTOCOLS;
    Answer answer{.then_close = !upgrades && (has_body || http_should_keep_alive(&parser_) == 0)};
    answer.bytes = serialized(response, asked.method != "HEAD", answer.then_close);
    if (upgrades) {
      answer.successor = make_websocket_transport();
      answer.successor->push(unread_);
    }
    start_request();
    return answer;
  }

  const Site& site_;
  CertifiedNames certified_;
  StatusPages status_;
  std::optional<Error> refusal_;
  std::string unread_;
  http_parser parser_{};
  std::string url_;
  std::vector<std::pair<std::string, std::string>> fields_;
  std::size_t head_bytes_ = 0;
  bool in_name_ = false;
  bool head_complete_ = false;
};

}  // namespace

std::unique_ptr<Transport> make_http_transport(const Site& site, CertifiedNames certified,
                                               StatusPages status, std::optional<Error> refusal) {
  return std::make_unique<HttpTransport>(site, std::move(certified), std::move(status),
                                         std::move(refusal));
}

}  // namespace camrig
