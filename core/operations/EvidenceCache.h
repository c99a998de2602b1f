#pragma once

#include <mutex>
#include "core/model/Evidence.h"

namespace henge {

/// The latest answer to each question. Any thread may call.
class EvidenceCache {
public:
    /// Older answers are let go.
    static constexpr Millis kLongestAge = 2 * kMinute;

    /// Null unless it came after `since`.
    std::shared_ptr<const Answer> find(const Question& question, Millis since) const;
    void keep(const Evidence& evidence);
    Evidence all() const;
    /// For a source whose answers never change.
    void keepForever();

    /// For after a change to the cluster.
    void clear();
    /// Rises with each `clear`, so that a view knows to look again.
    uint64_t numClears() const;

private:
    mutable std::mutex mutex_;
    Evidence answers_;
    Millis clearedAt_ = 0;
    bool keepsForever_ = false;
    uint64_t numClears_ = 0;
};

}  // namespace henge
