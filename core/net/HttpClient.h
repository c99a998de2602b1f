#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "core/base/Result.h"
#include "core/base/Time.h"

namespace henge {

struct HttpResponse {
    int status = 0;
    std::string body;
    /// The server's clock, in whole seconds; 0 if it does not tell.
    Millis date = 0;
    /// Names are in lower case.
    std::vector<std::pair<std::string, std::string>> headers;

    /// The "host:port" that answered, and the user whose password it was sent, if any.
    std::string peer;
    std::string user;

    /// Empty if it is absent.
    std::string_view header(std::string_view lowerCaseName) const;
};

struct HttpProxy {
    /// "host:port", or "socks5h://host:port"; empty for no proxy.
    std::string address;
    std::string user;
    std::string password;
};

/// Signs a request with AWS Signature Version 4. The URL must already be in its canonical form.
struct AwsSignature {
    std::string service;
    std::string region;
    std::string accessKey;
    std::string secretKey;
};

/// What a request proves its sender with. Any part may be empty.
struct HttpIdentity {
    /// For Basic auth.
    std::string user;
    std::string password;
    /// In PEM. The certificate's file may hold the key too.
    std::string certificateFile;
    std::string keyFile;
    std::string keyPassword;
};

struct HttpRequest {
    std::string method = "GET";
    /// http or https.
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
    /// If set, takes the body of a 200 or 206 piece by piece, on the client's thread. It may throw a Failure to end
    /// the call.
    std::function<void(std::string_view)> onBodyPiece;
    /// If set, sees the status and headers before the first such piece. It may throw too.
    std::function<void(const HttpResponse&)> onBodyStart;
    /// Only a GET that is not signed can follow one; on a route, any request follows a 307 to a server of its own.
    bool followsRedirects = true;
    Millis connectTimeout = 3 * kSecond;
    HttpProxy proxy;
    /// Certificates to trust in place of the system's.
    std::string trustedCertificatesFile;
    std::optional<AwsSignature> signature;
    /// A "host:port" to connect to in place of the URL's, whose name the certificate must still have.
    std::string connectTo;
    HttpIdentity identity;
};

/// The way to a group of servers. It sees each request of its clients, and each redirect anew.
class HttpRoute {
public:
    virtual ~HttpRoute() = default;
    /// Any thread may call.
    virtual void prepare(HttpRequest& request) const = 0;
    /// Whether the URL is of a server of the group, which may be sent credentials and bodies.
    virtual bool isOwn(const std::string& url) const = 0;
};

/// Carries any number of calls on one thread, and keeps connections alive between them. It ignores proxy variables.
/// Any thread may call. Errors: kUnavailable, kTimeout, kCancelled, kOverBudget, or kInvalidInput for the URL or a
/// file.
class HttpClient {
public:
    using Callback = std::function<void(Result<HttpResponse>)>;

    HttpClient();
    /// `route` may be null.
    explicit HttpClient(std::shared_ptr<const HttpRoute> route);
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

/// Whether a call failed on the server's certificate, which trying again does not mend.
bool isCertificateError(const Error& error);

/// The "host:port" of a URL, for messages. It holds no password.
std::string_view authorityOf(std::string_view url);

}  // namespace henge
