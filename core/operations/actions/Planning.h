#pragma once

#include "core/client/SegmentRecords.h"
#include "core/diagnosis/Fleet.h"
#include "core/operations/Connection.h"
#include "core/operations/actions/Plan.h"

namespace henge {

class EmbeddedConnection;
class LocalMember;
struct Forecast;

// The inside of ActionPath. Everything here only reads, blocks, and throws a Failure.

/// What planning, and reading back, may look at.
class Planner {
public:
    Planner(Connection& connection, const std::stop_token& stop, LocalMember* member = nullptr);

    /// Null for a cluster.
    EmbeddedConnection* embedded() const;

    /// Throws unless the list of servers is live, and this is a cluster. `subject` is as in "Marking segments".
    void requireCluster(std::string_view subject) const;
    /// Empty if none leads.
    std::string leaderUrl(ServerRole role) const;
    /// These throw if there is none.
    std::string coordinatorUrl() const;
    std::string historicalUrl(Name server) const;

    /// Runs `judge` on fresh evidence, each time with an empty plan, and adds what could not be read as warnings.
    Plan judge(const std::function<void(Inquiry&, Plan&)>& judge) const;

    /// The used segments that overlap `segments`, which may be of several datasources.
    template <class Segment = SegmentSummary>
    std::vector<Segment> usedAround(const std::vector<SegmentId>& segments);

    /// The unused records among those of one datasource. Nothing if this release cannot list them.
    template <class Segment = SegmentSummary>
    std::optional<std::vector<Segment>> unusedAmong(const std::vector<SegmentId>& segments);

    Connection& connection;
    std::stop_token stop;
    SegmentRecords records;
    /// Null where nothing can join.
    LocalMember* member;
    /// An undo leaves out what has since vanished, where a wish would be refused as mistaken.
    bool isUndo = false;
};

std::vector<SegmentId> identifySegments(Planner& planner, const std::vector<std::string>& texts);

/// Fills in what `action` leaves open. What the user should know of that goes into `remarks`.
Change resolve(Planner& planner, const Action& action, Plan& remarks);

Plan planChange(Planner& planner, const CopyChange& change);
Plan planChange(Planner& planner, const MarkSegments& change);
Plan planChange(Planner& planner, const RuleChange& change);
Plan planChange(Planner& planner, const DrainServers& change);
Plan planChange(Planner& planner, const PauseCoordination& change);
Plan planChange(Planner& planner, const MembershipChange& change);
Plan planOnEmbeddedNode(const EmbeddedConnection& node, const CopyChange& change);

/// Throws, with the cause, if they could not be read; null while they have yet to be fetched.
const RuleBook* requiredRules(Inquiry& inquiry);
const DynamicConfig* requiredConfig(Inquiry& inquiry);

/// "at its next run, within 60 s", "once coordination is resumed"
std::string whenCoordinatorActs(Inquiry& inquiry);

/// How long the Coordinator may take to notice that segments were marked.
Millis metadataPollPeriod(Inquiry& inquiry);

/// Adds what cannot be placed, what each tier has to do, and what is unknown.
void noteForecast(Inquiry& inquiry, const Forecast& outlook, Plan& plan);

/// Puts a rule that loads `copies` of `interval` before a datasource's own. Its `basedOn` is set.
SaveRules rulesLoading(const RuleBook& book, Name dataSource, const Interval& interval,
                       const std::map<Name, int32_t>& copies);

/// "3 segments (sales, 2024-03-01 to 2024-03-04)". `segments` must be sorted, and not empty.
std::string describeSegments(const std::vector<SegmentId>& segments);

/// From the first start to the last end.
Interval spanOf(const std::vector<SegmentId>& segments);

}  // namespace henge
