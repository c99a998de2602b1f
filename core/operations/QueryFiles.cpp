#include <set>

#include "core/base/Platform.h"
#include "core/node/SegmentFinder.h"
#include "core/node/ServedSegments.h"
#include "core/node/query/QueryRunner.h"
#include "core/node/storage/LocalStorage.h"
#include "core/operations/EmbeddedConnection.h"
#include "core/operations/workbench/TypedQuery.h"

namespace henge {

namespace {

/// Those that name the table, and those that name none. When all name one other table, they stand for this one.
std::vector<SegmentSource> sourcesOf(const std::vector<Path>& paths, const std::string& table) {
    std::vector<SegmentSource> sources;
    std::set<std::string> subjects;
    std::set<Name> tables;
    for (const Path& path : paths) {
        for (SegmentSource& source : findSegments(path)) {
            if (source.descriptor) tables.insert(source.descriptor->id().dataSource);
            if (subjects.insert(source.subject()).second) sources.push_back(std::move(source));
        }
    }
    if (tables.size() > 1) {
        std::erase_if(sources, [&](const auto& each) {
            return each.descriptor && each.descriptor->id().dataSource.str() != table;
        });
    }
    if (sources.empty()) fail(ErrorCode::kInvalidInput, "None of these segments is of the datasource \"{}\".", table);
    return sources;
}

/// Folders are read in place, and zips are unpacked for the time being.
class OpenFiles {
public:
    OpenFiles(const std::vector<SegmentSource>& sources, const std::string& table, ThreadPool& pool)
        : unzipped_(sources.size()), segments_(sources.size()) {
        pool.forEach(sources.size(), [&](size_t i) { segments_[i] = open(sources[i], table, unzipped_[i]); });
    }

    /// A bare file has no version to rank it by, so it neither hides another nor is hidden.
    std::vector<SegmentSlice> slicesFor(const QueryScope& scope, const std::vector<SegmentSource>& sources) const {
        std::vector<std::shared_ptr<CachedSegment>> ranked;
        std::vector<SegmentSlice> slices;
        for (size_t i = 0; i < sources.size(); ++i) {
            if (sources[i].descriptor || isInDruidLayout(sources[i].barePath)) {
                ranked.push_back(segments_[i]);
                continue;
            }
            const Interval& own = segments_[i]->descriptor().id().interval;
            for (const Interval& interval : scope.intervals) {
                if (interval.overlaps(own)) slices.push_back(sliceOf(segments_[i], interval.clippedTo(own)));
            }
        }
        std::ranges::stable_sort(slices, {}, &SegmentSlice::interval);
        std::ranges::move(ServedSegments(ranked).resolve(scope, IncompleteVersions::kShownInGaps).slices,
                          std::back_inserter(slices));
        return slices;
    }

private:
    std::shared_ptr<CachedSegment> open(const SegmentSource& source, const std::string& table,
                                        std::optional<TemporaryFolder>& unzipped) {
        std::optional<SegmentDescriptor> descriptor = source.descriptor;
        Path folder;
        if (!descriptor || !descriptor->summary().isTombstone) {
            const Path path = folder = source.localPath();
            const StoredSegment stored(path);
            if (!std::filesystem::is_directory(path)) stored.copyTo(folder = unzipped.emplace().path(), [](int64_t) {});
            const SegmentReader reader(folder, path.string(), readers_.budget());
            if (!descriptor) descriptor = describeBareSegment(path, reader, stored.numBytes());
        }
        return std::make_shared<CachedSegment>(SegmentDescriptor::fromJson(descriptor->json().set("dataSource", table)),
                                               folder, readers_);
    }

    /// Nothing is read twice, so nothing is worth keeping hot.
    ReaderPool readers_{0};
    std::vector<std::optional<TemporaryFolder>> unzipped_;
    std::vector<std::shared_ptr<CachedSegment>> segments_;
};

}  // namespace

Result<QueryAnswer> queryFiles(const std::vector<Path>& paths, const std::string& text) {
    return attempt([&] {
        const Json typed = parseTypedQuery(text);
        if (isSqlRequest(typed)) fail(ErrorCode::kUnsupported, "{}", kSqlNeedsABroker);
        const std::unique_ptr<Query> query = Query::parse(typed, QueryDialect::kConsole);
        const std::vector<SegmentSource> sources = sourcesOf(paths, query->scope().dataSource);
        ThreadPool pool(numUsableCores());
        const OpenFiles files(sources, query->scope().dataSource, pool);
        const Stopwatch stopwatch;
        std::string json = answerQuery(*query, files.slicesFor(query->scope(), sources), pool, [] { return false; });
        return QueryAnswer{std::move(json), stopwatch.elapsedMillis()};
    });
}

}  // namespace henge
