#include "core/net/HttpServer.h"

#include <microhttpd.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>

#include "core/base/Numbers.h"
#include "core/base/Platform.h"
#include "core/base/Text.h"

namespace henge {

namespace {

constexpr unsigned kMaxConnections = 4096;
constexpr unsigned kIdleSeconds = 600;
/// Holds a connection's headers, and its body on the way in.
constexpr size_t kConnectionBufferBytes = size_t{64} << 10;

struct Exchange {
    ServerRequest request;
    bool isTooLarge = false;
};

/// Binds here and not in the library, which does not tell why a bind failed.
Result<int> listenOn(const std::string& host, uint16_t port) {
    const auto refuse = [&](const char* cause) {
        return failed(ErrorCode::kIo, "Cannot listen on {}:{}: {}.", host, port, asciiLower(cause));
    };
    const addrinfo hints{.ai_flags = AI_PASSIVE | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int code = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found)) {
        return refuse(gai_strerror(code));
    }
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> addresses(found, freeaddrinfo);
    // Java tries a name's IPv4 address first, so that is where peers will call.
    const addrinfo* address = found;
    while (address && address->ai_family != AF_INET) address = address->ai_next;
    if (!address) address = found;

    const int listener = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0) return refuse(std::strerror(errno));
    const int on = 1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (bind(listener, address->ai_addr, address->ai_addrlen) == 0 && listen(listener, SOMAXCONN) == 0) return listener;
    const int cause = errno;
    close(listener);
    return refuse(std::strerror(cause));
}

uint16_t boundPort(int listener) {
    sockaddr_in6 address{};  // The port has the same place in both families.
    socklen_t size = sizeof address;
    getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size);
    return ntohs(address.sin6_port);
}

std::string peerOf(MHD_Connection* connection) {
    const sockaddr* address = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    const socklen_t size = address->sa_family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6);
    std::array<char, NI_MAXHOST> text{};
    getnameinfo(address, size, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
    return text.data();
}

MHD_Result collect(void* context, MHD_ValueKind kind, const char* key, const char* value) {
    auto& request = *static_cast<ServerRequest*>(context);
    if (kind == MHD_HEADER_KIND) {
        request.headers.emplace(asciiLower(key), value ? value : "");
    } else {
        request.parameters.emplace(key, value ? value : "");
    }
    return MHD_YES;
}

MHD_Result send(MHD_Connection* connection, ServerReply reply) {
    auto* body = new std::string(std::move(reply.body));
    MHD_Response* response = MHD_create_response_from_buffer_with_free_callback_cls(
        body->size(), body->data(), [](void* text) { delete static_cast<std::string*>(text); }, body);
    if (!response) {
        delete body;
        return MHD_NO;
    }
    // The library leaves out a header that is empty or holds a line break.
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, reply.contentType.c_str());
    for (const auto& [name, value] : reply.headers) MHD_add_response_header(response, name.c_str(), value.c_str());
    const MHD_Result result = MHD_queue_response(connection, reply.status, response);
    MHD_destroy_response(response);
    return result;
}

MHD_Result refuseAsTooLarge(MHD_Connection* connection) {
    return send(connection, {413, fmt::format(R"({{"error":"The request is larger than {} MiB."}})",
                                              HttpServer::kMaxBodyBytes >> 20)});
}

void forget(void*, MHD_Connection*, void** exchange, MHD_RequestTerminationCode) {
    delete static_cast<Exchange*>(std::exchange(*exchange, nullptr));
}

}  // namespace

struct HttpServer::State {
    /// The library calls once for the headers, once for each piece of the body, and once at its end.
    static MHD_Result receive(void* context, MHD_Connection* connection, const char* path, const char* method,
                              const char*, const char* piece, size_t* pieceSize, void** slot) {
        if (!*slot) {
            auto* exchange = new Exchange{{.method = method, .path = path}};
            *slot = exchange;
            MHD_get_connection_values(connection, MHD_HEADER_KIND, collect, &exchange->request);
            MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, collect, &exchange->request);
            const char* length = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Length");
            const auto numBytes = static_cast<size_t>(length ? parseLong(length).value_or(-1) : 0);
            if (numBytes > kMaxBodyBytes) return refuseAsTooLarge(connection);
            exchange->request.body.reserve(numBytes);
            return MHD_YES;
        }
        auto& [request, isTooLarge] = *static_cast<Exchange*>(*slot);
        if (const size_t size = std::exchange(*pieceSize, 0)) {
            // No reply can be sent in the middle of a chunked body, so the excess is read and discarded.
            isTooLarge = isTooLarge || request.body.size() + size > kMaxBodyBytes;
            if (!isTooLarge) request.body.append(piece, size);
            return MHD_YES;
        }
        return isTooLarge ? refuseAsTooLarge(connection) : static_cast<State*>(context)->answer(connection, request);
    }

    MHD_Result answer(MHD_Connection* connection, ServerRequest& request) {
        const int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        request.peer = peerOf(connection);
        request.isAbandoned = [this, socket] { return isStopping || hasPeerLeft(socket); };
        // Time spent in the handler is not idle time.
        MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
        ServerReply reply = handler(request);
        MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, kIdleSeconds);
        return send(connection, std::move(reply));
    }

    Handler handler;
    uint16_t port = 0;
    std::atomic<bool> isStopping = false;
    MHD_Daemon* daemon = nullptr;
};

Result<std::unique_ptr<HttpServer>> HttpServer::start(const std::string& host, uint16_t port, Handler handler) {
    const Result<int> listener = listenOn(host, port);
    if (!listener) return tl::make_unexpected(listener.error());
    auto state = std::make_unique<State>();
    state->handler = std::move(handler);
    state->port = boundPort(*listener);
    state->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, nullptr, nullptr,
        &State::receive, state.get(), MHD_OPTION_LISTEN_SOCKET, *listener, MHD_OPTION_CONNECTION_LIMIT, kMaxConnections,
        MHD_OPTION_CONNECTION_TIMEOUT, kIdleSeconds, MHD_OPTION_CONNECTION_MEMORY_LIMIT, kConnectionBufferBytes,
        MHD_OPTION_NOTIFY_COMPLETED, &forget, nullptr, MHD_OPTION_END);
    if (!state->daemon) return failed(ErrorCode::kIo, "Cannot start an HTTP server on {}:{}.", host, state->port);
    return std::unique_ptr<HttpServer>(new HttpServer(std::move(state)));
}

HttpServer::HttpServer(std::unique_ptr<State> state) : state_(std::move(state)) {}

HttpServer::~HttpServer() {
    state_->isStopping = true;
    MHD_stop_daemon(state_->daemon);
}

uint16_t HttpServer::port() const { return state_->port; }

}  // namespace henge
