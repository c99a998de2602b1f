#pragma once

#include <map>

#include "core/node/storage/AwsIdentity.h"
#include "core/node/storage/ResumableDownload.h"

namespace henge {

/// Reads from S3, and tries again after what may pass. Any thread may call. Methods throw, with no secret in a message.
class S3Client {
public:
    struct Listed {
        std::string key;
        int64_t numBytes = 0;
    };

    S3Client(S3Settings settings, Environment environment);

    void download(const S3Location& object, ResumableDownload& download, const Heartbeat& heartbeat);

    /// The objects directly in a folder.
    std::vector<Listed> list(const S3Location& folder, const Heartbeat& heartbeat);

private:
    struct Call {
        const S3Location& subject;
        /// A listing's query, in the form that is signed; otherwise there is a download.
        std::string query;
        ResumableDownload* download = nullptr;
        const Heartbeat& heartbeat;
    };

    std::string callPatiently(const Call& call);
    std::string callOnce(const Call& call, bool mayAdapt);
    HttpRequest requestFor(const Call& call, const std::string& region, const AwsCredentials& credentials) const;
    std::string regionOf(const Call& call);

    const S3Settings settings_;
    WatchedHttp http_;
    AwsIdentity identity_;
    std::mutex mutex_;
    std::map<std::string, std::string> regionsByBucket_;
};

}  // namespace henge
