#include "core/query/metadata/SegmentAnalysis.h"

#include "core/base/Text.h"
#include "core/query/TypeNames.h"

namespace henge {

namespace {

ProfileDepth depthFor(const AnalysisTypes& types) {
    if (types.size) return ProfileDepth::kBitmaps;
    return types.cardinality || types.minMax ? ProfileDepth::kDictionary : ProfileDepth::kType;
}

/// Druid's estimate of a value's size as text.
int64_t bytesPerRow(std::string_view name, std::string_view type) {
    if (name == kTimeColumn) return 10;
    return type == "LONG" || type == "FLOAT" || type == "DOUBLE" ? 8 : 0;
}

ColumnAnalysis analyzeColumn(const SegmentReader& segment, const std::string& name, int64_t numRows,
                             const AnalysisTypes& types) {
    auto profile = attempt([&] { return segment.profile(name, depthFor(types)); });
    if (!profile) return ColumnAnalysis::failed(name, profile.error().message);
    ColumnAnalysis column{name, std::move(profile->type), profile->isMultiValue, profile->hasNulls};
    if (types.size) column.size = profile->numTextBytes + numRows * bytesPerRow(name, column.typeSignature);
    if (column.typeSignature == "STRING") column.cardinality = types.cardinality ? profile->cardinality : 0;
    if (types.minMax) {
        column.minValue = std::move(profile->minValue);
        column.maxValue = std::move(profile->maxValue);
    }
    return column;
}

void addMetadata(const Json& metadata, const AnalysisTypes& types, SegmentAnalysis& analysis) {
    if (types.aggregators && metadata.has("aggregators")) {
        Json::Object byName;
        for (const Json& each : metadata.list("aggregators")) byName.emplace_back(each.text("name"), each);
        analysis.aggregators = std::move(byName);
    }
    if (types.timestampSpec) analysis.timestampSpec = metadata["timestampSpec"];
    if (types.queryGranularity) analysis.queryGranularity = metadata["queryGranularity"];
    // Segments that do not say are from when all were rolled up.
    if (types.rollup) analysis.rollup = metadata.flagOr("rollup", true);
}

void writeColumn(ValueWriter& writer, const ColumnAnalysis& column) {
    const auto writeText = [&](std::string_view key, const std::optional<std::string>& text) {
        writer.key(key);
        text ? writer.string(*text) : writer.null();
    };
    writer.beginObject();
    writer.key("typeSignature");
    writer.string(column.typeSignature);
    writer.key("type");
    writer.string(column.shortType());
    writer.key("hasMultipleValues");
    writer.boolean(column.hasMultipleValues);
    writer.key("hasNulls");
    writer.boolean(column.hasNulls);
    writer.key("size");
    writer.integer(column.size);
    writer.key("cardinality");
    column.cardinality ? writer.integer(*column.cardinality) : writer.null();
    writeText("minValue", column.minValue);
    writeText("maxValue", column.maxValue);
    writeText("errorMessage", column.errorMessage);
    writer.endObject();
}

}  // namespace

AnalysisTypes AnalysisTypes::parse(const Json& json) {
    static constexpr NamedParser<bool AnalysisTypes::*> kFlags[] = {
        {"aggregators", &AnalysisTypes::aggregators},
        {"cardinality", &AnalysisTypes::cardinality},
        {"interval", &AnalysisTypes::interval},
        {"minmax", &AnalysisTypes::minMax},
        {"querygranularity", &AnalysisTypes::queryGranularity},
        {"rollup", &AnalysisTypes::rollup},
        {"size", &AnalysisTypes::size},
        {"timestampspec", &AnalysisTypes::timestampSpec},
    };
    if (json.isNull()) return {.cardinality = true, .interval = true, .minMax = true};
    AnalysisTypes types;
    for (const Json& name : json.asArray()) {
        types.*parserNamed(kFlags, "analysis type", asciiLower(name.asString()), "projections") = true;
    }
    return types;
}

ColumnAnalysis ColumnAnalysis::failed(std::string name, std::string_view reason) {
    return {.name = std::move(name),
            .typeSignature = "STRING",
            .size = -1,
            .errorMessage = fmt::format("error:{}", reason)};
}

std::string_view ColumnAnalysis::shortType() const {
    const std::string_view type = typeSignature;
    const size_t bracket = type.find('<');
    return type.starts_with("COMPLEX<") ? type.substr(bracket + 1, type.size() - bracket - 2) : type.substr(0, bracket);
}

SegmentAnalysis SegmentAnalysis::of(const SegmentReader& segment, std::string id, const AnalysisTypes& types) {
    return segment.guarded([&] {
        SegmentAnalysis analysis{.id = std::move(id), .numRows = segment.numRows()};
        if (types.interval) analysis.intervals = {segment.interval()};
        for (const std::string& name : segment.columnNames()) {
            const ColumnAnalysis& column =
                analysis.columns.emplace_back(analyzeColumn(segment, name, analysis.numRows, types));
            // Each value has a separator.
            if (types.size) analysis.size += analysis.numRows + std::max<int64_t>(column.size, 0);
        }
        if (types.aggregators || types.timestampSpec || types.queryGranularity || types.rollup) {
            addMetadata(segment.metadata(), types, analysis);
        }
        return analysis;
    });
}

void SegmentAnalysis::write(ValueWriter& writer) const {
    writer.beginObject();
    writer.key("id");
    writer.string(id);
    writer.key("intervals");
    if (intervals.empty()) {
        writer.null();
    } else {
        writer.beginArray();
        for (const Interval& interval : condensed(intervals)) writer.string(formatInterval(interval));
        writer.endArray();
    }
    writer.key("columns");
    writer.beginObject();
    for (const ColumnAnalysis& column : columns) {
        writer.key(column.name);
        writeColumn(writer, column);
    }
    writer.endObject();
    writer.key("size");
    writer.integer(size);
    writer.key("numRows");
    writer.integer(numRows);
    writer.key("aggregators");
    writer.json(aggregators);
    writer.key("timestampSpec");
    writer.json(timestampSpec);
    writer.key("queryGranularity");
    writer.json(queryGranularity);
    writer.key("rollup");
    writer.json(rollup);
    writer.endObject();
}

}  // namespace henge
