#include "core/node/storage/AwsIdentity.h"

#include <array>

#include "core/base/Files.h"
#include "core/base/Text.h"
#include "core/node/storage/AwsProfile.h"
#include "core/node/storage/AwsServices.h"

namespace henge {

namespace {

using Found = std::optional<AwsCredentials>;

/// Files are rotated under a running node.
constexpr Millis kRereadPeriod = kMinute;
constexpr Millis kRenewalLead = 5 * kMinute;
/// Spares each of a queue of loads the wait for a search that has just failed.
constexpr Millis kRestAfterFailure = 5 * kSecond;

/// `find` looks up the names of the access key, the secret key and the session token.
template <class Find>
Found keysNamed(const Find& find, const std::array<std::string, 3>& names) {
    const std::optional<std::string> accessKey = find(names[0]);
    const std::optional<std::string> secretKey = find(names[1]);
    if (!accessKey && !secretKey) return std::nullopt;
    if (!accessKey || !secretKey) fail(ErrorCode::kInvalidInput, "{} is empty.", names[accessKey ? 1 : 0]);
    return AwsCredentials{*accessKey, *secretKey, find(names[2]).value_or("")};
}

Found fromSettings(const S3Settings& settings) {
    if (!settings.accessKey && !settings.secretKey) return std::nullopt;
    if (!settings.accessKey || !settings.secretKey) fail(ErrorCode::kInvalidInput, "One of the two is empty.");
    return AwsCredentials{*settings.accessKey, *settings.secretKey};
}

Found fromSessionFile(const std::optional<std::string>& file) {
    if (!file) return std::nullopt;
    const std::string text = readFile(*file);
    Properties entries;
    // The parser's message could quote a secret.
    if (!attempt([&] { entries.parse(text); })) fail(ErrorCode::kInvalidInput, "{} is no properties file.", *file);
    Found found = keysNamed(std::bind_front(&Properties::find, &entries), {"accessKey", "secretKey", "sessionToken"});
    if (!found) fail(ErrorCode::kInvalidInput, "{} holds no accessKey.", *file);
    return found;
}

Found fromVariables(const Environment& environment) {
    Found found = keysNamed(environment, {"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"});
    // Java's first SDK also took these older names.
    return found ? found : keysNamed(environment, {"AWS_ACCESS_KEY", "AWS_SECRET_KEY", "AWS_SESSION_TOKEN"});
}

Found fromWebIdentity(const Environment& environment, AwsServices& services, const std::optional<std::string>& region) {
    const auto role = environment("AWS_ROLE_ARN");
    const auto tokenFile = environment("AWS_WEB_IDENTITY_TOKEN_FILE");
    if (!role || !tokenFile) return std::nullopt;
    return services.assumeRole(*role, *tokenFile, environment("AWS_ROLE_SESSION_NAME"), region);
}

Found fromProfile(const Environment& environment, AwsServices& services, const std::optional<std::string>& region) {
    const auto [name, settings] = AwsProfile::read(environment);
    const auto role = settings.find("role_arn");
    if (const auto tokenFile = settings.find("web_identity_token_file"); role && tokenFile) {
        return services.assumeRole(*role, *tokenFile, settings.find("role_session_name"), region);
    }
    Found keys = keysNamed(std::bind_front(&Properties::find, &settings),
                           {"aws_access_key_id", "aws_secret_access_key", "aws_session_token"});
    if (keys && !role) return keys;
    for (const char* key : {"role_arn", "credential_process", "sso_session", "sso_start_url"}) {
        if (settings.find(key)) fail(ErrorCode::kUnsupported, "\"{}\" uses {}, which Henge lacks.", name, key);
    }
    if (name != "default") fail(ErrorCode::kInvalidInput, "\"{}\" is not there, or holds no keys.", name);
    return std::nullopt;
}

/// They go into headers, where a line break would start another.
void tidy(AwsCredentials& credentials) {
    for (std::string* text : {&credentials.accessKey, &credentials.secretKey, &credentials.sessionToken}) {
        *text = std::string(trimmed(*text));
        if (printable(*text) != *text) fail(ErrorCode::kInvalidInput, "A key or token holds a control character.");
    }
}

bool mayPass(const Error& error) { return error.code == ErrorCode::kUnavailable || error.code == ErrorCode::kTimeout; }

}  // namespace

Result<AwsCredentials> AwsIdentity::search(const Heartbeat& heartbeat) {
    AwsServices services(settings_, environment_, http_, heartbeat);
    const std::array<std::pair<std::string_view, std::function<Found()>>, 7> sources{{
        {"druid.s3.accessKey and secretKey", [&] { return fromSettings(settings_); }},
        {"druid.s3.fileSessionCredentials", [&] { return fromSessionFile(settings_.sessionCredentialsFile); }},
        {"the environment", [&] { return fromVariables(environment_); }},
        {"the web identity", [&] { return fromWebIdentity(environment_, services, statedRegion()); }},
        {"the AWS profile", [&] { return fromProfile(environment_, services, statedRegion()); }},
        {"the container", [&] { return services.containerCredentials(); }},
        {"the instance's role", [&] { return services.instanceCredentials(); }},
    }};
    std::string faults;
    ErrorCode code = ErrorCode::kNotAllowed;
    for (const auto& source : sources) {
        Result<Found> found = attempt([&] {
            Found credentials = source.second();
            if (credentials) tidy(*credentials);
            return credentials;
        });
        if (found && *found) {
            (*found)->origin = source.first;
            return std::move(**found);
        }
        if (found) continue;
        heartbeat();  // Throws again if it was the heartbeat that failed.
        if (mayPass(found.error())) code = ErrorCode::kUnavailable;
        faults += fmt::format(" From {}: {}", source.first, found.error().message);
    }
    return failed(code, "There are no credentials for S3{}",
                  faults.empty()
                      ? ": set druid.s3.accessKey and druid.s3.secretKey, or give them in one of AWS's usual ways."
                      : "." + faults);
}

AwsCredentials AwsIdentity::credentials(const Heartbeat& heartbeat) {
    const std::scoped_lock lock(mutex_);
    if (now() < searchAgainAt_) return orThrow(found_);
    Result<AwsCredentials> fresh = search(heartbeat);
    const bool isOldStillGood = found_ && found_->expiresAt > now();
    if (fresh) {
        searchAgainAt_ = fresh->expiresAt ? std::max(*fresh->expiresAt - kRenewalLead, now() + kRestAfterFailure)
                                          : now() + kRereadPeriod;
    } else if (isOldStillGood || !mayPass(fresh.error())) {
        searchAgainAt_ = now() + kRestAfterFailure;
    }
    if (fresh || !isOldStillGood) found_ = std::move(fresh);
    return orThrow(found_);
}

void AwsIdentity::forgetCredentials() {
    const std::scoped_lock lock(mutex_);
    searchAgainAt_ = 0;
}

std::optional<std::string> AwsIdentity::statedRegion() const {
    std::optional<std::string> region = settings_.region;
    if (!region) region = environment_("AWS_REGION");
    if (!region) region = environment_("AWS_DEFAULT_REGION");
    if (!region) region = AwsProfile::read(environment_).settings.find("region");
    if (region && !isRegionName(*region)) fail(ErrorCode::kInvalidInput, "\"{}\" is no AWS region.", *region);
    return region;
}

std::string AwsIdentity::region(const Heartbeat& heartbeat) {
    const std::scoped_lock lock(mutex_);
    if (!region_) region_ = statedRegion();
    // Other stores take this one, unless they were given a region of their own.
    if (!region_ && settings_.endpoint) region_ = "us-east-1";
    if (region_) return *region_;
    const auto region = AwsServices(settings_, environment_, http_, heartbeat).instanceRegion();
    if (!region || !isRegionName(*region)) {
        fail(ErrorCode::kInvalidInput, "S3's region is unknown: set AWS_REGION or druid.s3.endpoint.signingRegion.");
    }
    return region_.emplace(*region);
}

}  // namespace henge
