#pragma once

#include <optional>
#include <string>

#include "core/base/NestedProperties.h"
#include "core/net/HttpClient.h"

namespace henge {

/// An object, or with a key that ends in "/" a folder.
struct S3Location {
    std::string bucket;
    std::string key;

    /// Throws kInvalidInput.
    static S3Location fromLoadSpec(const Json& loadSpec);

    /// "s3://bucket/key"
    std::string str() const;
};

struct S3Endpoint {
    std::string scheme;
    std::string authority;
    /// Empty, or with a leading slash and no trailing one.
    std::string path;
};

/// Druid's druid.s3.* settings.
struct S3Settings {
    std::optional<std::string> accessKey;
    std::optional<std::string> secretKey;
    std::optional<std::string> sessionCredentialsFile;
    /// AWS's own, if it is absent.
    std::optional<S3Endpoint> endpoint;
    std::optional<std::string> region;
    std::string protocol;
    bool usesPathStyle = false;
    bool followsBucketRegion = false;
    bool usesCustomerKey = false;
    HttpProxy proxy;
    std::string trustedCertificatesFile;
    Millis connectTimeout = 0;
    Millis socketTimeout = 0;
    int64_t maxAttempts = 0;

    /// Throws kInvalidInput, naming the setting.
    static S3Settings fromProperties(const Properties& properties, const Environment& environment);

    /// In the form that is signed. An empty key stands for the bucket.
    std::string urlOf(const S3Location& location, std::string_view bucketRegion) const;
};

/// Whether the text is safe as a region in a host's name and in a signature.
bool isRegionName(std::string_view text);

/// "SERVICE.REGION.amazonaws.com", or its like in China.
std::string awsHostOf(std::string_view service, std::string_view region);

}  // namespace henge
