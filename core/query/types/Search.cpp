#include "core/query/TypeNames.h"
#include "core/query/filter/FilterParsers.h"
#include "core/query/search/SegmentSearch.h"
#include "core/query/types/BySegment.h"
#include "core/query/types/QueryParsers.h"

namespace henge {

namespace {

constexpr int64_t kDefaultLimit = 1000;
/// Bounds the hits that wait to be merged.
constexpr size_t kSlicesPerWave = 64;

class Search final : public Query {
public:
    explicit Search(const Json& json) : Query(json), granularity_(Granularity::parse(json["granularity"])) {
        if (json.has("filter")) spec_.filter = parseFilter(json["filter"]);
        for (const Json& each : json.list("searchDimensions")) spec_.dimensions.push_back(DimensionSpec::parse(each));
        if (json.has("query") && json["query"]["type"] != "all") spec_.predicate = parseSearchPredicate(json["query"]);
        spec_.order = {parseStringOrder(json["sort"]["type"])};
        const int64_t limit = json.integerOr("limit", 0);
        if (limit < 0) fail(ErrorCode::kInvalidInput, "\"limit\" must be positive.");
        spec_.limit = limit == 0 ? kDefaultLimit : limit;
        const std::string strategy = scope().context.text("searchStrategy");
        spec_.usesIndexes = strategy != "cursorOnly";
        if (spec_.usesIndexes && !strategy.empty() && strategy != "useIndexes" && strategy != "auto") {
            refuseType("searchStrategy", strategy, "");
        }
    }

private:
    struct Bucket {
        Millis firstSegmentStart;
        SearchCounts hits;
        bool isMerged = false;
    };

    /// All of a segment's hits go to the bucket in which the segment starts.
    void runMerged(std::span<const SegmentSlice> slices, const Execution& execution,
                   ValueWriter& writer) const override {
        const std::vector<StartedSlice> ordered = bySegmentStart(slices, execution);
        std::optional<Bucket> bucket;
        for (size_t begin = 0; begin < ordered.size(); begin += kSlicesPerWave) {
            std::vector<SearchCounts> wave(std::min(kSlicesPerWave, ordered.size() - begin));
            execution.pool.forEach(wave.size(), [&](size_t i) {
                const SliceWork work(execution, *ordered[begin + i].slice);
                wave[i] = searchSlice(spec_, *ordered[begin + i].slice, execution);
            });
            for (size_t i = 0; i < wave.size(); ++i) {
                const Millis start = ordered[begin + i].segmentStart;
                if (bucket && granularity_.bucketStart(start) == granularity_.bucketStart(bucket->firstSegmentStart)) {
                    mergeInto(*bucket, wave[i]);
                    continue;
                }
                if (bucket) write(writer, *bucket);
                bucket = Bucket{start, std::move(wave[i])};
            }
        }
        if (bucket) write(writer, *bucket);
    }

    void mergeInto(Bucket& bucket, const SearchCounts& hits) const {
        for (const auto& [hit, count] : hits) bucket.hits[hit] += count;
        bucket.isMerged = true;
        if (granularity_.isAll()) keepFirstHits(bucket.hits, spec_.limit);
    }

    void write(ValueWriter& writer, const Bucket& bucket) const {
        writer.beginObject();
        writer.key("timestamp");
        // Druid applies the granularity only when it merges segments.
        if (bucket.isMerged && !granularity_.isAll()) {
            scope().context.writeTime(writer, granularity_.bucketStart(bucket.firstSegmentStart), granularity_.zone());
        } else {
            scope().context.writeTime(writer, bucket.firstSegmentStart);
        }
        writer.key("result");
        writer.beginArray();
        for (const auto& [hit, count] : bucket.hits) {
            writer.beginObject();
            writer.key("dimension");
            writer.string(hit.dimension);
            writer.key("value");
            hit.value ? writer.string(*hit.value) : writer.null();
            writer.key("count");
            writer.integer(count);
            writer.endObject();
        }
        writer.endArray();
        writer.endObject();
    }

    Granularity granularity_;
    SearchSpec spec_;
};

}  // namespace

std::unique_ptr<Query> parseSearchQuery(const Json& json, QueryDialect) { return std::make_unique<Search>(json); }

}  // namespace henge
