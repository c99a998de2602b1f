#include "core/net/HttpClient.h"

#include <curl/curl.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include <array>
#include "core/base/Text.h"
#include "core/net/HttpOrigin.h"

namespace henge {

namespace {

constexpr long kMaxIdleConnections = 1024;
constexpr int kMaxRedirects = 3;
constexpr long kStreamBufferBytes = 256 << 10;
constexpr std::string_view kUntrusted = "its certificate is not trusted";

/// One call, and libcurl's handle for it.
class Transfer {
public:
    Transfer(HttpRequest request, HttpClient::Callback done, const std::stop_token& stop, std::function<void()> wake)
        : request_(std::move(request)), done_(std::move(done)), stop_(stop), onStop_(stop, std::move(wake)) {
        set(CURLOPT_URL, request_.url.c_str());
        set(CURLOPT_PROTOCOLS_STR, "http,https");

        set(CURLOPT_NOSIGNAL, 1L);
        set(CURLOPT_QUICK_EXIT, 1L);  // Otherwise giving up on a slow name lookup blocks every other call.
        set(CURLOPT_TCP_KEEPALIVE, 1L);
        set(CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(request_.connectTimeout));
        set(CURLOPT_TIMEOUT_MS, static_cast<long>(request_.timeout));
        set(CURLOPT_LOW_SPEED_LIMIT, 1L);
        set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(request_.maxSilence / kSecond));
        set(CURLOPT_WRITEFUNCTION, &Transfer::receive);
        set(CURLOPT_WRITEDATA, this);
        if (request_.acceptsGzip) set(CURLOPT_ACCEPT_ENCODING, "gzip");
        if (request_.onBodyPiece) set(CURLOPT_BUFFERSIZE, kStreamBufferBytes);
        if (!request_.trustedCertificatesFile.empty()) set(CURLOPT_CAINFO, request_.trustedCertificatesFile.c_str());
        set(CURLOPT_ERRORBUFFER, detail_.data());
        useProxy(request_.proxy);
        identify(request_.identity);
        if (!request_.connectTo.empty()) {
            connectTo_ = curl_slist_append(nullptr, ("::" + request_.connectTo).c_str());
            set(CURLOPT_CONNECT_TO, connectTo_);
        }
        if (request_.signature) sign(*request_.signature);
        if (request_.method != "GET") {
            set(CURLOPT_CUSTOMREQUEST, request_.method.c_str());
        } else if (request_.followsRedirects && !request_.signature) {
            set(CURLOPT_FOLLOWLOCATION, 1L);
            set(CURLOPT_MAXREDIRS, long{kMaxRedirects});
        }
        if (!request_.body.empty() || request_.method == "POST") {
            set(CURLOPT_POSTFIELDS, request_.body.data());
            set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body.size()));
        }
        for (const std::string& header : request_.headers) headers_ = curl_slist_append(headers_, header.c_str());
        set(CURLOPT_HTTPHEADER, headers_);
    }

    ~Transfer() {
        curl_easy_cleanup(handle_);
        curl_slist_free_all(headers_);
        curl_slist_free_all(connectTo_);
    }

    CURL* handle() const { return handle_; }
    bool isStopped() const { return stop_.stop_requested(); }

    void finish(CURLcode code) {
        if (code != CURLE_OK) return done_(tl::make_unexpected(failure_ ? *failure_ : describe(code)));
        HttpResponse response = head();
        response.body = std::move(body_);
        done_(std::move(response));
    }

private:
    template <class T>
    void set(CURLoption option, T value) {
        curl_easy_setopt(handle_, option, value);
    }

    void useProxy(const HttpProxy& proxy) {
        set(CURLOPT_PROXY, proxy.address.c_str());
        set(CURLOPT_NOPROXY, "");
        if (proxy.user.empty()) return;
        set(CURLOPT_PROXYUSERNAME, proxy.user.c_str());
        set(CURLOPT_PROXYPASSWORD, proxy.password.c_str());
    }

    void identify(const HttpIdentity& identity) {
        if (!identity.user.empty()) {
            set(CURLOPT_USERNAME, identity.user.c_str());
            set(CURLOPT_PASSWORD, identity.password.c_str());
        }
        if (identity.certificateFile.empty()) return;
        set(CURLOPT_SSLCERT, identity.certificateFile.c_str());
        if (!identity.keyFile.empty()) set(CURLOPT_SSLKEY, identity.keyFile.c_str());
        set(CURLOPT_KEYPASSWD, identity.keyPassword.c_str());  // Without one, OpenSSL would ask on the terminal.
    }

    void sign(const AwsSignature& signature) {
        set(CURLOPT_AWS_SIGV4, fmt::format("aws:amz:{}:{}", signature.region, signature.service).c_str());
        set(CURLOPT_USERNAME, signature.accessKey.c_str());
        set(CURLOPT_PASSWORD, signature.secretKey.c_str());
        set(CURLOPT_PATH_AS_IS, 1L);  // In a key, ".." is a name like any other.
    }

    HttpResponse head() const {
        HttpResponse response{.status = static_cast<int>(info(CURLINFO_RESPONSE_CODE)),
                              .peer = std::string(authorityOf(request_.url)),
                              .user = request_.identity.user};
        for (curl_header* each = nullptr; (each = curl_easy_nextheader(handle_, CURLH_HEADER, -1, each)) != nullptr;) {
            const auto& [name, value] = response.headers.emplace_back(asciiLower(each->name), each->value);
            if (name == "date") response.date = std::max<Millis>(curl_getdate(value.c_str(), nullptr), 0) * kSecond;
        }
        return response;
    }

    long info(CURLINFO what) const {
        long value = 0;
        curl_easy_getinfo(handle_, what, &value);
        return value;
    }

    static size_t receive(char* bytes, size_t, size_t size, void* context) {
        auto& self = *static_cast<Transfer*>(context);
        const Result<> taken = attempt([&] { self.take({bytes, size}); });
        if (taken) return size;
        self.failure_ = taken.error();
        return CURL_WRITEFUNC_ERROR;
    }

    void take(std::string_view piece) {
        if (const long status = info(CURLINFO_RESPONSE_CODE);
            request_.onBodyPiece && (status == 200 || status == 206)) {
            if (const auto onBodyStart = std::exchange(request_.onBodyStart, nullptr)) onBodyStart(head());
            return request_.onBodyPiece(piece);
        }
        if (body_.size() + piece.size() > request_.maxBodyBytes) {
            fail(ErrorCode::kOverBudget, "The answer of {} is larger than {} MiB.", authorityOf(request_.url),
                 request_.maxBodyBytes >> 20);
        }
        body_.append(piece);
    }

    bool mentions(std::string_view words) const {
        return std::string_view(detail_.data()).find(words) != std::string_view::npos;
    }

    /// Only OpenSSL's own words tell these faults apart.
    std::optional<Error> describeTlsFault(CURLcode code, std::string_view peer) const {
        const HttpIdentity& identity = request_.identity;
        if (code == CURLE_SSL_CERTPROBLEM || mentions("private key")) {
            return Error{ErrorCode::kInvalidInput,
                         fmt::format("The client certificate {} cannot be used: it or its key is missing or is not "
                                     "PEM, they do not match, or the key's passphrase is wrong.",
                                     identity.certificateFile)};
        }
        if (mentions("alert") && (mentions("certificate") || mentions("unknown ca"))) {
            return Error{ErrorCode::kNotAllowed,
                         fmt::format("{} {} client certificate.", peer,
                                     identity.certificateFile.empty() ? "wants a" : "rejects the")};
        }
        if (mentions("wrong version number"))
            return Error{ErrorCode::kUnavailable,
                         fmt::format("{} does not speak TLS; try http in place of https.", peer)};
        return std::nullopt;
    }

    Error describe(CURLcode code) const {
        const std::string_view peer = authorityOf(request_.url);
        if (std::optional<Error> fault = describeTlsFault(code, peer)) return *fault;
        const std::string route =
            (request_.connectTo.empty() ? "" : " as " + request_.connectTo) +
            (request_.proxy.address.empty() ? "" : " through the proxy " + request_.proxy.address);
        const auto unreachable = [&](std::string_view cause) {
            return Error{ErrorCode::kUnavailable,
                         fmt::format("{} cannot be reached from here{}: {}.", peer, route, cause)};
        };
        if (const long tunnel = info(CURLINFO_HTTP_CONNECTCODE); tunnel >= 300) {
            return unreachable(fmt::format("the proxy answered {}", tunnel));
        }
        const bool wasSent = info(CURLINFO_REQUEST_SIZE) > 0;
        switch (code) {
            case CURLE_ABORTED_BY_CALLBACK: return {ErrorCode::kCancelled, "The request was cancelled."};
            case CURLE_COULDNT_RESOLVE_HOST: return unreachable("its name does not resolve");
            case CURLE_COULDNT_RESOLVE_PROXY: return unreachable("the proxy's name does not resolve");
            case CURLE_COULDNT_CONNECT:
                return unreachable(asciiLower(std::strerror(static_cast<int>(info(CURLINFO_OS_ERRNO)))));
            case CURLE_PROXY: return unreachable("the proxy does not connect to it");
            case CURLE_PEER_FAILED_VERIFICATION:
                if (mentions("subject name")) return unreachable(fmt::format("the name differs, so {}", kUntrusted));
                if (mentions("expired"))
                    return unreachable(fmt::format("the last valid day has passed, so {}", kUntrusted));
                return unreachable(kUntrusted);
            case CURLE_SSL_CACERT_BADFILE:
                return {ErrorCode::kInvalidInput,
                        fmt::format("The certificates to trust for {} cannot be read.", peer)};
            case CURLE_OPERATION_TIMEDOUT:
                if (!wasSent) return unreachable("connecting timed out");
                return {ErrorCode::kTimeout, fmt::format("{} did not answer in time.", peer)};
            case CURLE_GOT_NOTHING:
            case CURLE_PARTIAL_FILE:
            case CURLE_RECV_ERROR:
            case CURLE_SEND_ERROR:
                return {ErrorCode::kUnavailable, fmt::format("{} closed the connection before it had answered.", peer)};
            case CURLE_UNSUPPORTED_PROTOCOL:
                if (wasSent) return {ErrorCode::kUnavailable, fmt::format("{} does not answer in HTTP.", peer)};
                [[fallthrough]];
            case CURLE_URL_MALFORMAT:
                return {ErrorCode::kInvalidInput, fmt::format("\"{}\" is not an http or https URL.", request_.url)};
            default:
                return {ErrorCode::kUnavailable, fmt::format("Calling {} failed: {}.", peer, curl_easy_strerror(code))};
        }
    }

    HttpRequest request_;
    HttpClient::Callback done_;
    std::stop_token stop_;
    std::stop_callback<std::function<void()>> onStop_;
    CURL* handle_ = curl_easy_init();
    curl_slist* headers_ = nullptr;
    curl_slist* connectTo_ = nullptr;
    std::array<char, CURL_ERROR_SIZE> detail_{};
    std::string body_;
    std::optional<Error> failure_;
};

/// Where `response` sends `request` on to; empty if nowhere.
std::string redirectOf(const HttpRequest& request, const HttpResponse& response) {
    const bool keepsMethod = response.status == 307 || response.status == 308;
    const bool movesGet = request.method == "GET" && response.status >= 301 && response.status <= 303;
    if (!request.followsRedirects || !(keepsMethod || movesGet)) return "";
    const std::string location(response.header("location"));
    const std::optional<HttpOrigin> origin = HttpOrigin::of(request.url);
    if (origin && location.starts_with('/') && !location.starts_with("//")) return origin->str() + location;
    return HttpOrigin::of(location) ? location : "";
}

}  // namespace

std::string_view HttpResponse::header(std::string_view lowerCaseName) const {
    for (const auto& [name, value] : headers) {
        if (name == lowerCaseName) return value;
    }
    return {};
}

struct HttpClient::State {
    explicit State(std::shared_ptr<const HttpRoute> way) : route(std::move(way)) {
        [[maybe_unused]] static const CURLcode kOnce = curl_global_init(CURL_GLOBAL_DEFAULT);
        multi = curl_multi_init();
        curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, kMaxIdleConnections);
        thread = std::thread([this] { run(); });
    }

    ~State() {
        isClosing = true;
        curl_multi_wakeup(multi);
        thread.join();
        curl_multi_cleanup(multi);
    }

    void run() {
        for (bool isLast = false; !isLast;) {
            curl_multi_poll(multi, nullptr, 0, kMinute, nullptr);
            isLast = isClosing;
            admit();
            std::vector<CURL*> cancelled;
            for (const auto& [handle, transfer] : active) {
                if (isLast || transfer->isStopped()) cancelled.push_back(handle);
            }
            for (CURL* handle : cancelled) finish(handle, CURLE_ABORTED_BY_CALLBACK);

            int count = 0;
            curl_multi_perform(multi, &count);
            while (const CURLMsg* message = curl_multi_info_read(multi, &count)) {
                finish(message->easy_handle, message->data.result);
            }
        }
    }

    void start(HttpRequest request, const std::stop_token& stop, Callback done) {
        const auto wake = [this] { curl_multi_wakeup(multi); };
        auto transfer = std::make_unique<Transfer>(std::move(request), std::move(done), stop, wake);
        {
            const std::scoped_lock lock(mutex);
            waiting.push_back(std::move(transfer));
        }
        wake();
    }

    /// libcurl would follow a redirect without asking the route.
    void startOnRoute(HttpRequest request, const std::stop_token& stop, Callback done, int numRedirects) {
        HttpRequest prepared = request;
        route->prepare(prepared);
        prepared.followsRedirects = false;
        request.url = prepared.url;
        start(std::move(prepared), stop,
              [this, request = std::move(request), stop, done = std::move(done),
               numRedirects](Result<HttpResponse> result) {
                  HttpRequest next = request;
                  next.url = result ? redirectOf(request, *result) : "";
                  const bool mayFollow = !next.url.empty() && (request.method == "GET" || route->isOwn(next.url));
                  if (!mayFollow || numRedirects == kMaxRedirects || isClosing) return done(std::move(result));
                  startOnRoute(std::move(next), stop, done, numRedirects + 1);
              });
    }

    void admit() {
        const std::scoped_lock lock(mutex);
        for (auto& transfer : std::exchange(waiting, {})) {
            CURL* handle = transfer->handle();
            curl_multi_add_handle(multi, handle);
            active[handle] = std::move(transfer);
        }
    }

    void finish(CURL* handle, CURLcode code) {
        curl_multi_remove_handle(multi, handle);
        const auto transfer = active.extract(handle);
        transfer.mapped()->finish(code);
    }

    std::shared_ptr<const HttpRoute> route;
    CURLM* multi = nullptr;
    std::atomic<bool> isClosing = false;
    std::mutex mutex;
    std::vector<std::unique_ptr<Transfer>> waiting;
    std::map<CURL*, std::unique_ptr<Transfer>> active;
    std::thread thread;
};

HttpClient::HttpClient() : HttpClient(nullptr) {}

HttpClient::HttpClient(std::shared_ptr<const HttpRoute> route) : state_(std::make_unique<State>(std::move(route))) {}

HttpClient::~HttpClient() = default;

void HttpClient::send(HttpRequest request, const std::stop_token& stop, Callback done) {
    if (state_->route) return state_->startOnRoute(std::move(request), stop, std::move(done), 0);
    state_->start(std::move(request), stop, std::move(done));
}

Result<HttpResponse> HttpClient::fetch(HttpRequest request, const std::stop_token& stop) {
    const auto promise = std::make_shared<std::promise<Result<HttpResponse>>>();
    auto future = promise->get_future();
    send(std::move(request), stop, [promise](Result<HttpResponse> result) { promise->set_value(std::move(result)); });
    return future.get();
}

std::string urlEncoded(std::string_view text) {
    if (text.empty()) return {};  // libcurl would measure it as a C string.
    const std::unique_ptr<char, decltype(&curl_free)> encoded(
        curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
    return encoded.get();
}

bool isCertificateError(const Error& error) { return error.message.ends_with(fmt::format("{}.", kUntrusted)); }

std::string_view authorityOf(std::string_view url) {
    if (const size_t scheme = url.find("://"); scheme != std::string_view::npos) url.remove_prefix(scheme + 3);
    url = url.substr(0, url.find_first_of("/?#"));
    return url.substr(url.rfind('@') + 1);
}

}  // namespace henge
