#include <algorithm>
#include <thread>
#include "core/base/Platform.h"
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/client/ClusterRoute.h"
#include "core/diagnosis/RuleChain.h"
#include "core/diagnosis/Sentences.h"
#include "core/operations/EmbeddedSettings.h"
#include "core/operations/membership/LocalAddress.h"
#include "core/operations/membership/MembershipPlans.h"

namespace henge {

namespace {

/// Clear of Druid's own ports, so that a server of this machine that is restarting finds its port free.
constexpr uint16_t kFirstPort = 18083;
constexpr uint16_t kNumPortsTried = 50;
constexpr size_t kMaxTierBytes = 100;
constexpr Millis kLongestFirstRead = kMinute;

constexpr std::string_view kRefusedQueries =
    "sketches (also SQL's COUNT DISTINCT), expressions, lookups, joins, window functions, and array, auto or JSON "
    "columns";

void waitForUsedSegments(const Planner& planner) {
    const Stopwatch waited;
    while (planner.connection.snapshot()->usedSegments.state == Freshness::State::kLoading &&
           !planner.stop.stop_requested() && waited.elapsedMillis() < kLongestFirstRead)
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

/// Chooses and checks the terms.
class TermsCheck {
public:
    TermsCheck(const ClusterSnapshot& cluster, const MemberStatus& status) : cluster_(cluster), status_(status) {}

    uint16_t freePortOn(const std::string& host) const {
        for (uint16_t port = kFirstPort; port < kFirstPort + kNumPortsTried; ++port) {
            if (!isListed(MemberTerms{host, port}.server()) && checkListenable({host, port})) return port;
        }
        return kFirstPort;
    }

    Name freeTier(Name self) const {
        const std::string user = userAndHost();
        const std::string host = user.substr(user.rfind('@') + 1);
        const std::string stem = "henge_" + plainNameOf(host.substr(0, host.find('.')));
        Name tier(stem);
        for (int number = 2; otherServerIn(tier, self); ++number) tier = Name(fmt::format("{}_{}", stem, number));
        return tier;
    }

    static void checkHost(const std::string& host) {
        if (HostAndPort::parse(host))
            fail(ErrorCode::kInvalidInput, "Give the address \"{}\" without its port, which has its own field.", host);
        if (!HostAndPort::parse(HostAndPort{host, kFirstPort}.str()))
            fail(ErrorCode::kInvalidInput, "\"{}\" is not a host name or an IP address.", host);
        orThrow(checkListenable({host, 0}));
    }

    void check(const MemberTerms& terms) const {
        const Name self = terms.server();
        // One of the same name and tier is this node's own announcement, left over from a crash.
        for (const ServerState& server : cluster_.servers) {
            if (server.name == self && server.tier != terms.tier && !isOwn(self))
                fail(ErrorCode::kInvalidInput, "The cluster has a {} at {} already.", roleName(server.role),
                     self.str());
        }
        if (!status_.isJoined() || status_.terms.port != terms.port) orThrow(checkListenable({terms.host, terms.port}));

        const std::string& tier = terms.tier.str();
        if (tier != plainNameOf(tier) || tier.size() > kMaxTierBytes) {
            fail(ErrorCode::kInvalidInput,
                 "A tier's name takes up to {} letters, digits, dots, hyphens and underscores.", kMaxTierBytes);
        }
        if (const ServerState* other = otherServerIn(terms.tier, self)) {
            fail(ErrorCode::kInvalidInput,
                 "{} is in the tier {}, so the Coordinator would move its data here. Choose a tier that no server has.",
                 other->name.str(), tier);
        }
        if (tier == "_default_tier")
            fail(ErrorCode::kInvalidInput, "Druid's default rules load everything on {}. Choose another tier.", tier);
    }

private:
    bool isOwn(Name server) const { return status_.isJoined() && status_.terms.server() == server; }
    bool isListed(Name server) const { return std::ranges::count(cluster_.servers, server, &Server::name) > 0; }

    const ServerState* otherServerIn(Name tier, Name self) const {
        const auto found = std::ranges::find_if(cluster_.servers, [&](const ServerState& server) {
            return server.tier == tier && server.name != self && !isOwn(server.name);
        });
        return found == cluster_.servers.end() ? nullptr : &*found;
    }

    const ClusterSnapshot& cluster_;
    const MemberStatus& status_;
};

MemberTerms settled(MemberTerms terms, const Planner& planner, const LocalMember& member, const MemberStatus& status) {
    const auto cluster = planner.connection.snapshot();
    const TermsCheck checks(*cluster, status);
    const Properties saved = readEmbeddedSettings(member.dataFolder());
    if (terms.host.empty()) terms.host = saved.find("druid.host").value_or("");
    if (terms.host.empty())
        terms.host = localAddressToward(ClusterRoute(member.cluster()).zooKeeper().value().ensemble, planner.stop);
    TermsCheck::checkHost(terms.host);
    if (terms.port == 0) terms.port = saved.integerOr("druid.plaintextPort", 0, 0, UINT16_MAX);
    if (terms.port == 0) terms.port = checks.freePortOn(terms.host);
    if (terms.tier.isEmpty()) terms.tier = Name(saved.find("druid.server.tier").value_or(""));
    if (terms.tier.isEmpty()) terms.tier = checks.freeTier(terms.server());
    if (terms.maxBytes == 0) terms.maxBytes = cacheLimitIn(saved);
    checks.check(terms);
    return terms;
}

bool loadsOn(const Rule& rule, Name tier) { return rule.copiesByTier.contains(tier) && rule.copiesByTier.at(tier) > 0; }

/// What the rules would send to one tier.
struct Intake {
    std::vector<Name> namingDataSources;
    Holding loaded;
    Holding broadcast;
};

Intake intakeOf(const ClusterSnapshot& cluster, const RuleBook& book, Name tier, Millis now) {
    const auto namesTier = [tier](const Rule& rule) { return loadsOn(rule, tier); };
    Intake intake;
    for (const auto& [dataSource, rules] : book.byDataSource) {
        if (std::ranges::any_of(rules, namesTier)) intake.namingDataSources.push_back(dataSource);
    }
    std::optional<std::pair<Name, RuleChain>> chain;
    for (const auto& chunk : cluster.segments.chunks()) {
        for (const SegmentRow& row : *chunk) {
            if (row.usage != Usage::kUsed) continue;
            if (!chain || chain->first != row.id.dataSource)
                chain.emplace(row.id.dataSource, RuleChain(book, row.id.dataSource, now));
            const PlacedRule* placed = chain->second.match(row.id.interval);
            if (placed && placed->rule->effect == Rule::Effect::kBroadcast) intake.broadcast.add(1, row.numBytes);
            if (placed && namesTier(*placed->rule)) intake.loaded.add(1, row.numBytes);
        }
    }
    return intake;
}

std::string describe(const Holding& holding) {
    return fmt::format("{} ({})", countOf(holding.numSegments, "segment"), formatBytes(holding.numBytes));
}

void judgeTier(Inquiry& inquiry, const MemberTerms& terms, Plan& plan) {
    const std::string opening = fmt::format("No other server is in the tier {}", terms.tier.str());
    const RuleBook* book = inquiry.rules();
    if (!inquiry.isComplete()) return;
    if (!book) return plan.warn(opening + ". The rules cannot be read, so what it would receive is not known.");

    const Intake intake = intakeOf(inquiry.snapshot(), *book, terms.tier, inquiry.coordinatorNow());
    const bool isCounted = inquiry.snapshot().usedSegments.hasData();
    const std::string broadcast = !isCounted                          ? "how many there are is not known"
                                  : intake.broadcast.numSegments == 0 ? "there are none now"
                                                                      : "that is now " + describe(intake.broadcast);
    if (intake.namingDataSources.empty()) {
        plan.note(fmt::format("{}, and no rule names it. Until one does, it receives only broadcast segments; {}.",
                              opening, broadcast));
    } else {
        plan.warn(fmt::format(
            "{}, but the rules of {} name it, so it receives {}. It also gets broadcast segments; {}.", opening,
            listOf(intake.namingDataSources), isCounted ? describe(intake.loaded) : "their segments", broadcast));
    }
    if (intake.loaded.numBytes > terms.maxBytes - intake.broadcast.numBytes)
        plan.warn("That is more than its cache takes, so some copies will be missing.");
}

void judgeClusterSettings(Inquiry& inquiry, const LocalMember& member, Plan& plan) {
    const std::optional<ProcessProperties> settings = inquiry.properties(inquiry.coordinator());
    if (!settings) return;
    if (asciiLower(settings->textOr("druid.generic.useDefaultValueForNull", "")) == "true") {
        fail(ErrorCode::kUnsupported,
             "This cluster sets druid.generic.useDefaultValueForNull=true. Henge has SQL-compatible nulls only, so its "
             "answers would differ from the other Historicals'.");
    }
    const std::string storage = settings->textOr("druid.storage.type", "local");
    if (storage == "local") {
        plan.note("Deep storage is local, so a segment loads only if its path is the same on this machine.");
    } else if (storage == "s3") {
        plan.note(fmt::format("Deep storage is S3. The node uses your AWS credentials, or the settings in {}.",
                              embeddedSettingsFile(member.dataFolder()).string()));
    } else {
        plan.warn(fmt::format("Deep storage is {}. Henge reads only local and S3, so loads will fail.", storage));
    }
}

void judgeReach(const ClusterSnapshot& cluster, const LocalMember& member, const MemberTerms& terms, Plan& plan) {
    plan.warn(
        fmt::format("The node listens on {} and advertises that address at {}. The port has no authentication: whoever "
                    "reaches it can query the node, and load or drop segments.",
                    terms.server().str(), member.cluster().zooKeeper));
    const auto leader = std::ranges::find_if(cluster.servers, [](const ServerState& server) {
        return server.isLeader && server.role == ServerRole::kCoordinator;
    });
    const auto address = leader == cluster.servers.end() ? std::nullopt : HostAndPort::parse(leader->name.str());
    if (address && isLoopback(terms.host) && !isLoopback(address->host)) {
        plan.warn(fmt::format("{} can be called only from this machine, and the Coordinator is at {}.", terms.host,
                              address->str()));
    }
}

void judgeCache(const ClusterSnapshot& cluster, const LocalMember& member, const MemberTerms& terms, Plan& plan) {
    plan.note(
        fmt::format("It keeps up to {} in a separate cache. Your own segments are never announced, and return "
                    "when you leave.",
                    formatBytes(terms.maxBytes)));
    Holding kept;
    Holding outdated;
    if (std::filesystem::exists(member.cacheFolder())) {
        const auto earlier =
            orThrow(EmbeddedConnection::open(
                        {.folder = member.dataFolder(), .isReadOnly = true, .cacheFolder = member.cacheFolder()}))
                ->snapshot();
        for (const auto& chunk : earlier->segments.chunks()) {
            for (const SegmentRow& row : *chunk) (isStillUsed(cluster, row.id) ? kept : outdated).add(1, row.numBytes);
        }
    }
    if (kept.numSegments > 0)
        plan.warn(
            fmt::format("That cache holds {} from an earlier time, which Brokers query at once.", describe(kept)));
    if (outdated.numSegments > 0)
        plan.note(fmt::format("It first deletes {} that the cluster is not known to use.", describe(outdated)));

    Path folder = std::filesystem::absolute(member.cacheFolder());
    while (!std::filesystem::exists(folder)) folder = folder.parent_path();
    if (const auto room = static_cast<int64_t>(std::filesystem::space(folder).available);
        room < terms.maxBytes - kept.numBytes - outdated.numBytes)
        plan.warn(fmt::format("Its disk has only {} free.", formatBytes(room)));
}

}  // namespace

bool isStillUsed(const ClusterSnapshot& cluster, const SegmentId& id) {
    const SegmentRow* row = cluster.segments.find(id);
    return cluster.usedSegments.state == Freshness::State::kLive && row && row->usage == Usage::kUsed;
}

void judgeRulesNamingMember(const LocalMember& member, const std::vector<Rule>& rules, Plan& plan) {
    const MemberStatus status = member.status();
    const auto loadsHere = [&](const Rule& rule) { return loadsOn(rule, status.terms.tier); };
    const auto loadsOnlyHere = [&](const Rule& rule) {
        return loadsHere(rule) &&
               std::ranges::count_if(rule.copiesByTier, [](const auto& each) { return each.second > 0; }) == 1;
    };
    if (!status.isJoined() || std::ranges::none_of(rules, loadsHere)) return;
    plan.warn(fmt::format(
        "The tier {} is this machine{}. Queries that touch its segments fail if they use {}.", status.terms.tier.str(),
        std::ranges::any_of(rules, loadsOnlyHere) ? ", and a rule keeps the only copies there" : "", kRefusedQueries));
}

Plan planJoin(Planner& planner, const LocalMember& member, MemberTerms terms) {
    if (!member.cluster().url.empty()) fail(ErrorCode::kUnsupported, "Joining needs ZooKeeper. {}", kNoZooKeeper);
    const MemberStatus status = member.status();
    if (status.isJoined() && status.stage != MemberStatus::Stage::kWithdrawn) {
        Plan plan{MembershipChange{true, status.terms}, false};
        plan.note(fmt::format("This machine has joined already, as {}.", status.terms.server().str()));
        return plan;
    }
    planner.requireCluster("Joining");
    terms = settled(std::move(terms), planner, member, status);
    waitForUsedSegments(planner);

    Plan plan = planner.judge([&](Inquiry& inquiry, Plan& judged) {
        if (inquiry.isComplete()) judgeReach(inquiry.snapshot(), member, terms, judged);
        judgeTier(inquiry, terms, judged);
        judged.warn(
            fmt::format("A Broker does not retry a failed query on another replica, and this engine refuses {}. "
                        "Such a query fails if it touches a segment here.",
                        kRefusedQueries));
        judged.warn(
            "If this machine sleeps or loses the network, queries on its segments fail for about 30 s. After "
            "that they succeed without the rows that only it holds.");
        judged.note(
            "One Historical that the Coordinator cannot reach can stop all assignment. If that happens, the "
            "node withdraws within about a minute, and says why.");
        judgeClusterSettings(inquiry, member, judged);
    });
    judgeCache(*planner.connection.snapshot(), member, terms, plan);
    plan.change = MembershipChange{true, terms};
    return plan;
}

}  // namespace henge
