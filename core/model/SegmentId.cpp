#include "core/model/SegmentId.h"

#include "core/base/Numbers.h"
#include "core/base/Result.h"
#include "core/base/Text.h"

namespace henge {

namespace {

std::optional<Millis> printedTime(std::string_view text) {
    if (!text.ends_with('Z')) return std::nullopt;
    const auto time = attempt([&] { return parseTime(text); });
    return time && formatTime(*time) == text ? std::optional(*time) : std::nullopt;
}

}  // namespace

std::string SegmentId::str() const {
    std::string text = dataSource.str();
    text.append("_").append(formatTime(interval.start)).append("_").append(formatTime(interval.end));
    text.append("_").append(version.str());
    return partition == 0 ? text : text.append("_").append(std::to_string(partition));
}

std::vector<SegmentId> readingsOfSegmentId(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, '_');
    std::vector<SegmentId> readings;
    for (size_t i = 1; i + 2 < parts.size(); ++i) {
        const auto start = printedTime(parts[i]);
        const auto end = start ? printedTime(parts[i + 1]) : std::nullopt;
        if (!start || !end || *end < *start) continue;
        const Name dataSource(text.substr(0, parts[i].data() - text.data() - 1));
        const std::string_view tail = text.substr(parts[i + 2].data() - text.data());
        const int64_t partition = i + 3 < parts.size() ? parseLong(parts.back()).value_or(0) : 0;
        if (partition > 0 && partition <= INT32_MAX && std::to_string(partition) == parts.back()) {
            const Name version(tail.substr(0, tail.size() - parts.back().size() - 1));
            readings.push_back({dataSource, {*start, *end}, version, static_cast<int32_t>(partition)});
        }
        readings.push_back({dataSource, {*start, *end}, Name(tail), 0});
    }
    return readings;
}

}  // namespace henge
