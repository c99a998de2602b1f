#pragma once

#include <atomic>
#include <optional>

#include "core/base/Files.h"
#include "core/net/HttpClient.h"

namespace henge {

/// Writes one object to a file, over as many requests as that takes. Only the counts may be read during a request.
class ResumableDownload {
public:
    /// An object of more than `maxBytes` fails with `whenTooLarge`, before the excess is written.
    ResumableDownload(Path file, int64_t maxBytes, Error whenTooLarge);

    /// Makes the request ask for what is still missing, and deliver it here.
    void attachTo(HttpRequest& request);

    /// For when the object has changed since the last request.
    void startOver();

    /// Call it after the request that succeeded.
    void flush();

    int64_t numDone() const { return numDone_; }
    /// 0 while it is unknown.
    int64_t numBytes() const { return numBytes_; }

private:
    void begin(const HttpResponse& head);
    void take(std::string_view piece);

    const Path path_;
    const int64_t maxBytes_;
    const Error whenTooLarge_;
    std::optional<File> file_;
    /// libcurl's pieces are too small to be worth a system call each.
    std::string unwritten_;
    std::string entityTag_;
    std::atomic<int64_t> numDone_ = 0;
    std::atomic<int64_t> numBytes_ = 0;
};

}  // namespace henge
