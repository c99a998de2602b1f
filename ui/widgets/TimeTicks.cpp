#include "ui/widgets/TimeTicks.h"

namespace henge {

std::vector<Millis> ticksIn(const Interval& range, int64_t limit) {
    std::vector<Millis> ticks;
    const Millis least = (range.end - range.start) / std::max<int64_t>(limit, 1);
    for (const Millis step : {kMinute, 10 * kMinute, kHour, 6 * kHour, kDay, 2 * kDay, 7 * kDay, 14 * kDay}) {
        if (step < least) continue;
        for (Millis time = (range.start / step + 1) * step; time < range.end; time += step) ticks.push_back(time);
        return ticks;
    }
    int64_t step = 1;
    while (step * 31 * kDay < least) step *= step == 1 ? 3 : 2;
    for (int64_t month = (monthIndex(range.start) / step + 1) * step; month <= monthIndex(range.end); month += step)
        ticks.push_back(addMonths(0, month));
    return ticks;
}

}  // namespace henge
