#pragma once

#include <mutex>

#include "core/node/storage/AwsCredentials.h"
#include "core/node/storage/S3Settings.h"
#include "core/node/storage/WatchedHttp.h"

namespace henge {

/// Finds the credentials and the region that Druid would use, and keeps them fresh. Any thread may call.
/// Methods throw kUnavailable or kTimeout if asking again may help.
class AwsIdentity {
public:
    /// `settings` and `http` must outlive this.
    AwsIdentity(const S3Settings& settings, Environment environment, WatchedHttp& http)
        : settings_(settings), environment_(std::move(environment)), http_(http) {}

    /// Throws kNotAllowed if there are none.
    AwsCredentials credentials(const Heartbeat& heartbeat);

    /// Makes the next call search again.
    void forgetCredentials();

    /// Throws kInvalidInput if there is none.
    std::string region(const Heartbeat& heartbeat);

private:
    std::optional<std::string> statedRegion() const;
    Result<AwsCredentials> search(const Heartbeat& heartbeat);

    const S3Settings& settings_;
    const Environment environment_;
    WatchedHttp& http_;

    /// Held during a search, so that loads share one.
    std::mutex mutex_;
    Result<AwsCredentials> found_ = tl::make_unexpected(Error{});
    Millis searchAgainAt_ = 0;
    std::optional<std::string> region_;
};

}  // namespace henge
