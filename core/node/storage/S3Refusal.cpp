#include "core/node/storage/S3Refusal.h"

#include <absl/strings/str_replace.h>

#include "core/base/Text.h"
#include "core/node/storage/Xml.h"

namespace henge {

namespace {

constexpr size_t kMaxQuotedBytes = 200;

/// Some stores quote the request in their errors.
std::string withoutSecrets(const std::string& text, const AwsCredentials& credentials) {
    return absl::StrReplaceAll(
        text, {{credentials.accessKey, "***"}, {credentials.secretKey, "***"}, {credentials.sessionToken, "***"}});
}

}  // namespace

S3Refusal::S3Refusal(const HttpResponse& response)
    : status_(response.status),
      code_(xmlText(response.body, "Code")),
      message_(xmlText(response.body, "Message")),
      region_(response.header("x-amz-bucket-region")) {
    if (region_.empty()) region_ = xmlText(response.body, "Region");
}

std::optional<std::string> S3Refusal::otherRegion(std::string_view signedRegion) const {
    const bool mayBlameRegion = status_ == 301 || status_ == 307 || status_ == 400;
    return mayBlameRegion && isRegionName(region_) && region_ != signedRegion ? std::optional(region_) : std::nullopt;
}

bool S3Refusal::blamesExpiry() const { return code_ == "ExpiredToken" || code_ == "TokenRefreshRequired"; }

Error S3Refusal::describe(const S3Location& location, std::string_view signedRegion,
                          const AwsCredentials& credentials) const {
    const std::string detail = shortened(
        withoutSecrets(code_.empty() ? fmt::format("HTTP {}", status_) : code_, credentials), kMaxQuotedBytes);
    const auto because = [&](ErrorCode code, const std::string& cause) {
        return Error{code, fmt::format("{} ({}).", cause, detail)};
    };
    const auto notAllowed = [&](std::string_view cause) {
        return because(ErrorCode::kNotAllowed,
                       fmt::format("S3 refused the credentials from {}: {}", credentials.origin, cause));
    };
    const std::string object = location.str();
    if (const auto region = otherRegion(signedRegion)) {
        return because(ErrorCode::kInvalidInput,
                       fmt::format("The bucket \"{}\" is in the region {}, but this node is set to {}", location.bucket,
                                   *region, signedRegion));
    }
    if (code_ == "SignatureDoesNotMatch") return notAllowed("the secret key is wrong, so the signature does not match");
    if (code_ == "InvalidAccessKeyId") return notAllowed("it does not know the access key");
    if (code_ == "InvalidToken" || code_ == "InvalidTokenId") return notAllowed("the session token is wrong");
    if (blamesExpiry()) return notAllowed("they have expired");
    if (code_ == "RequestTimeTooSkewed")
        return because(ErrorCode::kNotAllowed, "This machine's clock is too far from S3's");
    if (code_ == "InvalidObjectState")
        return because(ErrorCode::kIo, object + " is archived, and must be restored first");
    if (code_ == "NoSuchBucket")
        return because(ErrorCode::kIo, fmt::format("The bucket \"{}\" does not exist", location.bucket));
    if (status_ == 404) return because(ErrorCode::kIo, fmt::format("The object {} does not exist", object));
    if (code_ == "AccessDenied") {
        // Who may not list a bucket gets this for a missing object too.
        return because(ErrorCode::kNotAllowed, fmt::format("The credentials from {} may not read {}, or it is missing",
                                                           credentials.origin, object));
    }
    if (status_ / 100 == 3) {
        return because(ErrorCode::kInvalidInput, fmt::format("S3 redirects {} elsewhere, where Henge sends no "
                                                             "credentials: check the region and druid.s3.endpoint.url",
                                                             object));
    }
    if (status_ == 407)
        return because(ErrorCode::kNotAllowed, "The proxy refused druid.s3.proxy.username and password");

    const bool isTransient =
        (status_ >= 500 && status_ != 501) || status_ == 408 || status_ == 429 || code_ == "RequestTimeout";
    std::string message = shortened(withoutSecrets(message_, credentials), kMaxQuotedBytes);
    if (message.ends_with('.')) message.pop_back();
    return because(isTransient ? ErrorCode::kUnavailable : ErrorCode::kIo,
                   fmt::format("S3 did not hand over {}{}{}", object, message.empty() ? "" : ": ", message));
}

}  // namespace henge
