#include "core/operations/actions/Change.h"

#include <algorithm>
#include "core/base/Result.h"
#include "core/base/TypedTime.h"
#include "core/base/Units.h"
#include "core/diagnosis/Sentences.h"

namespace henge {

namespace {

template <class... Cases>
struct Visitor : Cases... {
    using Cases::operator()...;
};

/// Not as one text, which can be read in several ways.
Json jsonOf(const std::vector<SegmentId>& ids) {
    Json::Array list;
    for (const SegmentId& id : ids)
        list.emplace_back(
            Json::Array{id.dataSource.str(), formatInterval(id.interval), id.version.str(), id.partition});
    return list;
}

std::vector<SegmentId> idsFromJson(const Json& list) {
    std::vector<SegmentId> ids;
    for (const Json& id : list.asArray()) {
        const Json::Array& parts = id.asArray();
        if (parts.size() != 4) fail(ErrorCode::kInvalidInput, "{} is not a segment.", id.dump());
        ids.push_back({Name(parts[0].asString()), parseInterval(parts[1].asString()), Name(parts[2].asString()),
                       static_cast<int32_t>(parts[3].asInteger())});
    }
    return ids;
}

std::string titleOfCopies(const CopyChange& copies) {
    const bool isLoad = copies.action == SegmentAction::kLoad;
    std::string title = (isLoad ? "Load " : "Drop ") + countOf(std::ssize(segmentsOf(copies)), "segment");
    if (copies.byServer.empty()) return title;
    const std::string& first = copies.byServer.begin()->first.str();
    const std::string where = copies.byServer.size() > 1 ? countOf(std::ssize(copies.byServer), "server")
                              : first == "embedded"      ? "the embedded node"
                                                         : first;
    return title + (isLoad ? " on " : " from ") + where;
}

}  // namespace

bool isEmpty(const Change& change) {
    return std::visit(
        Visitor{[](const CopyChange& copies) { return copies.byServer.empty(); },
                [](const MarkSegments& mark) { return mark.segments.empty() && !mark.interval; },
                [](const DrainServers& drain) { return drain.servers.empty(); }, [](const auto&) { return false; }},
        change);
}

bool isLeaving(const Change& change) {
    const auto* membership = std::get_if<MembershipChange>(&change);
    return membership && !membership->isJoin;
}

std::optional<Change> inverseOf(const Change& change) {
    using Inverse = std::optional<Change>;
    return std::visit(
        Visitor{[](const CopyChange& copies) -> Inverse {
                    const bool isLoad = copies.action == SegmentAction::kLoad;
                    return CopyChange{isLoad ? SegmentAction::kDrop : SegmentAction::kLoad, copies.byServer};
                },
                [](const MarkSegments& mark) -> Inverse {
                    if (mark.interval) return std::nullopt;
                    return MarkSegments{mark.dataSource, !mark.isUsed, mark.segments};
                },
                [](const RuleChange& rules) -> Inverse {
                    if (!rules.save.basedOn) return std::nullopt;
                    return RuleChange{.save = {rules.save.dataSource, *rules.save.basedOn, rules.save.rules},
                                      .restored = rules.dropped};
                },
                [](const DrainServers& drain) -> Inverse { return DrainServers{drain.servers, !drain.isCancel}; },
                [](const PauseCoordination& pause) -> Inverse { return PauseCoordination{!pause.isPaused}; },
                [](const MembershipChange& each) -> Inverse { return MembershipChange{!each.isJoin, each.terms}; }},
        change);
}

std::string titleOf(const Change& change) {
    return std::visit(
        Visitor{[](const CopyChange& copies) { return titleOfCopies(copies); },
                [](const MarkSegments& mark) {
                    const std::string which =
                        mark.interval ? formatRange(*mark.interval) : countOf(std::ssize(mark.segments), "segment");
                    return fmt::format("Mark {} of {} {}", which, mark.dataSource.str(),
                                       mark.isUsed ? "used" : "unused");
                },
                [](const RuleChange& rules) { return "Save the rules of " + rules.save.dataSource.str(); },
                [](const DrainServers& drain) {
                    return (drain.isCancel ? "Cancel the drain of " : "Drain ") + listOf(drain.servers);
                },
                [](const PauseCoordination& pause) {
                    return std::string(pause.isPaused ? "Pause" : "Resume") + " coordination";
                },
                [](const MembershipChange& each) {
                    return (each.isJoin ? "Join the cluster as " : "Leave the cluster as ") + each.terms.server().str();
                }},
        change);
}

std::vector<SegmentId> segmentsOf(const Change& change) {
    std::vector<SegmentId> ids;
    if (const auto* mark = std::get_if<MarkSegments>(&change)) ids = mark->segments;
    if (const auto* rules = std::get_if<RuleChange>(&change)) ids = rules->restored;
    if (const auto* copies = std::get_if<CopyChange>(&change)) {
        for (const auto& [server, segments] : copies->byServer) {
            for (const SegmentDescriptor& segment : segments) ids.push_back(segment.id());
        }
    }
    if (!std::ranges::is_sorted(ids)) std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
    return ids;
}

Json jsonOf(const Change& change) {
    return std::visit(
        Visitor{
            [](const CopyChange& copies) {
                Json::Object servers;
                for (const auto& [server, segments] : copies.byServer) {
                    Json::Array records;
                    for (const SegmentDescriptor& segment : segments) records.push_back(segment.json());
                    servers.emplace_back(server.str(), std::move(records));
                }
                return Json::Object{{"type", actionName(copies.action)}, {"servers", std::move(servers)}};
            },
            [](const MarkSegments& mark) {
                return Json::Object{{"type", mark.isUsed ? "mark-used" : "mark-unused"},
                                    {"dataSource", mark.dataSource.str()},
                                    {"segments", jsonOf(mark.segments)},
                                    {"interval", mark.interval ? formatInterval(*mark.interval) : Json()}};
            },
            [](const RuleChange& rules) {
                return Json::Object{{"type", "set-rules"},
                                    {"dataSource", rules.save.dataSource.str()},
                                    {"rules", rules.save.rules},
                                    {"basedOn", rules.save.basedOn.value_or(Json())},
                                    {"dropped", jsonOf(rules.dropped)},
                                    {"restored", jsonOf(rules.restored)}};
            },
            [](const DrainServers& drain) {
                Json::Array servers;
                for (const Name server : drain.servers) servers.emplace_back(server.str());
                return Json::Object{{"type", drain.isCancel ? "cancel-drain" : "drain"}, {"servers", servers}};
            },
            [](const PauseCoordination& pause) { return Json::Object{{"type", pause.isPaused ? "pause" : "resume"}}; },
            [](const MembershipChange& each) {
                return Json::Object{{"type", each.isJoin ? "join" : "leave"},
                                    {"host", each.terms.host},
                                    {"port", each.terms.port},
                                    {"tier", each.terms.tier.str()},
                                    {"maxSize", each.terms.maxBytes}};
            }},
        change);
}

Change changeFromJson(const Json& json) {
    const std::string type = json.text("type");
    if (type == "load" || type == "drop") {
        CopyChange copies{type == "load" ? SegmentAction::kLoad : SegmentAction::kDrop};
        for (const auto& [server, records] : json["servers"].asObject()) {
            for (const Json& record : records.asArray())
                copies.byServer[Name(server)].push_back(SegmentDescriptor::fromJson(record));
        }
        return copies;
    }
    if (type == "mark-used" || type == "mark-unused") {
        return MarkSegments{Name(json.text("dataSource")), type == "mark-used", idsFromJson(json["segments"]),
                            json.has("interval") ? std::optional(parseInterval(json.text("interval"))) : std::nullopt};
    }
    if (type == "set-rules") {
        return RuleChange{{Name(json.text("dataSource")), json.required("rules"), json.required("basedOn")},
                          idsFromJson(json["dropped"]),
                          idsFromJson(json["restored"])};
    }
    if (type == "drain" || type == "cancel-drain") {
        DrainServers drain{.isCancel = type != "drain"};
        for (const Json& server : json.list("servers")) drain.servers.emplace_back(server.asString());
        return drain;
    }
    if (type == "join" || type == "leave") {
        return MembershipChange{type == "join",
                                {json.text("host"), static_cast<uint16_t>(json.integer("port")),
                                 Name(json.text("tier")), json.integer("maxSize")}};
    }
    if (type != "pause" && type != "resume") fail(ErrorCode::kInvalidInput, "\"{}\" is not a known action.", type);
    return PauseCoordination{type == "pause"};
}

}  // namespace henge
