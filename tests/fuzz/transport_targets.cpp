// What cuts a connection's bytes into messages. How the bytes arrive must make no difference.
#include <algorithm>

#include "fuzz/checks.h"
#include "fuzz/memory_server.h"
#include "fuzz/records.h"
#include "fuzz/target.h"
#include "net/http_transport.h"
#include "net/status_pages.h"
#include "wire/big_endian.h"

namespace camrig::fuzz {
namespace {

using namespace std::string_literals;

// Small, so that inputs can pass it.
constexpr std::size_t kSplitterLimit = 40;

struct Split {
  Strings messages;
  bool refused = false;

  bool operator==(const Split&) const = default;
};

// The rules of docs/protocol.md, applied to a whole stream at once.
Split expected_split(Encoding encoding, std::string_view stream) {
  const bool is_json = encoding == Encoding::Json;
  const std::size_t head = is_json ? 0 : sizeof(std::uint32_t);
  Split split;
  while (!stream.empty()) {
    const std::size_t length = is_json ? std::min(stream.find('\n'), stream.size())
                                       : read_big_endian<std::uint32_t>(stream);
    if (length > kSplitterLimit || head + length > stream.size()) {
      split.refused = true;
      break;
    }
    const std::string_view message = stream.substr(head, length);
    if (!is_json || message.find_first_not_of(" \t\r") != std::string_view::npos) {
      split.messages.emplace_back(message);
    }
    stream.remove_prefix(std::min(length + (is_json ? 1 : head), stream.size()));
  }
  return split;
}

Split actual_split(Encoding encoding, std::string_view stream, std::size_t piece) {
  MessageSplitter splitter(encoding, kSplitterLimit);
  Split split;
  const auto take = [&](const Result<std::optional<std::string_view>>& next) {
    split.refused = !accepted(next);
    const std::optional<std::string_view> message = next.value_or(std::nullopt);
    if (message) {
      split.messages.emplace_back(*message);
    }
    return message.has_value();
  };
  for (std::size_t at = 0; at < stream.size() && !split.refused; at += piece) {
    splitter.push(stream.substr(at, piece));
    while (take(splitter.next())) {
    }
  }
  if (!split.refused) {
    take(splitter.finish());
  }
  return split;
}

std::size_t piece_for(std::string_view stream) {
  return 1 + (stream.size() % 13);
}

void run_framing(std::string_view input) {
  for (const Encoding encoding : {Encoding::Binary, Encoding::Json}) {
    const Split expected = expected_split(encoding, input);
    for (const std::size_t piece : {input.size(), piece_for(input)}) {
      require(actual_split(encoding, input, piece) == expected, "a stream splits by its rules");
    }
  }
}

// What a connection would make of a stream.
struct Heard {
  Strings messages;
  std::string pages;  // All that was answered before any upgrade.
};

void check_page(std::string_view answer) {
  const std::size_t head = answer.find("\r\n\r\n");
  require(answer.starts_with("HTTP/1.1 ") && head != std::string_view::npos, "an answer is HTTP",
          answer);
  const std::string_view body = answer.substr(head + 4);
  const std::string length = fmt::format("\r\nContent-Length: {}\r\n", body.size());
  require(body.empty() || answer.find(length) < head, "a body is as long as stated", answer);
  note_outcome(answer.substr(0, answer.find('\r')));
  if (!body.empty()) {
    check_words(body);
  }
}

// RFC 6455, section 5.2. Nothing is sent once a close is on its way.
void check_echo(Transport& transport, const Inbound& message) {
  const std::string payload(message.bytes);
  std::string expected(1, message.encoding == Encoding::Json ? '\x81' : '\x82');
  constexpr std::size_t kShortest16 = 126;
  expected += static_cast<char>(std::min(payload.size(), kShortest16));
  if (payload.size() >= kShortest16) {
    append_big_endian(static_cast<std::uint16_t>(payload.size()), expected);
  }
  std::string sent;
  transport.frame(payload, sent);
  require(
      sent.ends_with(expected + payload) || sent.find('\x88') != std::string::npos || sent.empty(),
      "a message goes out as one frame", sent);
}

Heard hear(std::unique_ptr<Transport> transport, bool is_http, std::string_view stream,
           std::size_t piece) {
  Heard heard;
  bool is_open = true;
  for (std::size_t at = 0; at < stream.size() && is_open; at += piece) {
    transport->push(stream.substr(at, piece));
    for (bool more = true; more && is_open;) {
      Incoming incoming = transport->next();
      more = !std::holds_alternative<NothingYet>(incoming);
      is_open = !std::holds_alternative<Error>(incoming);
      if (const auto* message = std::get_if<Inbound>(&incoming)) {
        heard.messages.emplace_back(message->bytes);
        note_outcome(std::string(heard.messages.size(), 'm'));
        check_echo(*transport, *message);
      } else if (auto* answer = std::get_if<Answer>(&incoming)) {
        is_open = !answer->then_close;
        if (is_http) {
          check_page(answer->bytes);
          heard.pages += answer->bytes;
        }
        if (answer->successor) {
          transport = std::move(answer->successor);
          is_http = false;
        }
      }
    }
  }
  if (is_open) {
    transport->finish();
    transport->farewell({ErrorCode::FailedPrecondition, "too slow"});
  }
  return heard;
}

std::unique_ptr<Transport> http_for_a_stranger() {
  static const Site kSite = must(Site::load({.folder = CAMRIG_SOURCE_DIR "/client_examples/scenes",
                                             .allowed_hosts = {"show.example"},
                                             .allowed_origins = {"https://show.example"}}));
  static MemoryServer server({.name = std::string(kMainRoom)}, false);
  static const ServerClock kClock;
  // These pages are made as usual, and then replaced, since they change with the clock.
  const auto status = [](const HttpRequest& request, bool is_foreign) {
    const auto page = status_pages_for(server.service(), kSite, kClock, {.is_loopback = false})(
        request, is_foreign);
    if (page) {
      check_words(page->body);
    }
    return page ? std::optional(HttpResponse{.body = "status\n"}) : std::nullopt;
  };
  return make_http_transport(kSite, {}, status);
}

void run_http(std::string_view input) {
  const Heard whole = hear(http_for_a_stranger(), true, input, input.size());
  const Heard pieces = hear(http_for_a_stranger(), true, input, piece_for(input));
  // http-parser is stricter with the first byte of each piece of a header, so it may refuse either.
  const auto is_malformed = [](const Heard& heard) {
    return heard.pages.find("HTTP/1.1 400 ") != std::string::npos ||
           heard.pages.find("HTTP/1.1 431 ") != std::string::npos;
  };
  require(is_malformed(whole) || is_malformed(pieces) ||
              (whole.pages == pieces.pages && whole.messages == pieces.messages),
          "requests are answered alike however they arrive", whole.pages + " / " + pieces.pages);
}

// A record is a frame, with the tag as its first byte. This reserved bit makes it bare bytes.
constexpr unsigned kUnframed = 0x40;

std::string client_frames(const Records& records) {
  constexpr std::string_view kMask = "mask";
  std::string stream;
  for (const auto& [tag, bytes] : records) {
    if ((tag & kUnframed) != 0) {
      stream += bytes;
      continue;
    }
    stream += static_cast<char>(tag);
    stream += static_cast<char>(0x80U | std::min<std::size_t>(bytes.size(), 126));
    if (bytes.size() >= 126) {
      append_big_endian(static_cast<std::uint16_t>(bytes.size()), stream);
    }
    stream += kMask;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      stream += static_cast<char>(bytes[at] ^ kMask[at % kMask.size()]);
    }
  }
  return stream;
}

void run_websocket(std::string_view input) {
  const Records records = records_of(input);
  const std::string stream = client_frames(records);
  const Strings messages = hear(make_websocket_transport(), false, stream, stream.size()).messages;
  require(messages == hear(make_websocket_transport(), false, stream, piece_for(stream)).messages,
          "frames give the same messages however they arrive");
  constexpr std::uint8_t kWholeBinary = 0x82;
  for (std::size_t at = 0; at < records.size() && records[at].tag == kWholeBinary; ++at) {
    require(at < messages.size() && messages[at] == records[at].bytes, "a sound frame arrives");
  }
}

Strings framing_seeds() {
  return {"{\"ping\":{}}\n \r\n{}\r\n{", "\0\0\0\2\x22\0\0\0\0\0\0\0\0\1"s,
          "{" + std::string(kSplitterLimit, ' ') + "\n"};
}

Strings http_seeds() {
  const std::string upgrade =
      "GET /ws HTTP/1.1\r\nHost: 127.0.0.1:7760\r\nOrigin: http://127.0.0.1:7760\r\n"
      "Upgrade: websocket\r\nConnection: keep-alive, Upgrade\r\nSec-WebSocket-Version: 13\r\n"
      "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
  return {upgrade + client_frames({{0x81, "{}"}, {0x88, ""}}),
          "GET /fly%2etoml?a=b HTTP/1.1\r\nHost: localhost\r\n\r\nHEAD / HTTP/1.0\r\n\r\n",
          "GET http://[::1]/healthz HTTP/1.1\r\nHost: [::1]:1\r\nContent-Length: 0\r\n\r\n",
          "GET / HTTP/1.1\r\nHost: show.example\r\nOrigin: https://show.example\r\nA:\r\n\r\n",
          "GET /metrics HTTP/1.0\r\nAuthorization: Bearer " + secret_of(Role::Feeder) + "\r\n\r\n",
          "POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\n\r\n",
          "GET / HTTP/1.1\r\nA: " + std::string(limits::kHttpHeadBytes, 'a')};
}

Strings http_words() {
  return words_of(
      "GET HEAD CONNECT OPTIONS HTTP/1.0 HTTP/1.1 \r\n \r\n\r\n \r\n\t Host: Origin: Upgrade: "
      "Connection: Content-Length: Transfer-Encoding: Authorization: Bearer close chunked "
      "websocket /ws /healthz /readyz /metrics /../ %00 %2f http:// * localhost [::1]");
}

Strings websocket_seeds() {
  return {input_of({{0x81, "{}"}, {0x89, "ping"}, {0x88, "\x03\xe8"}}),
          input_of({{0x01, "\xe2\x82"}, {0x8a, ""}, {0x00, "\xac"}, {0x80, "!"}}),
          input_of({{0x82, std::string(130, 'b')}, {0x82, ""}, {0x81, "text"}}),
          input_of({{kUnframed, "\x82\xff\0\0\0\0\0\x10\0\1mask"s}})};
}

void mutate_frames(std::string& input, Random& outer) {
  mutate_records(input, outer, [](Record& record, Random& random) {
    if (record.bytes.empty()) {
      record.tag = random.one_of<std::uint8_t>({0, 1, 2, 0x80, 0x81, 0x82, 0x88, 0x89, 0x8a, 0x40});
    }
    mutate_bytes(record.bytes);
  });
}

}  // namespace

std::vector<Target> transport_targets() {
  return {{.name = "framing", .run = run_framing, .seeds = framing_seeds},
          {.name = "http", .run = run_http, .seeds = http_seeds, .words = http_words},
          {.name = "websocket",
           .run = run_websocket,
           .seeds = websocket_seeds,
           .mutate = mutate_frames}};
}

}  // namespace camrig::fuzz
