#pragma once

#include "core/node/storage/AwsCredentials.h"
#include "core/node/storage/S3Settings.h"
#include "core/node/storage/WatchedHttp.h"

namespace henge {

/// Asks the services that hand out AWS credentials, for the length of one search. Methods throw kUnavailable or
/// kTimeout if asking again may help, and otherwise another code.
class AwsServices {
public:
    AwsServices(const S3Settings& settings, const Environment& environment, WatchedHttp& http,
                const Heartbeat& heartbeat)
        : settings_(settings), environment_(environment), http_(http), heartbeat_(heartbeat) {}

    /// Trades the token in a file for a role's credentials, at STS.
    AwsCredentials assumeRole(const std::string& role, const std::string& tokenFile,
                              const std::optional<std::string>& sessionName, const std::optional<std::string>& region);

    /// Nothing, unless the environment names a container's endpoint.
    std::optional<AwsCredentials> containerCredentials();

    /// Nothing if EC2's instance metadata is switched off or cannot be reached, or the instance has no role.
    std::optional<AwsCredentials> instanceCredentials();
    std::optional<std::string> instanceRegion();

private:
    std::optional<HttpRequest> openInstanceSession();
    /// The body of a 200, and nothing for a 404.
    std::optional<std::string> ask(HttpRequest request);
    bool isSet(const std::string& flag) const;

    const S3Settings& settings_;
    const Environment& environment_;
    WatchedHttp& http_;
    const Heartbeat& heartbeat_;
};

/// As AWS's SDKs have it: https, or plain http to this machine or to the agent of ECS or EKS.
bool mayServeContainerCredentials(std::string_view url);

}  // namespace henge
