#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/base/Result.h"

namespace henge {

struct ServerRequest {
    std::string method;
    /// Decoded, and without the query string.
    std::string path;
    std::map<std::string, std::string> parameters;
    /// Names are in lower case.
    std::map<std::string, std::string> headers;
    std::string body;
    /// The client's numeric address.
    std::string peer;
    /// True once the client has closed the connection, or the server is stopping. Does not block; any thread may call.
    std::function<bool()> isAbandoned;
};

struct ServerReply {
    int status = 200;
    std::string body;
    std::string contentType = "application/json";
    std::vector<std::pair<std::string, std::string>> headers;
};

/// An HTTP/1.1 server with a thread for each connection, so a handler may block, as a long poll does.
class HttpServer {
public:
    /// A larger request gets 413 at once.
    static constexpr size_t kMaxBodyBytes = size_t{64} << 20;

    /// Must not throw. One that waits must look at `isAbandoned` a few times a second.
    using Handler = std::function<ServerReply(const ServerRequest&)>;

    /// `host` is a name or an address to bind, and port 0 picks a free port.
    static Result<std::unique_ptr<HttpServer>> start(const std::string& host, uint16_t port, Handler handler);

    /// Waits for the handlers that are running.
    ~HttpServer();

    uint16_t port() const;

private:
    struct State;
    explicit HttpServer(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace henge
