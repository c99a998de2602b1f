#include "core/node/storage/S3Settings.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "core/base/Text.h"
#include "core/net/HostAndPort.h"

namespace henge {

namespace {

bool consistsOf(std::string_view text, std::string_view marks) {
    return !text.empty() && std::ranges::all_of(text, [&](char letter) {
        return absl::ascii_isalnum(letter) || marks.find(letter) != std::string_view::npos;
    });
}

std::string_view withoutTrailingSlashes(std::string_view text) {
    return text.substr(0, text.find_last_not_of('/') + 1);
}

S3Endpoint parseEndpoint(std::string_view setting, std::string_view url, const std::string& protocol) {
    S3Endpoint endpoint{protocol};
    if (const size_t end = url.find("://"); end != std::string_view::npos) {
        endpoint.scheme = asciiLower(url.substr(0, end));
        url.remove_prefix(end + 3);
    }
    endpoint.authority = url.substr(0, url.find('/'));
    endpoint.path = withoutTrailingSlashes(url.substr(endpoint.authority.size()));
    if ((endpoint.scheme != "http" && endpoint.scheme != "https") || !HostAndPort::parse(endpoint.authority, 1) ||
        !(endpoint.path.empty() || consistsOf(endpoint.path, "/-._~"))) {
        // The value is left out, since a wrong one may hold a password.
        fail(ErrorCode::kInvalidInput, "{} must be a host or an http or https URL, such as http://minio:9000.",
             setting);
    }
    return endpoint;
}

std::optional<S3Endpoint> readEndpoint(const Properties& s3, const Environment& environment,
                                       const std::string& protocol) {
    constexpr std::string_view kSetting = "druid.s3.endpoint.url";
    if (const auto url = s3.find(kSetting)) return parseEndpoint(kSetting, *url, protocol);
    for (const char* variable : {"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"}) {
        if (const auto url = environment(variable)) return parseEndpoint(variable, *url, protocol);
    }
    return std::nullopt;
}

/// The "eu-west-1" of "s3.eu-west-1.amazonaws.com" or "s3-eu-west-1.amazonaws.com".
std::optional<std::string> regionNamedBy(const S3Endpoint& endpoint) {
    const size_t end = endpoint.authority.find(".amazonaws.com");
    if (end == std::string::npos) return std::nullopt;
    std::string_view name = std::string_view(endpoint.authority).substr(0, end);
    if (name.ends_with(".vpce")) name.remove_suffix(5);
    name.remove_prefix(name.rfind('.') + 1);
    if (name.starts_with("s3-")) name.remove_prefix(3);
    return std::ranges::count(name, '-') >= 2 ? std::optional<std::string>(name) : std::nullopt;
}

HttpProxy readProxy(const Properties& s3, const Environment& environment) {
    const auto host = s3.find("druid.s3.proxy.host");
    if (!host) return {};
    const int64_t port = s3.integerOr("druid.s3.proxy.port", -1, -1, UINT16_MAX);
    const auto address = HostAndPort::parse(*host, port > 0 ? port : 80);
    if (!address) fail(ErrorCode::kInvalidInput, "druid.s3.proxy.host must be a host's name or address.");
    return {address->str(), s3.find("druid.s3.proxy.username").value_or(""),
            readSecret(s3, "druid.s3.proxy.password", environment).value_or("")};
}

bool canPrefixHost(std::string_view bucket, const S3Endpoint& endpoint) {
    const bool isAddress = endpoint.authority.starts_with('[') ||
                           endpoint.authority.find_first_not_of("0123456789.:") == std::string::npos;
    // A wildcard certificate covers no name with a further dot.
    return !isAddress && consistsOf(bucket, endpoint.scheme == "https" ? "-" : "-.") && asciiLower(bucket) == bucket;
}

}  // namespace

S3Location S3Location::fromLoadSpec(const Json& loadSpec) {
    S3Location location{loadSpec.text("bucket"), loadSpec.text("key")};
    // Druid forgives these two slashes.
    if (location.bucket.ends_with('/')) location.bucket.pop_back();
    if (location.key.starts_with('/')) location.key.erase(0, 1);
    if (!consistsOf(location.bucket, "-._") || !absl::ascii_isalnum(location.bucket[0])) {
        fail(ErrorCode::kInvalidInput, "\"{}\" cannot be the name of an S3 bucket.", location.bucket);
    }
    if (location.key.empty()) fail(ErrorCode::kInvalidInput, "The segment's key in S3 is empty.");
    return location;
}

std::string S3Location::str() const { return fmt::format("s3://{}/{}", bucket, key); }

S3Settings S3Settings::fromProperties(const Properties& properties, const Environment& environment) {
    const Properties s3 = unfolded(properties, "druid.s3.");
    S3Settings settings;
    settings.accessKey = readSecret(s3, "druid.s3.accessKey", environment);
    settings.secretKey = readSecret(s3, "druid.s3.secretKey", environment);
    settings.sessionCredentialsFile = s3.find("druid.s3.fileSessionCredentials");

    settings.protocol = asciiLower(s3.find("druid.s3.protocol").value_or("https"));
    if (settings.protocol != "http" && settings.protocol != "https") {
        fail(ErrorCode::kInvalidInput, "druid.s3.protocol is \"{}\", but must be http or https.", settings.protocol);
    }
    settings.endpoint = readEndpoint(s3, environment, settings.protocol);
    settings.region = s3.find("druid.s3.endpoint.signingRegion");
    if (settings.region && !isRegionName(*settings.region)) {
        fail(ErrorCode::kInvalidInput,
             "druid.s3.endpoint.signingRegion is \"{}\", but must be a region such as eu-west-1.", *settings.region);
    }
    if (!settings.region && settings.endpoint) settings.region = regionNamedBy(*settings.endpoint);
    if (!settings.region) settings.region = properties.find("aws.region");

    settings.usesPathStyle = s3.flagOr("druid.s3.enablePathStyleAccess", false);
    settings.followsBucketRegion =
        s3.flagOr("druid.s3.crossRegionAccessEnabled", s3.flagOr("druid.s3.forceGlobalBucketAccessEnabled", false));
    settings.usesCustomerKey = properties.find("druid.storage.sse.type") == "custom";
    settings.proxy = readProxy(s3, environment);
    settings.trustedCertificatesFile = environment("AWS_CA_BUNDLE").value_or("");
    settings.connectTimeout = s3.integerOr("druid.s3.connectionTimeout", 10 * kSecond, 0, INT32_MAX);
    settings.socketTimeout = s3.integerOr("druid.s3.socketTimeout", 50 * kSecond, 0, INT32_MAX);
    settings.maxAttempts = s3.integerOr("druid.s3.maxAttempts", 5, 1, INT32_MAX);
    return settings;
}

std::string S3Settings::urlOf(const S3Location& location, std::string_view bucketRegion) const {
    const S3Endpoint base = endpoint.value_or(S3Endpoint{protocol, awsHostOf("s3", bucketRegion)});
    const std::string key = absl::StrReplaceAll(urlEncoded(location.key), {{"%2F", "/"}});
    if (!usesPathStyle && canPrefixHost(location.bucket, base)) {
        return fmt::format("{}://{}.{}{}/{}", base.scheme, location.bucket, base.authority, base.path, key);
    }
    return fmt::format("{}://{}{}/{}/{}", base.scheme, base.authority, base.path, location.bucket, key);
}

bool isRegionName(std::string_view text) { return text.size() < 64 && consistsOf(text, "-_"); }

std::string awsHostOf(std::string_view service, std::string_view region) {
    return fmt::format("{}.{}.amazonaws.com{}", service, region, region.starts_with("cn-") ? ".cn" : "");
}

}  // namespace henge
