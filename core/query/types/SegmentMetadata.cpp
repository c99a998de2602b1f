#include <set>

#include "core/base/Text.h"
#include "core/query/TypeNames.h"
#include "core/query/metadata/AnalysisMerge.h"
#include "core/query/types/BySegment.h"
#include "core/query/types/QueryParsers.h"

namespace henge {

namespace {

/// Bounds the analyses that are held at once.
constexpr size_t kSlicesPerWave = 256;

class SegmentMetadata final : public Query {
public:
    explicit SegmentMetadata(const Json& json)
        : Query(json),
          types_(AnalysisTypes::parse(json["analysisTypes"])),
          mergesAll_(json.flagOr("merge", false)),
          aggregatorMerge_(parseAggregatorMerge(json)) {
        if (!json.has("toInclude")) return;
        const std::string type = json["toInclude"].text("type");
        if (type == "all") return;
        if (type != "none" && type != "list") refuseType("toInclude type", type, "");
        included_.emplace();
        if (type == "none") return;
        for (const Json& name : json["toInclude"].list("columns")) included_->insert(asciiLower(name.asString()));
    }

private:
    struct AnalyzedSlice {
        SegmentAnalysis analysis;
        Millis segmentStart = 0;
    };

    /// Without "merge", Druid still merges neighbouring slices of one segment.
    void runMerged(std::span<const SegmentSlice> slices, const Execution& execution,
                   ValueWriter& writer) const override {
        std::optional<SegmentAnalysis> held;
        analyzeEach(slices, execution, [&](const SegmentSlice&, AnalyzedSlice& next) {
            if (held && (mergesAll_ || held->id == next.analysis.id)) {
                held = mergeAnalyses(std::move(*held), std::move(next.analysis), scope().dataSource, aggregatorMerge_);
                return;
            }
            if (held) held->write(writer);
            held = std::move(next.analysis);
        });
        if (held) held->write(writer);
    }

    void runBySegment(std::span<const SegmentSlice> slices, const Execution& execution,
                      ValueWriter& writer) const override {
        analyzeEach(slices, execution, [&](const SegmentSlice& slice, AnalyzedSlice& next) {
            writeSegmentResults(writer, scope().context, slice, next.segmentStart,
                                [&] { next.analysis.write(writer); });
        });
    }

    /// Analyzes on every core, and calls `take` on this thread, in the order of the slices.
    void analyzeEach(std::span<const SegmentSlice> slices, const Execution& execution,
                     const std::function<void(const SegmentSlice&, AnalyzedSlice&)>& take) const {
        for (size_t begin = 0; begin < slices.size(); begin += kSlicesPerWave) {
            std::vector<AnalyzedSlice> wave(std::min(kSlicesPerWave, slices.size() - begin));
            execution.pool.forEach(wave.size(), [&](size_t i) {
                execution.check();
                const SliceWork work(execution, slices[begin + i]);
                wave[i] = analyze(slices[begin + i]);
            });
            for (size_t i = 0; i < wave.size(); ++i) take(slices[begin + i], wave[i]);
        }
    }

    AnalyzedSlice analyze(const SegmentSlice& slice) const {
        const auto segment = slice.open();
        SegmentAnalysis analysis = SegmentAnalysis::of(*segment, slice.segmentId, types_);
        if (included_) {
            std::erase_if(analysis.columns,
                          [&](const auto& each) { return !included_->contains(asciiLower(each.name)); });
        }
        return {std::move(analysis), segment->interval().start};
    }

    AnalysisTypes types_;
    bool mergesAll_;
    AggregatorMerge aggregatorMerge_;
    /// In lower case, as Druid ignores it here. Empty for all columns.
    std::optional<std::set<std::string>> included_;
};

}  // namespace

std::unique_ptr<Query> parseSegmentMetadata(const Json& json, QueryDialect) {
    return std::make_unique<SegmentMetadata>(json);
}

}  // namespace henge
