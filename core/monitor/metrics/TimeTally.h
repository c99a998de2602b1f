#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace henge {

/// How many queries took more than `floor` and at most `millis`, or exactly that where the two are equal.
struct TimeBin {
    uint32_t millis = 0;
    uint32_t floor = 0;
    int64_t count = 0;
};

/// Keeps seven binary digits and takes the middle of the rest: exact below 128, and otherwise within 1/128.
uint32_t roundedMillis(uint32_t millis);

/// Query times, with equal ones counted together.
class TimeTally {
public:
    void add(const TimeBin& bin);

    /// Quick, and leaves the tally out of order until `settle`.
    void append(const TimeTally& other) { bins_.insert(bins_.end(), other.bins_.begin(), other.bins_.end()); }
    void settle();
    /// Applies `roundedMillis` to the exact times, and settles.
    void round();

    int64_t count() const;
    /// By nearest rank. Within a bin that is a range, it interpolates as Prometheus does.
    double percentile(int percent) const;
    size_t numBytes() const { return bins_.capacity() * sizeof(TimeBin); }

private:
    std::vector<TimeBin> bins_;
};

}  // namespace henge
