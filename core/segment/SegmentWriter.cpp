#include "core/segment/SegmentWriter.h"

#include <numeric>

#include "core/base/Json.h"
#include "core/base/Text.h"
#include "core/segment/Roaring.h"
#include "core/segment/SegmentReader.h"

namespace henge {

namespace {

const Json& roaringFactory() {
    static const Json kFactory = Json::Object{{"type", "roaring"}};
    return kFactory;
}

std::string columnHeader(ValueType type, std::string_view partType, bool isMultiValue) {
    const Json part =
        Json::Object{{"type", partType}, {"byteOrder", "LITTLE_ENDIAN"}, {"bitmapSerdeFactory", roaringFactory()}};
    const Json descriptor =
        Json::Object{{"valueType", typeName(type)}, {"hasMultipleValues", isMultiValue}, {"parts", Json::Array{part}}};
    std::string out;
    appendSized(out, descriptor.dump());
    return out;
}

template <class T>
std::string encode(const NumberValues<T>& values) {
    constexpr ValueType kType = std::is_integral_v<T> ? ValueType::kLong
                                : sizeof(T) == 4      ? ValueType::kFloat
                                                      : ValueType::kDouble;
    std::string plain;
    std::vector<uint32_t> nullRows;
    for (uint32_t row = 0; row < values.size(); ++row) {
        appendLittle(plain, values[row].value_or(0));
        if (!values[row]) nullRows.push_back(row);
    }
    std::string stored;
    StoredValues::write(stored, plain, sizeof(T), false);
    std::string out = columnHeader(kType, asciiLower(typeName(kType)) + "V2", false);
    appendSized(out, stored);
    if (!nullRows.empty()) appendSized(out, writeRoaring(nullRows));
    return out;
}

/// The rows of each dictionary entry. An empty multi-value row counts as null, so `dictionary` may gain that entry.
std::vector<std::vector<uint32_t>> rowsByEntry(const StringValues& values,
                                               std::vector<std::optional<std::string>>& dictionary) {
    const size_t nullEntry = std::ranges::find(dictionary, std::optional<std::string>()) - dictionary.begin();
    if (nullEntry == dictionary.size()) dictionary.emplace_back();
    std::vector<std::vector<uint32_t>> rows(dictionary.size());
    const bool isMultiValue = !values.rowEnds.empty();
    for (uint32_t row = 0, next = 0; row < (isMultiValue ? values.rowEnds : values.ids).size(); ++row) {
        const uint32_t end = isMultiValue ? values.rowEnds[row] : row + 1;
        if (next == end) rows[nullEntry].push_back(row);
        for (; next < end; ++next) {
            std::vector<uint32_t>& entryRows = rows.at(values.ids.at(next));
            if (entryRows.empty() || entryRows.back() != row) entryRows.push_back(row);
        }
    }
    return rows;
}

std::string encode(const StringValues& values) {
    std::vector<std::optional<std::string>> entries = values.dictionary;
    const auto rows = rowsByEntry(values, entries);
    std::vector<uint32_t> order(entries.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](uint32_t entry) { return rows[entry].empty(); });
    std::ranges::sort(order, [&](uint32_t left, uint32_t right) {
        return entries[right] && (!entries[left] || compareAsJava(*entries[left], *entries[right]) < 0);
    });

    std::vector<std::optional<std::string>> dictionary;
    std::vector<std::optional<std::string>> bitmaps;
    std::vector<uint32_t> idOfEntry(entries.size());
    for (const uint32_t entry : order) {
        idOfEntry[entry] = dictionary.size();
        dictionary.push_back(std::move(entries[entry]));
        bitmaps.emplace_back(writeRoaring(rows[entry]));
    }

    const bool isMultiValue = !values.rowEnds.empty();
    std::string out = columnHeader(ValueType::kString, "stringDictionary", isMultiValue);
    out += '\2';
    appendBig<uint32_t>(out, isMultiValue ? 2 : 0);
    Indexed::write(out, dictionary, true);
    if (isMultiValue) {
        std::string starts(4, '\0');
        for (const uint32_t end : values.rowEnds) appendLittle(starts, end);
        out += '\3';
        StoredValues::write(out, starts, 4, false);
    }
    const auto width = static_cast<uint8_t>((std::bit_width(dictionary.size()) + 7) / 8);
    std::string ids;
    for (const uint32_t entry : values.ids) ids.append(reinterpret_cast<const char*>(&idOfEntry[entry]), width);
    StoredValues::write(out, ids, width, true);
    Indexed::write(out, bitmaps, false);
    return out;
}

size_t numRowsOf(const StringValues& values) { return (values.rowEnds.empty() ? values.ids : values.rowEnds).size(); }

template <class T>
size_t numRowsOf(const NumberValues<T>& values) {
    return values.size();
}

std::string indexFile(const SegmentContents& contents) {
    std::vector<std::optional<std::string>> names;
    names.reserve(contents.columns.size());
    for (const ColumnValues& column : contents.columns) names.emplace_back(column.name);
    std::string out;
    Indexed::write(out, names, false);
    Indexed::write(out, names, false);
    appendBig(out, contents.interval.start);
    appendBig(out, contents.interval.end);
    appendSized(out, roaringFactory().dump());
    return out;
}

}  // namespace

void writeSegment(const SegmentContents& contents, const Path& folder) {
    const std::vector<Millis>& times = contents.times;
    if (times.empty() || !std::ranges::is_sorted(times) || !contents.interval.contains({times[0], times.back() + 1})) {
        fail(ErrorCode::kInvalidInput, "A segment's times must ascend, and lie within its interval.");
    }
    std::map<std::string, std::string> files{
        {"index.drd", indexFile(contents)},
        {"metadata.drd", R"({"container":{},"aggregators":[],"queryGranularity":{"type":"none"},"rollup":false})"},
        {std::string(kTimeColumn), encode(NumberValues<int64_t>(times.begin(), times.end()))}};
    for (const ColumnValues& column : contents.columns) {
        if (std::visit([](const auto& values) { return numRowsOf(values); }, column.values) != times.size()) {
            fail(ErrorCode::kInvalidInput, "The column \"{}\" does not have a row for each time.", column.name);
        }
        if (files.contains(column.name) || column.name.find_first_of(",\r\n") != std::string::npos) {
            fail(ErrorCode::kInvalidInput, "\"{}\" cannot be the name of a column.", column.name);
        }
        files[column.name] = std::visit([](const auto& values) { return encode(values); }, column.values);
    }
    Smoosh::write(folder, files);
    writeFile(folder / "factory.json", R"({"type":"mMapSegmentFactory"})");
    writeFile(folder / "version.bin", Bytes("\0\0\0\x09", 4));
}

}  // namespace henge
