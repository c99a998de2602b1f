#include <CLI/CLI.hpp>
#include "app/hengectl/CommandLine.h"
#include "app/hengectl/Output.h"
#include "app/hengectl/TextTable.h"
#include "core/base/Platform.h"
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/operations/PageCacheUse.h"
#include "core/operations/membership/LocalMember.h"

namespace henge {

namespace {

using Align = TextTable::Align;

/// The user's own cache; or, with --zk, the one that this machine keeps for that cluster. It asks no server.
std::unique_ptr<EmbeddedConnection> openCache(const Options& options) {
    EmbeddedOptions where{.folder = userDataFolder(), .isReadOnly = true};
    if (options.cluster) {
        where.cacheFolder = memberCacheFolder(where.folder, orThrow(keyOf(*options.cluster)));
        if (!std::filesystem::exists(*where.cacheFolder))
            fail(ErrorCode::kInvalidInput,
                 "This machine keeps no cache for that cluster; a window that joins it makes one.");
    }
    return orThrow(EmbeddedConnection::open(where));
}

SegmentId identify(const ClusterSnapshot& cache, const Options& options, const std::string& text) {
    for (const SegmentId& id : readingsOfSegmentId(trimmed(text))) {
        if (cache.segments.find(id) && options.includes(id.dataSource)) return id;
    }
    fail(ErrorCode::kInvalidInput, "The cache holds no segment \"{}\"{}.", text,
         options.dataSource ? " of that datasource" : "");
}

/// All that the options allow, if none is named.
std::vector<SegmentId> chosenSegments(const ClusterSnapshot& cache, const Options& options,
                                      const std::vector<std::string>& texts) {
    options.requireKnownDataSource(cache);
    std::set<SegmentId> named;
    for (const std::string& text : texts) named.insert(identify(cache, options, text));
    std::vector<SegmentId> ids;
    for (const auto& chunk : cache.segments.chunks()) {
        for (const SegmentRow& row : *chunk) {
            if (texts.empty() ? options.includes(row.id.dataSource) : named.contains(row.id)) ids.push_back(row.id);
        }
    }
    return ids;
}

/// Rows of a name, a size and a share, as a table or as JSON.
class ResidencyList {
public:
    ResidencyList(const Options& options, const char* title, const char* member)
        : isJson_(options.isJson),
          member_(member),
          table_({{title}, {"SIZE", Align::kRight}, {"IN RAM", Align::kRight}, {"SHARE", Align::kRight}}) {}

    void add(const std::string& name, const Residency& residency) {
        const auto [numBytes, numResident] = residency;
        if (isJson_) return list_.add(Json::Object{{member_, name}, {"size", numBytes}, {"inRam", numResident}});
        table_.add({name, formatBytes(numBytes), formatBytes(numResident),
                    numBytes > 0 ? fmt::format("{}%", numResident * 100 / numBytes) : ""});
    }

    void addUnknown(const std::string& name) {
        isJson_ ? list_.add(Json::Object{{member_, name}, {"size", Json()}, {"inRam", Json()}})
                : table_.add({name, "?", "?", "?"});
    }

    void finish(std::string_view whenEmpty) const { isJson_ ? list_.finish() : table_.printOr(whenEmpty); }

private:
    bool isJson_;
    const char* member_;
    JsonListPrinter list_;
    TextTable table_;
};

ExitCode showColumns(const Options& options, const std::string& segment) {
    const auto node = openCache(options);
    ResidencyList list(options, "COLUMN", "name");
    for (const ColumnResidency& column : orThrow(measureColumns(*node, identify(*node->snapshot(), options, segment))))
        list.add(column.name, column.residency);
    list.finish("A tombstone has no columns.");
    return ExitCode::kAllWell;
}

ExitCode showResidency(const Options& options) {
    const auto node = openCache(options);
    ResidencyList list(options, "SEGMENT", "id");
    ExitCode code = ExitCode::kAllWell;
    for (const SegmentId& id : chosenSegments(*node->snapshot(), options, {})) {
        if (const Result<Residency> residency = measureSegment(*node, id)) {
            list.add(id.str(), *residency);
        } else {
            list.addUnknown(id.str());
            printNote(residency.error().message);
            code = ExitCode::kCouldNotWork;
        }
    }
    list.finish("The cache holds no segment.");
    return code;
}

ExitCode change(const Options& options, PageCacheChange change, const std::vector<std::string>& texts) {
    const auto node = openCache(options);
    const PageCacheOutcome outcome =
        orThrow(changePageCache(*node, change, chosenSegments(*node->snapshot(), options, texts), {}));
    const Json json = Json::Object{{"segments", outcome.numSegments},
                                   {"size", outcome.residency.numBytes},
                                   {"inRam", outcome.residency.numResidentBytes}};
    print((options.isJson ? json.dump() : outcome.text) + "\n");
    return ExitCode::kAllWell;
}

}  // namespace

void addCacheCommands(CommandLine& commandLine) {
    const auto segments = std::make_shared<std::vector<std::string>>();
    commandLine
        .add("cache", "Show how much of each segment on this machine is in RAM",
             [=](const Options& options) {
                 return segments->empty() ? showResidency(options) : showColumns(options, segments->front());
             })
        ->add_option("SEGMENT", *segments, "Show this one's columns")
        ->type_name("")
        ->expected(0, 1);
    const auto add = [&](const char* name, const char* description, PageCacheChange what) {
        commandLine.add(name, description, [=](const Options& options) { return change(options, what, *segments); })
            ->add_option("SEGMENT", *segments, "Segments' ids; without any, all of --datasource or of the cache")
            ->type_name("");
    };
    add("warm", "Read segments on this machine into RAM", PageCacheChange::kWarm);
    add("evict", "Take segments on this machine out of RAM; they stay on disk", PageCacheChange::kEvict);
}

}  // namespace henge
