#include "core/monitor/metrics/TimeTally.h"

#include <algorithm>
#include <bit>

namespace henge {

namespace {

constexpr int kKeptBits = 7;

constexpr auto kOrderOf = [](const TimeBin& bin) { return uint64_t{bin.millis} << 32 | bin.floor; };

}  // namespace

uint32_t roundedMillis(uint32_t millis) {
    const int numLost = static_cast<int>(std::bit_width(millis)) - kKeptBits;
    return numLost <= 0 ? millis : millis >> numLost << numLost | 1U << (numLost - 1);
}

void TimeTally::add(const TimeBin& bin) {
    const auto place = std::ranges::lower_bound(bins_, kOrderOf(bin), {}, kOrderOf);
    if (place != bins_.end() && kOrderOf(*place) == kOrderOf(bin)) {
        place->count += bin.count;
    } else {
        bins_.insert(place, bin);
    }
}

void TimeTally::settle() {
    std::ranges::sort(bins_, {}, kOrderOf);
    size_t size = 0;
    for (const TimeBin& bin : bins_) {
        if (size > 0 && kOrderOf(bins_[size - 1]) == kOrderOf(bin)) {
            bins_[size - 1].count += bin.count;
        } else {
            bins_[size++] = bin;
        }
    }
    bins_.resize(size);
    bins_.shrink_to_fit();
}

void TimeTally::round() {
    for (TimeBin& bin : bins_) {
        if (bin.floor == bin.millis) bin.floor = bin.millis = roundedMillis(bin.millis);
    }
    settle();
}

int64_t TimeTally::count() const {
    int64_t total = 0;
    for (const TimeBin& bin : bins_) total += bin.count;
    return total;
}

double TimeTally::percentile(int percent) const {
    double rank = static_cast<double>(count()) * percent / 100;
    for (const TimeBin& bin : bins_) {
        const auto size = static_cast<double>(bin.count);
        if (rank <= size) return bin.floor + (bin.millis - bin.floor) * rank / size;
        rank -= size;
    }
    return 0;
}

}  // namespace henge
