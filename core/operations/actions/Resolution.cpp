#include <algorithm>
#include "core/base/Text.h"
#include "core/base/TypedTime.h"
#include "core/base/Units.h"
#include "core/operations/EmbeddedConnection.h"
#include "core/operations/Investigation.h"
#include "core/operations/actions/Planning.h"

namespace henge {

namespace {

using enum Question::Topic;

/// How far beyond an interval to look for unused segments that straddle its ends.
constexpr Millis kWidestSegment = 366 * kDay;

template <class Item>
std::vector<Item> distinct(std::vector<Item> items, std::string_view noun) {
    if (items.empty()) fail(ErrorCode::kInvalidInput, "Name at least one {}.", noun);
    std::ranges::sort(items);
    items.erase(std::ranges::unique(items).begin(), items.end());
    return items;
}

/// Druid's own rule, which also keeps the name from changing the path of a request.
void checkDataSource(Name name) {
    if (name.isEmpty()) fail(ErrorCode::kInvalidInput, "Name a datasource.");
    if (name.str().starts_with('.') || name.str().find('/') != std::string::npos)
        fail(ErrorCode::kInvalidInput, "\"{}\" cannot be the name of a datasource.", name.str());
}

/// Nothing if they cannot be read.
std::optional<std::set<Name>> dataSourceNames(Planner& planner) {
    std::optional<std::set<Name>> names;
    orThrow(investigate(planner.connection, 0, planner.stop, [&](Inquiry& inquiry) {
        names = inquiry.read({kAllDataSourceNames, inquiry.coordinator()}, "the datasources", [](const Json& list) {
            std::set<Name> read;
            for (const Json& name : list.asArray()) read.emplace(name.asString());
            return read;
        });
    }));
    return names;
}

/// Druid 28 gives unused records only one by one.
std::vector<SegmentDescriptor> lookUpEach(Planner& planner, const std::vector<SegmentId>& ids) {
    std::vector<SegmentDescriptor> found;
    orThrow(investigate(planner.connection, 0, planner.stop, [&](Inquiry& inquiry) {
        found.clear();
        for (const SegmentId& id : ids) {
            const Question question{
                .topic = kAnyRecord, .server = inquiry.coordinator(), .dataSource = id.dataSource, .segment = id.str()};
            if (auto record = inquiry.read(question, "a segment's record", SegmentDescriptor::fromJson))
                found.push_back(*record);
        }
    }));
    return found;
}

Change resolveOne(Planner& planner, const LoadSegments& load, Plan&) {
    CopyChange change{SegmentAction::kLoad};
    if (planner.embedded()) {
        if (load.files.empty()) fail(ErrorCode::kInvalidInput, "The embedded node loads files; name at least one.");
        change.byServer[Name("embedded")] = orThrow(describeFiles({load.files.begin(), load.files.end()}));
        return change;
    }
    if (!load.files.empty()) fail(ErrorCode::kInvalidInput, "Only the embedded node loads files.");
    planner.requireCluster("Loading");
    if (load.server.isEmpty()) fail(ErrorCode::kInvalidInput, "Name the Historical that is to load them.");
    planner.historicalUrl(load.server);

    const std::vector<SegmentId> ids = distinct(load.segments, "segment");
    std::vector<SegmentDescriptor> records = planner.usedAround<SegmentDescriptor>(ids);
    std::map<Name, std::vector<SegmentId>> others;
    for (const SegmentId& id : ids) {
        if (!findRecord(records, id)) others[id.dataSource].push_back(id);
    }
    for (const auto& [dataSource, missing] : others) {
        auto unused = planner.unusedAmong<SegmentDescriptor>(missing);
        std::ranges::move(unused ? std::move(*unused) : lookUpEach(planner, missing), std::back_inserter(records));
    }
    std::ranges::sort(records, {}, &SegmentDescriptor::id);
    for (const SegmentId& id : ids) {
        const SegmentDescriptor* record = findRecord(records, id);
        if (!record) fail(ErrorCode::kInvalidInput, "The metadata store has no segment {}.", id.str());
        change.byServer[load.server].push_back(*record);
    }
    return change;
}

Change resolveOne(Planner& planner, const DropSegments& drop, Plan& remarks) {
    const EmbeddedConnection* node = planner.embedded();
    if (!node) planner.requireCluster("Dropping");
    if (!drop.server.isEmpty()) planner.historicalUrl(drop.server);
    const auto snapshot = planner.connection.snapshot();
    const std::vector<SegmentId> ids = distinct(drop.segments, "segment");
    std::map<Name, std::set<SegmentId>> held;
    for (const SegmentId& id : ids) {
        const SegmentRow* row = snapshot->segments.find(id);
        if (!drop.server.isEmpty()) {
            held[drop.server].insert(id);
        } else if (row) {
            for (const Name server : row->servers) held[server].insert(id);
        }
    }
    CopyChange change{SegmentAction::kDrop};
    for (const auto& [server, wanted] : held) {
        auto records = node ? node->recordsOf(wanted) : planner.records.served(planner.historicalUrl(server), wanted);
        if (!records.empty()) change.byServer[server] = std::move(records);
    }

    std::vector<SegmentId> absent;
    std::ranges::set_difference(ids, segmentsOf(change), std::back_inserter(absent));
    const std::string where = drop.server.isEmpty() ? "" : " by " + drop.server.str();
    const bool isSure = !drop.server.isEmpty() || snapshot->knowsAllCopies();
    if (!isSure) remarks.warn("Some Historicals cannot be read, and keep any copies that they have.");
    if (absent.size() == ids.size())
        fail(ErrorCode::kInvalidInput, "{} is not {}served{}.", absent.front().str(), isSure ? "" : "known to be ",
             where);
    if (!absent.empty()) remarks.note(fmt::format("Left out, as not served{}: {}.", where, describeSegments(absent)));
    return change;
}

void noteStraddlers(const std::vector<SegmentId>& straddlers, Plan& remarks) {
    if (straddlers.empty()) return;
    std::vector<std::string> ids;
    ids.reserve(straddlers.size());
    for (const SegmentId& id : straddlers) ids.push_back(id.str());
    remarks.warn(fmt::format(
        "Only segments wholly inside the interval count. Left as they are, since they straddle it: {}.", listed(ids)));
}

Change resolveInterval(Planner& planner, const MarkSegments& mark, Plan& remarks) {
    const Interval interval = *mark.interval;
    if (interval.isEmpty()) fail(ErrorCode::kInvalidInput, "The interval is empty.");
    const std::string url = planner.coordinatorUrl();
    const Interval widened = Interval{interval.start - kWidestSegment, interval.end + kWidestSegment};
    // Druid compares times as text, which works only for years of four digits.
    const bool canWiden = Interval{parseTime("1000"), parseTime("9999")}.contains(widened);
    const auto listed = mark.isUsed ? planner.records.unused(url, mark.dataSource, canWiden ? widened : interval)
                                    : planner.records.used(url, mark.dataSource, {interval});
    MarkSegments change{mark.dataSource, mark.isUsed};
    std::vector<SegmentId> straddlers;
    if (listed) {
        for (const SegmentSummary& segment : *listed) {
            if (!interval.overlaps(segment.id.interval)) continue;
            (interval.contains(segment.id.interval) ? change.segments : straddlers).push_back(segment.id);
        }
    }
    if (change.segments.empty() && straddlers.empty()) {
        if (const auto names = dataSourceNames(planner); names && !names->contains(mark.dataSource))
            fail(ErrorCode::kInvalidInput, "The cluster has no datasource \"{}\".", mark.dataSource.str());
    }
    if (!listed) return mark;
    const std::string range = formatRange(interval) + " UTC";
    remarks.note(change.segments.empty()
                     ? fmt::format("No {} segment lies wholly inside {}.", mark.isUsed ? "unused" : "used", range)
                     : fmt::format("The interval is {}, without its end.", range));
    noteStraddlers(straddlers, remarks);
    return change;
}

Change resolveOne(Planner& planner, MarkSegments mark, Plan& remarks) {
    planner.requireCluster("Marking segments");
    if (mark.interval && !mark.segments.empty())
        fail(ErrorCode::kInvalidInput, "Name either segments or an interval, not both.");
    if (mark.dataSource.isEmpty() && !mark.segments.empty()) mark.dataSource = mark.segments.front().dataSource;
    checkDataSource(mark.dataSource);
    if (mark.interval) return resolveInterval(planner, mark, remarks);
    mark.segments = distinct(std::move(mark.segments), "segment, or an interval");
    for (const SegmentId& id : mark.segments) {
        if (id.dataSource != mark.dataSource)
            fail(ErrorCode::kInvalidInput, "{} is not of \"{}\"; mark one datasource at a time.", id.str(),
                 mark.dataSource.str());
    }
    return mark;
}

Change resolveOne(Planner& planner, const SaveRules& save, Plan&) {
    planner.requireCluster("Saving rules");
    checkDataSource(save.dataSource);
    return RuleChange{save};
}

Change resolveOne(Planner&, const DrainServers& drain, Plan&) {
    return DrainServers{distinct(drain.servers, "server"), drain.isCancel};
}

Change resolveOne(Planner&, const PauseCoordination& pause, Plan&) { return pause; }

}  // namespace

std::vector<SegmentId> identifySegments(Planner& planner, const std::vector<std::string>& texts) {
    const auto snapshot = planner.connection.snapshot();
    std::optional<std::set<Name>> names;
    std::vector<SegmentId> ids;
    for (const std::string& text : texts) {
        const std::vector<SegmentId> readings = readingsOfSegmentId(trimmed(text));
        if (readings.empty())
            fail(ErrorCode::kInvalidInput, "\"{}\" is not a segment's id, which is DATASOURCE_START_END_VERSION.",
                 text);
        auto known =
            std::ranges::find_if(readings, [&](const SegmentId& id) { return snapshot->segments.find(id) != nullptr; });
        if (known == readings.end() && readings.front().dataSource != readings.back().dataSource) {
            if (!names) names = dataSourceNames(planner).value_or(std::set<Name>());
            known = std::ranges::find_if(readings, [&](const SegmentId& id) { return names->contains(id.dataSource); });
        }
        ids.push_back(known == readings.end() ? readings.front() : *known);
        if (!planner.embedded()) checkDataSource(ids.back().dataSource);
    }
    return ids;
}

Change resolve(Planner& planner, const Action& action, Plan& remarks) {
    return std::visit([&](const auto& each) { return resolveOne(planner, each, remarks); }, action);
}

}  // namespace henge
