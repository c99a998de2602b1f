#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/Json.h"
#include "core/base/ValueWriter.h"
#include "core/segment/SegmentReader.h"

namespace henge {

/// What a segmentMetadata query asks for, besides the columns' types and the number of rows.
struct AnalysisTypes {
    /// A list of names. Null gives Druid's defaults. Throws kInvalidInput.
    static AnalysisTypes parse(const Json& json);

    bool cardinality = false;
    bool size = false;
    bool interval = false;
    bool aggregators = false;
    bool minMax = false;
    bool timestampSpec = false;
    bool queryGranularity = false;
    bool rollup = false;
};

struct ColumnAnalysis {
    static ColumnAnalysis failed(std::string name, std::string_view reason);

    /// "ARRAY" for an array, and "json" for COMPLEX<json>.
    std::string_view shortType() const;

    std::string name;
    std::string typeSignature;
    bool hasMultipleValues = false;
    bool hasNulls = false;
    int64_t size = 0;
    std::optional<uint32_t> cardinality;
    std::optional<std::string> minValue;
    std::optional<std::string> maxValue;
    std::optional<std::string> errorMessage;
};

/// One element of a segmentMetadata answer. What was not asked for is empty or null.
struct SegmentAnalysis {
    /// A column that cannot be read gets an error of its own, since a Broker's SQL schema waits for the whole answer.
    static SegmentAnalysis of(const SegmentReader& segment, std::string id, const AnalysisTypes& types);

    void write(ValueWriter& writer) const;

    std::string id;
    std::vector<Interval> intervals;
    std::vector<ColumnAnalysis> columns;
    int64_t size = 0;
    int64_t numRows = 0;
    /// By name.
    Json aggregators;
    Json timestampSpec;
    Json queryGranularity;
    Json rollup;
};

}  // namespace henge
