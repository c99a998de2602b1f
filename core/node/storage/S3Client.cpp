#include "core/node/storage/S3Client.h"

#include <random>

#include "core/base/Numbers.h"
#include "core/base/Units.h"
#include "core/node/storage/S3Refusal.h"
#include "core/node/storage/Xml.h"

namespace henge {

namespace {

constexpr Millis kFirstPause = 250;
constexpr Millis kLongestPause = 20 * kSecond;
/// An attempt that brings this much does not count, so that a large object gets through a link that often breaks.
constexpr int64_t kHeadwayBytes = 8 << 20;
constexpr int kMaxListingPages = 100;
constexpr int64_t kMaxObjectBytes = int64_t{1} << 43;

bool isTransient(const Error& error) {
    return (error.code == ErrorCode::kUnavailable || error.code == ErrorCode::kTimeout) && !isCertificateError(error);
}

/// Doubles each time. Chance keeps the nodes that failed together from returning together.
Millis pauseAfter(int64_t numFailures) {
    const Millis longest = std::min(kFirstPause << std::min<int64_t>(numFailures - 1, 16), kLongestPause);
    std::random_device chance;
    return std::uniform_int_distribution<Millis>(longest / 2, longest)(chance);
}

}  // namespace

S3Client::S3Client(S3Settings settings, Environment environment)
    : settings_(std::move(settings)), identity_(settings_, std::move(environment), http_) {}

void S3Client::download(const S3Location& object, ResumableDownload& download, const Heartbeat& heartbeat) {
    if (settings_.usesCustomerKey) {
        fail(ErrorCode::kUnsupported, "Henge cannot read objects that are encrypted by druid.storage.sse.type=custom.");
    }
    callPatiently({object, "", &download, heartbeat});
    download.flush();
}

std::vector<S3Client::Listed> S3Client::list(const S3Location& folder, const Heartbeat& heartbeat) {
    std::vector<Listed> objects;
    std::string continuation;
    for (int page = 0; page < kMaxListingPages; ++page) {
        const std::string query =
            fmt::format("?{}delimiter=%2F&list-type=2&prefix={}", continuation, urlEncoded(folder.key));
        const std::string xml = callPatiently({folder, query, nullptr, heartbeat});
        if (xml.find("<ListBucketResult") == std::string::npos) {
            fail(ErrorCode::kCorrupt, "The answer for {} is no listing of S3's: check druid.s3.endpoint.url.",
                 folder.str());
        }
        for (const std::string_view object : xmlElements(xml, "Contents")) {
            objects.push_back(
                {xmlText(object, "Key"),
                 std::clamp<int64_t>(parseLong(xmlText(object, "Size")).value_or(0), 0, kMaxObjectBytes)});
        }
        if (xmlText(xml, "IsTruncated") != "true") return objects;
        continuation = fmt::format("continuation-token={}&", urlEncoded(xmlText(xml, "NextContinuationToken")));
    }
    fail(ErrorCode::kOverBudget, "{} holds too many objects to be a segment.", folder.str());
}

std::string S3Client::callPatiently(const Call& call) {
    int64_t mostDone = 0;
    for (int64_t numAttempts = 1, numFailures = 1;; ++numAttempts, ++numFailures) {
        Result<std::string> body = attempt([&] { return callOnce(call, true); });
        if (body || !isTransient(body.error())) return orThrow(std::move(body));
        const int64_t numDone = call.download ? call.download->numDone() : 0;
        if (numDone >= mostDone + kHeadwayBytes && settings_.maxAttempts > 1) numFailures = 1;
        mostDone = std::max(mostDone, numDone);
        if (numFailures < settings_.maxAttempts) {
            sleepWatched(pauseAfter(numFailures), call.heartbeat);
            continue;
        }
        const auto& [code, cause] = body.error();
        const std::string attempts = countOf(numAttempts, "attempt");
        if (mostDone == 0) fail(code, "{} could not be read in {}. {}", call.subject.str(), attempts, cause);
        const int64_t numBytes = call.download->numBytes();
        fail(code, "The download of {} was cut off at {}{}, after {}. {}", call.subject.str(), formatBytes(mostDone),
             numBytes > 0 ? " of " + formatBytes(numBytes) : "", attempts, cause);
    }
}

std::string S3Client::callOnce(const Call& call, bool mayAdapt) {
    const AwsCredentials credentials = identity_.credentials(call.heartbeat);
    const std::string region = regionOf(call);
    HttpResponse response = orThrow(http_.fetch(requestFor(call, region, credentials), call.heartbeat));
    if (response.status == 200 || response.status == 206) return std::move(response.body);
    if (call.download && (response.status == 412 || response.status == 416)) {
        call.download->startOver();
        fail(ErrorCode::kUnavailable, "The object changed while it was being read.");
    }

    const S3Refusal refusal(response);
    const Error error = refusal.describe(call.subject, region, credentials);
    // The keys may have been rotated since they were read.
    if (error.code == ErrorCode::kNotAllowed) identity_.forgetCredentials();
    if (mayAdapt && refusal.blamesExpiry()) return callOnce(call, false);
    if (const auto other = refusal.otherRegion(region); other && mayAdapt && settings_.followsBucketRegion) {
        std::unique_lock lock(mutex_);
        regionsByBucket_[call.subject.bucket] = *other;
        lock.unlock();
        return callOnce(call, false);
    }
    throw Failure(error);
}

HttpRequest S3Client::requestFor(const Call& call, const std::string& region, const AwsCredentials& credentials) const {
    HttpRequest request{
        .url = settings_.urlOf({call.subject.bucket, call.download ? call.subject.key : ""}, region) + call.query,
        // S3 wants this header, and libcurl 7.88 does not send it.
        .headers = {"x-amz-content-sha256: UNSIGNED-PAYLOAD"},
        .timeout = 0,
        .maxSilence = settings_.socketTimeout > 0 ? std::max(settings_.socketTimeout, kSecond) : 0,
        .maxBodyBytes = 16 << 20,
        .connectTimeout = settings_.connectTimeout,
        .proxy = settings_.proxy,
        .trustedCertificatesFile = settings_.trustedCertificatesFile,
        .signature = AwsSignature{"s3", region, credentials.accessKey, credentials.secretKey}};
    if (!credentials.sessionToken.empty())
        request.headers.push_back("x-amz-security-token: " + credentials.sessionToken);
    if (call.download) call.download->attachTo(request);
    return request;
}

std::string S3Client::regionOf(const Call& call) {
    std::unique_lock lock(mutex_);
    if (const auto known = regionsByBucket_.find(call.subject.bucket); known != regionsByBucket_.end())
        return known->second;
    lock.unlock();
    return identity_.region(call.heartbeat);
}

}  // namespace henge
