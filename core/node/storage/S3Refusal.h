#pragma once

#include "core/node/storage/AwsCredentials.h"
#include "core/node/storage/S3Settings.h"

namespace henge {

/// An answer of S3 other than success.
class S3Refusal {
public:
    explicit S3Refusal(const HttpResponse& response);

    /// The bucket's region, if S3 has named one and it is not `signedRegion`.
    std::optional<std::string> otherRegion(std::string_view signedRegion) const;

    bool blamesExpiry() const;

    /// A sentence that holds no secret. The code is kUnavailable if asking again may help.
    Error describe(const S3Location& location, std::string_view signedRegion, const AwsCredentials& credentials) const;

private:
    int status_;
    std::string code_;
    std::string message_;
    std::string region_;
};

}  // namespace henge
