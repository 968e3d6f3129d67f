#include "net/status_pages.h"

#include "base/text.h"
#include "service/status.h"

namespace camrig {
namespace {

constexpr const char* kNeverCached = "Cache-Control: no-store";

HttpResponse verdict_page(const Result<>& verdict) {
  if (!verdict) {
    return {.status = 503, .body = verdict.error().message + "\n", .headers = {kNeverCached}};
  }
  return {.body = "ok\n", .headers = {kNeverCached}};
}

// Null if there is none, or it is wrong.
const Token* bearer_of(const HttpRequest& request, const Access& access) {
  constexpr std::string_view kScheme = "bearer ";
  const std::string_view header = request.header("authorization");
  if (!access.tokens || lower_case(header.substr(0, kScheme.size())) != kScheme) {
    return nullptr;
  }
  return find_token(*access.tokens, header.substr(kScheme.size()));
}

HttpResponse metrics_page(const HttpRequest& request, bool is_trusted, const Service& service,
                          Seconds now) {
  const Token* const token = is_trusted ? nullptr : bearer_of(request, service.access());
  if (!is_trusted && token == nullptr) {
    return {.status = 401,
            .body =
                "/metrics needs an operator's token as `Authorization: Bearer TOKEN`, or a "
                "server with --open-metrics\n",
            .headers = {"WWW-Authenticate: Bearer"}};
  }
  if (token != nullptr && token->role != Role::Operator) {
    return {.status = 403,
            .body = fmt::format("/metrics needs an operator's token, not a {}'s\n",
                                name_of(token->role))};
  }
  return {.body = metrics_text(service, now, token),
          .content_type = "text/plain; version=0.0.4; charset=utf-8",
          .headers = {kNeverCached}};
}

// A proxy on this machine speaks for others.
bool is_forwarded(const HttpRequest& request) {
  return request.headers.contains("forwarded") || request.headers.contains("x-forwarded-for") ||
         request.headers.contains("x-real-ip");
}

}  // namespace

StatusPages status_pages_for(const Service& service, const Site& site, const ServerClock& clock,
                             const Peer& peer) {
  return [&service, &site, &clock, is_loopback = peer.is_loopback](
             const HttpRequest& request, bool is_foreign) -> std::optional<HttpResponse> {
    const Seconds now = clock.now();
    if (request.is_probe()) {
      return verdict_page(request.path == "/healthz" ? check_health(service, now)
                                                     : check_readiness(service, now));
    }
    if (request.path != "/metrics") {
      return std::nullopt;
    }
    const bool is_local = is_loopback && !is_foreign && !is_forwarded(request);
    return metrics_page(request, is_local || site.options().open_metrics, service, now);
  };
}

}  // namespace camrig
