#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "core/base/Time.h"

namespace henge {

/// Warns that records are being lost, at once and then at most once a minute. Any thread may call.
class LossWarning {
public:
    /// As in "The HTTP emitter" and "event".
    LossWarning(std::string subject, std::string noun) : subject_(std::move(subject)), noun_(std::move(noun)) {}
    /// Tells of the losses since the last warning.
    ~LossWarning();

    void note(int64_t numLost, std::string cause);

private:
    void warn();

    const std::string subject_;
    const std::string noun_;
    std::mutex mutex_;
    std::string cause_;
    int64_t numUntold_ = 0;
    std::optional<Stopwatch> sinceWarning_;
};

}  // namespace henge
