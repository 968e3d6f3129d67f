#include "bridges/agones/sidecar.h"

#include <array>
#include <chrono>

#include <asio/ip/tcp.hpp>
#include <http_parser.h>
#include <nlohmann/json.hpp>

#include "base/limits.h"
#include "base/text.h"

namespace camrig {
namespace {

// A stop waits for the call under way, and for one more.
constexpr std::chrono::milliseconds kSidecarPatience{500};
// More than Kubernetes stores for one object.
constexpr std::size_t kSidecarAnswerBytes = 4 * limits::kMiB;

struct SidecarAnswer {
  unsigned status = 0;
  std::string body;
  bool is_whole = false;
};

Result<SidecarAnswer> read_sidecar_answer(asio::ip::tcp::iostream& stream) {
  http_parser_settings settings{};
  settings.on_body = [](http_parser* parser, const char* bytes, std::size_t size) {
    static_cast<SidecarAnswer*>(parser->data)->body.append(bytes, size);
    return 0;
  };
  settings.on_message_complete = [](http_parser* parser) {
    auto& answer = *static_cast<SidecarAnswer*>(parser->data);
    answer.status = parser->status_code;
    answer.is_whole = true;
    return 0;
  };
  SidecarAnswer answer;
  http_parser parser{};
  http_parser_init(&parser, HTTP_RESPONSE);
  parser.data = &answer;

  std::array<char, 512> piece{};
  while (!answer.is_whole) {
    // `peek` waits for bytes. An empty piece tells the parser that there will be no more.
    stream.peek();
    const auto size = static_cast<std::size_t>(stream.readsome(piece.data(), piece.size()));
    http_parser_execute(&parser, &settings, piece.data(), size);
    if (size == 0 && !answer.is_whole) {
      return fail(ErrorCode::Unavailable, "{}", stream.error().message());
    }
    if (HTTP_PARSER_ERRNO(&parser) != HPE_OK) {
      return invalid("its answer is not HTTP");
    }
    if (answer.body.size() > kSidecarAnswerBytes) {
      return invalid("its answer is over {} MiB", kSidecarAnswerBytes / limits::kMiB);
    }
  }
  return answer;
}

Result<SidecarAnswer> ask_sidecar(std::uint16_t port, std::string_view method,
                                  std::string_view path, std::string_view body) try {
  asio::ip::tcp::iostream stream;
  stream.expires_after(kSidecarPatience);
  stream.connect(asio::ip::tcp::endpoint(asio::ip::address_v4::loopback(), port));
  stream << fmt::format(
                "{} {} HTTP/1.1\r\nHost: localhost:{}\r\nConnection: close\r\n"
                "Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{}",
                method, path, port, body.size(), body)
         << std::flush;
  if (!stream) {
    return fail(ErrorCode::Unavailable, "{}", stream.error().message());
  }
  Result<SidecarAnswer> answer = read_sidecar_answer(stream);
  if (answer && answer->status != HTTP_STATUS_OK) {
    return fail(ErrorCode::Unavailable, "it answers {} with {}", answer->status,
                quote(answer->body));
  }
  return answer;
} catch (const std::system_error& error) {  // Such as running out of descriptors.
  return fail(ErrorCode::Unavailable, "{}", error.what());
}

}  // namespace

Result<> AgonesSidecar::post(std::string_view path) const {
  CAMRIG_TRY(ask_sidecar(port_, "POST", path, "{}"));
  return {};
}

Result<std::string> AgonesSidecar::state() const {
  const Result<SidecarAnswer> answer = ask_sidecar(port_, "GET", "/gameserver", "");
  CAMRIG_TRY(answer);
  try {
    return nlohmann::json::parse(answer->body).at("status").at("state").get<std::string>();
  } catch (const nlohmann::json::exception&) {
    return std::string();
  }
}

}  // namespace camrig
