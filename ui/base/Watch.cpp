#include "ui/base/Watch.h"

#include "core/operations/Investigation.h"

namespace henge {

bool Pace::begin(Connection& connection, bool isLooking) {
    const auto snapshot = connection.snapshot();
    const uint64_t numClears = connection.evidence().numClears();
    const bool isUrgent = isHurried_ || numClears != numClears_;
    const bool hasSettled = snapshot->isSettled() && !wasSettled_;
    const double wait = snapshot->revision == revision_ ? kBackgroundEvidenceAge : restMillis_;
    if (!isUrgent && (isLooking || (!hasSettled && clock_.elapsedMillis() < wait))) return false;
    isHurried_ = false;
    wasSettled_ = snapshot->isSettled();
    revision_ = snapshot->revision;
    numClears_ = numClears;
    clock_ = {};
    return true;
}

void Pace::end() {
    // On a huge cluster, this leaves most of a core to other work.
    restMillis_ = std::clamp<double>(4 * clock_.elapsedMillis(), kSecond, 10 * kSecond);
    clock_ = {};
}

}  // namespace henge
