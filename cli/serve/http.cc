#include "cli/serve/http.h"

#include <httplib.h>

#include <cstring>

#include "absl/strings/str_cat.h"
#include "agent/record/words.h"

namespace pinwatch {

absl::Status ServeMetricsPage(const std::string& host, int port,
                              const std::function<std::string()>& page,
                              const std::function<void(int port)>& listening) {
  httplib::Server server;
  // The library's default, SO_REUSEPORT, would let a second server share the port unnoticed.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  // Answers everything before the library would read a request's body.
  server.set_keep_alive_max_count(1);
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    if (request.path == "/metrics" && (request.method == "GET" || request.method == "HEAD")) {
      response.set_content(page(), "text/plain; version=0.0.4; charset=utf-8");
    } else {
      response.status = 404;
      response.set_content("pinwatch serves GET /metrics\n", "text/plain");
    }
    return httplib::Server::HandlerResponse::Handled;
  });
  errno = 0;
  const int bound = port == 0                         ? server.bind_to_any_port(host)
                    : server.bind_to_port(host, port) ? port
                                                      : -1;
  if (bound >= 0) {
    listening(bound);
    server.listen_after_bind();
  }
  return absl::UnavailableError(
      absl::StrCat("cannot listen on ", Printable(host), " port ", port, ": ",
                   errno != 0 ? std::strerror(errno) : "no such address"));
}

}  // namespace pinwatch
