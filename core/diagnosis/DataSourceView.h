#pragma once

#include "core/diagnosis/CoordinatorCauses.h"
#include "core/diagnosis/VersionMap.h"

namespace henge {

struct ServedSegment : SegmentSummary {
    /// Historicals, and then whoever else announces it, such as ingestion tasks.
    std::vector<Name> holders;
    std::vector<Name> tasks;
};

struct UnusedSegment : SegmentSummary {
    /// When it was marked; 0 if unknown.
    Millis since = 0;
};

/// What a Broker's queries read for part of an interval.
struct Route {
    Interval interval;
    Name version;
    int32_t partition = 0;
    std::vector<Name> servers;
    bool isFromTask = false;
};

/// The metadata, the servers and the Brokers on one datasource within one interval.
class DataSourceView {
public:
    /// The Historicals that are said to serve `focus` are asked themselves.
    DataSourceView(PlacementModel& model, const CoordinatorState& coordinator, Name dataSource,
                   const Interval& interval, const std::optional<SegmentId>& focus);

    Name dataSource() const { return dataSource_; }

    /// All of the datasource, by id; null if unknown.
    const std::vector<UsedSegment>* used() const { return used_; }
    const UsedSegment* findUsed(const SegmentId& id) const;

    /// Asks the database for used segments that the Coordinator's list lacks until its next poll. Only the first
    /// call asks. False if unknown.
    bool readUnpolled(const Interval& interval);
    const std::map<SegmentId, SegmentSummary>& unpolled() const { return unpolled_; }

    /// The used segments of a higher version, if they cover it wholly.
    std::vector<const SegmentSummary*> replacementsOf(const SegmentId& id);

    /// Those that lie wholly inside the interval. Nothing if unknown, as in a release before 29.
    const std::optional<std::map<SegmentId, UnusedSegment>>& unused() const { return unused_; }
    bool isUnusedListCut() const { return isUnusedListCut_; }
    /// Adds those inside another interval.
    void readUnused(const Interval& interval);

    const std::map<SegmentId, ServedSegment>& served() const { return served_; }
    const ServedSegment* findServed(const SegmentId& id) const;
    bool knowsAllCopies() const { return knowsAllCopies_; }
    /// Takes the server's own word for what it serves, if it can be asked.
    bool readFeed(Name server);

    /// The routes that overlap `interval`. Nothing if the Broker cannot be asked.
    std::optional<std::span<const Route>> routes(Name broker, const Interval& interval);

private:
    void readSnapshot();
    /// Nothing while the answer is awaited.
    std::optional<bool> readCoordinatorsView();
    void addHolder(const SegmentSummary& segment, Name server);
    bool isFollowed(Name server) const;

    PlacementModel& model_;
    Inquiry& inquiry_;
    Name dataSource_;
    Interval interval_;
    const std::vector<UsedSegment>* used_ = nullptr;
    std::map<SegmentId, SegmentSummary> unpolled_;
    std::optional<bool> knowsUnpolled_;
    std::optional<VersionMap> winners_;
    std::optional<std::map<SegmentId, UnusedSegment>> unused_;
    bool isUnusedListCut_ = false;
    std::map<SegmentId, ServedSegment> served_;
    bool knowsAllCopies_ = true;
    std::set<Name> feeds_;
    std::map<Name, std::optional<std::vector<Route>>> routes_;
};

}  // namespace henge
