#pragma once

#include "core/diagnosis/Cause.h"
#include "core/diagnosis/Inquiry.h"

namespace henge {

/// One root cause, however many segments or servers it touches.
struct Finding {
    enum class Severity : uint8_t {
        /// Queries fail or miss data.
        kProblem,
        kWarning,
        /// Something could not be read, so all may or may not be well.
        kUnknown,
        /// Nothing is wrong, but it may puzzle.
        kNote,
    };

    static constexpr size_t kMaxExamples = 100;

    Severity severity = Severity::kWarning;
    /// Where segments differ, its evidence is that of the first example.
    Cause cause;
    /// The cause's title, with its tier or server.
    std::string title;
    /// "40,000 segments (1.2 TiB) of sales and 2 more are missing from queries." Empty if it touches no segment.
    std::string harm;
    Holding segments;
    /// Those of them that queries miss.
    Holding missing;
    /// Sorted.
    std::vector<Name> dataSources;
    /// Missing ones first.
    std::vector<SegmentId> examples;

    bool operator==(const Finding&) const = default;
};

/// All that is wrong, the most harmful first. A part of the snapshot that is still loading gives no finding.
std::vector<Finding> examine(Inquiry& inquiry, std::optional<Name> onlyDataSource = {});

/// "problem"
std::string_view severityName(Finding::Severity severity);

}  // namespace henge
