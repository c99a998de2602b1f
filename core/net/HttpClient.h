#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/Result.h"
#include "core/base/Time.h"

namespace henge {

struct HttpRequest {
    std::string method = "GET";
    /// http or https. Only a GET follows redirects.
    std::string url;
    /// Each as "Name: value".
    std::vector<std::string> headers;
    std::string body;
    /// For the whole exchange; 0 for no limit.
    Millis timeout = 10 * kSecond;
    /// If not 0, it also fails once about this long has passed without a byte.
    Millis maxSilence = 0;
    bool acceptsGzip = false;
    /// Limits `HttpResponse::body`, after decompression.
    size_t maxBodyBytes = size_t{256} << 20;
    /// If set, takes the body of a 200 piece by piece, on the client's thread. It may throw a Failure to end the call.
    std::function<void(std::string_view)> onBodyPiece;
};

struct HttpResponse {
    int status = 0;
    std::string body;
    /// The server's clock, in whole seconds; 0 if it does not tell.
    Millis date = 0;
};

/// Carries any number of calls on one thread, and keeps connections alive between them. It uses no proxy.
/// Any thread may call. Errors: kUnavailable, kTimeout, kCancelled, kOverBudget, or kInvalidInput for the URL.
class HttpClient {
public:
    using Callback = std::function<void(Result<HttpResponse>)>;

    HttpClient();
    /// Cancels the calls under way.
    ~HttpClient();

    /// Calls `done` exactly once, on the client's thread, where it must neither throw nor block.
    void send(HttpRequest request, const std::stop_token& stop, Callback done);

    Result<HttpResponse> fetch(HttpRequest request, const std::stop_token& stop = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Makes text safe as one path segment or one query value.
std::string urlEncoded(std::string_view text);

/// The "host:port" of a URL, for messages.
std::string_view authorityOf(std::string_view url);

}  // namespace henge
