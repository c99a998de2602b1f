#include "core/diagnosis/DataSourceView.h"

#include <algorithm>
#include "core/diagnosis/Sentences.h"
#include "core/model/ListedRecord.h"

namespace henge {

namespace {

using enum Question::Topic;

std::vector<Route> readRoutes(const Json& list) {
    std::vector<Route> routes;
    for (const Json& json : list.asArray()) {
        Route route{parseInterval(json.text("interval")), Name(json.text("version")),
                    static_cast<int32_t>(json.integer("partitionNumber"))};
        for (const Json& location : json.list("locations")) {
            route.servers.emplace_back(location.text("name"));
            route.isFromTask |= location["type"] == "indexer-executor" || location["type"] == "realtime";
        }
        routes.push_back(std::move(route));
    }
    std::ranges::stable_sort(routes, {}, &Route::interval);
    return routes;
}

}  // namespace

DataSourceView::DataSourceView(PlacementModel& model, const CoordinatorState& coordinator, Name dataSource,
                               const Interval& interval, const std::optional<SegmentId>& focus)
    : model_(model), inquiry_(model.inquiry()), dataSource_(dataSource), interval_(interval) {
    if (const Answer* answer = inquiry_.read({kUsedSegments, inquiry_.coordinator(), dataSource}, "the used segments"))
        used_ = &answer->segments;
    readUnused(interval);
    readSnapshot();
    const std::optional<bool> hasView = readCoordinatorsView();
    if (!hasView) return;

    const ServedSegment* focused = focus ? findServed(*focus) : nullptr;
    const std::vector<Name> claimed = focused ? focused->holders : std::vector<Name>();
    for (const auto& [tier, servers] : model.fleet().tiers) {
        for (const Historical& server : servers) {
            if (isFollowed(server.name)) continue;
            const bool isSeen = *hasView && !coordinator.unsynced.contains(server.name);
            if (isSeen && std::ranges::count(claimed, server.name) == 0) continue;
            if (readFeed(server.name) || *hasView) continue;
            knowsAllCopies_ = false;
            inquiry_.read({kFeed, server.name, dataSource}, fmt::format("what {} serves", server.name.str()));
        }
    }
}

bool DataSourceView::isFollowed(Name server) const {
    const ServerState* state = inquiry_.snapshot().findHistorical(server);
    return state && state->inventory.state == Freshness::State::kLive;
}

void DataSourceView::addHolder(const SegmentSummary& segment, Name server) {
    ServedSegment& served = served_.try_emplace(segment.id, ServedSegment{segment}).first->second;
    (model_.server(server) ? served.holders : served.tasks).push_back(server);
}

void DataSourceView::readSnapshot() {
    std::set<Name> followed;
    for (const ServerState& server : inquiry_.snapshot().servers) {
        if (server.inventory.state == Freshness::State::kLive) followed.insert(server.name);
    }
    for (const auto& chunk : inquiry_.snapshot().segments.chunks()) {
        if (chunk->back().id.dataSource < dataSource_ || dataSource_ < chunk->front().id.dataSource) continue;
        for (const SegmentRow& row : *chunk) {
            if (row.id.dataSource != dataSource_ || !row.id.interval.overlaps(interval_)) continue;
            for (const Name server : row.servers) {
                if (followed.contains(server)) addHolder(row, server);
            }
        }
    }
}

std::optional<bool> DataSourceView::readCoordinatorsView() {
    if (inquiry_.coordinator().isEmpty()) return false;
    const Question question{kServedSegments, inquiry_.coordinator(), dataSource_, interval_};
    const Answer* answer = inquiry_.ask(question);
    if (!answer) return std::nullopt;
    std::set<Name> ignored;
    for (const ServerState& server : inquiry_.snapshot().servers) {
        if (server.role == ServerRole::kBroker || server.inventory.state == Freshness::State::kLive)
            ignored.insert(server.name);
    }
    const auto readHolders = [&](const Json& intervals) {
        for (const auto& [interval, segments] : intervals.asObject()) {
            for (const auto& [id, entry] : segments.asObject()) {
                const SegmentSummary segment = SegmentSummary::fromJson(entry["metadata"]);
                for (const Json& server : entry.list("servers")) {
                    if (const Name name(server.asString()); !ignored.contains(name)) addHolder(segment, name);
                }
            }
        }
        return true;
    };
    // It answers 204 for a datasource of which nothing is served.
    return answer->status == 204 || inquiry_.read(question, "who serves what", readHolders).has_value();
}

bool DataSourceView::readFeed(Name server) {
    if (isFollowed(server) || feeds_.contains(server)) return true;
    const Answer* answer = inquiry_.ask({kFeed, server, dataSource_});
    if (!answer || !answer->isRead()) return false;
    feeds_.insert(server);
    for (auto& [id, segment] : served_) std::erase(segment.holders, server);
    for (const UsedSegment& segment : answer->segments) {
        if (segment.id.interval.overlaps(interval_)) addHolder(segment, server);
    }
    return true;
}

void DataSourceView::readUnused(const Interval& interval) {
    inquiry_.read(
        {kUnusedSegments, inquiry_.coordinator(), dataSource_, interval}, "the unused segments", [&](const Json& list) {
            if (!unused_) unused_.emplace();
            for (const Json& entry : list.asArray()) {
                const std::optional<std::string> since = entry.optionalText("usedStatusLastUpdatedDate");
                const UnusedSegment segment{SegmentSummary::fromJson(recordIn(entry)), since ? parseTime(*since) : 0};
                unused_->emplace(segment.id, segment);
            }
            return isUnusedListCut_ |= std::ssize(list.asArray()) >= Question::kMaxUnused;
        });
}

bool DataSourceView::readUnpolled(const Interval& interval) {
    const auto take = [&](const Json& list) {
        for (const Json& record : list.asArray()) {
            const SegmentSummary segment = SegmentSummary::fromJson(record);
            if (!findUsed(segment.id)) unpolled_.emplace(segment.id, segment);
        }
        return true;
    };
    if (!knowsUnpolled_)
        knowsUnpolled_ = inquiry_
                             .read({kStoredSegments, inquiry_.coordinator(), dataSource_, interval},
                                   "what was published or marked used since the Coordinator's last poll", take)
                             .has_value();
    return *knowsUnpolled_;
}

const UsedSegment* DataSourceView::findUsed(const SegmentId& id) const {
    if (!used_) return nullptr;
    const auto found = std::ranges::lower_bound(*used_, id, {}, &UsedSegment::id);
    return found != used_->end() && found->id == id ? &*found : nullptr;
}

const ServedSegment* DataSourceView::findServed(const SegmentId& id) const {
    const auto found = served_.find(id);
    return found == served_.end() || (found->second.holders.empty() && found->second.tasks.empty()) ? nullptr
                                                                                                    : &found->second;
}

std::vector<const SegmentSummary*> DataSourceView::replacementsOf(const SegmentId& id) {
    if (!used_) return {};
    if (!winners_) winners_.emplace(std::vector<SegmentSummary>(used_->begin(), used_->end()));
    return winners_->replacementsOf(id);
}

std::optional<std::span<const Route>> DataSourceView::routes(Name broker, const Interval& interval) {
    const auto [found, isNew] = routes_.try_emplace(broker);
    if (isNew) {
        const Question question{kRoutes, broker, dataSource_, interval_};
        found->second = inquiry_.read(question, "the routes of the Broker " + broker.str(), readRoutes);
        const Answer* answer = inquiry_.find(question);
        if (answer && answer->outcome == Answer::Outcome::kAbsent)
            inquiry_.noteUnknown(fmt::format("The Broker {} does not tell its routes.", broker.str()));
    }
    return found->second ? std::optional(overlapping(*found->second, interval)) : std::nullopt;
}

}  // namespace henge
