#include "tests/support/Segments.h"

#include "core/base/JsonParser.h"

namespace henge {

SegmentContents citiesOn(std::string_view day, int numRows) {
    const Millis start = parseTime(day);
    SegmentContents contents{{start, start + kDay}};
    StringValues cities{{"Lima", "Oslo", "Pune"}};
    NumberValues<int64_t> numbers;
    for (int row = 0; row < numRows; ++row) {
        contents.times.push_back(start + std::min(row * kMinute, kDay - 1));
        cities.ids.push_back(row % 3);
        numbers.emplace_back(row + 1);
    }
    contents.columns = {{"city", cities}, {"n", numbers}};
    return contents;
}

SegmentDescriptor writeTestSegment(const SegmentContents& contents, const Path& folder, std::string_view table,
                                   std::string_view version) {
    std::filesystem::create_directories(folder);
    writeSegment(contents, folder);
    SegmentSummary summary{{Name(table), contents.interval, Name(version)}};
    for (const auto& file : std::filesystem::directory_iterator(folder))
        summary.numBytes += static_cast<int64_t>(file.file_size());
    return SegmentDescriptor::ofLocalFiles(summary, folder, {}, {});
}

Json totalsQuery(std::string_view table) {
    return parseJson(R"({"queryType": "timeseries", "intervals": "1900/2100", "aggregations": [
        {"type": "count", "name": "rows"}, {"type": "longSum", "name": "n", "fieldName": "n"}]})")
        .set("dataSource", table);
}

}  // namespace henge
