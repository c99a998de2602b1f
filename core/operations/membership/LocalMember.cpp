#include "core/operations/membership/LocalMember.h"

#include <absl/strings/ascii.h>
#include <zlib.h>
#include <thread>
#include "core/client/ClusterRoute.h"
#include "core/node/Endpoints.h"
#include "core/node/HistoricalNode.h"
#include "core/node/cluster/Membership.h"

namespace henge {

namespace {

using Stage = MemberStatus::Stage;

/// Brokers still send queries until they have heard that the node is gone.
constexpr std::chrono::seconds kFarewell{1};
constexpr std::chrono::seconds kLongestClosing{20};

Stage stageOf(const MembershipState& state) {
    switch (state.stage) {
        case MembershipState::Stage::kMember: return Stage::kMember;
        case MembershipState::Stage::kZooKeeperAway: return Stage::kZooKeeperAway;
        case MembershipState::Stage::kWithdrawn: return Stage::kWithdrawn;
        default: return Stage::kJoining;
    }
}

MembershipSettings membershipSettingsOf(NodeSettings node, const ClusterAddress& cluster) {
    node.properties.set("druid.zk.service.host", cluster.zooKeeper);
    node.properties.set("druid.zk.service.enabled", "true");
    MembershipSettings settings = MembershipSettings::ofNode(node).value();
    const ClusterRoute route(cluster);
    const ZooKeeperAccess& access = route.zooKeeper().value();
    settings.zooKeeper.ensemble = access.ensemble;
    if (!access.credentials.empty()) settings.zooKeeper.credentials = access.credentials;
    settings.paths = ZooKeeperLayout::under(route.basePath());
    // Each try can stall the Coordinator, so the user decides when to make the next.
    settings.rejoinDelay = 0;
    return settings;
}

}  // namespace

std::string plainNameOf(std::string_view text) {
    std::string name(text);
    std::ranges::replace_if(
        name, [](char each) { return !absl::ascii_isalnum(each) && each != '.' && each != '-'; }, '_');
    return name;
}

Path memberCacheFolder(const Path& dataFolder, std::string_view clusterKey) {
    // The checksum tells apart the keys that read alike once they are cut and made plain.
    const uLong checksum = crc32_z(0, reinterpret_cast<const Bytef*>(clusterKey.data()), clusterKey.size());
    return dataFolder / "cluster-caches" / fmt::format("{}-{:08x}", plainNameOf(clusterKey.substr(0, 60)), checksum);
}

/// The announcement goes before the port, and the port before the node.
struct LocalMember::Seat {
    std::shared_ptr<EmbeddedConnection> node;
    std::unique_ptr<HttpServer> server;
    std::optional<Membership> membership;
};

LocalMember::LocalMember(Path dataFolder, ClusterAddress cluster)
    : dataFolder_(std::move(dataFolder)),
      cluster_(std::move(cluster)),
      cacheFolder_(memberCacheFolder(dataFolder_, orThrow(keyOf(cluster_)))) {}

LocalMember::~LocalMember() { leave(); }

MemberStatus LocalMember::status() const {
    const std::scoped_lock lock(mutex_);
    return status_;
}

std::shared_ptr<EmbeddedConnection> LocalMember::node() const {
    const std::scoped_lock lock(mutex_);
    return node_;
}

void LocalMember::publish(MemberStatus status, std::shared_ptr<EmbeddedConnection> node) {
    const std::scoped_lock lock(mutex_);
    status_ = std::move(status);
    node_.swap(node);
}

void LocalMember::join(const MemberTerms& terms, const std::function<bool(const SegmentId&)>& keeps) {
    const std::scoped_lock lock(seatMutex_);
    vacateSeat();
    publish({Stage::kJoining, "It is reading its cache.", terms}, nullptr);
    const Result<> taken = attempt([&] { takeSeat(terms, keeps); });
    if (!taken) publish({}, nullptr);
    orThrow(taken);
}

void LocalMember::leave() {
    const std::scoped_lock lock(seatMutex_);
    vacateSeat();
    publish({}, nullptr);
}

std::shared_ptr<EmbeddedConnection> LocalMember::openNode(const MemberTerms& terms) {
    if (lastNodeClosed_.valid()) lastNodeClosed_.wait_for(kLongestClosing);
    auto node =
        orThrow(EmbeddedConnection::open({.folder = dataFolder_, .cacheFolder = cacheFolder_, .member = terms}));
    const auto closed = std::make_shared<std::promise<void>>();
    lastNodeClosed_ = closed->get_future();
    return {node.release(), [closed](const EmbeddedConnection* unwanted) {
                delete unwanted;
                closed->set_value();
            }};
}

void LocalMember::takeSeat(const MemberTerms& terms, const std::function<bool(const SegmentId&)>& keeps) {
    auto seat = std::make_unique<Seat>();
    seat->node = openNode(terms);
    HistoricalNode& node = seat->node->historical();
    MembershipSettings settings = membershipSettingsOf(node.settings(), cluster_);

    const auto held = seat->node->snapshot();
    std::vector<SegmentId> outdated;
    for (const auto& chunk : held->segments.chunks()) {
        for (const SegmentRow& row : *chunk) {
            if (!keeps(row.id)) outdated.push_back(row.id);
        }
    }
    seat->node->drop(outdated);
    seat->node->waitUntilIdle();
    for (const SegmentId& id : outdated) {
        if (seat->node->snapshot()->segments.find(id))
            fail(ErrorCode::kIo, "{} could not be removed from the cache in {}.", id.str(), cacheFolder_.string());
    }

    seat->server = orThrow(serveNode(node));
    publish({Stage::kJoining, "It is announcing itself.", terms}, seat->node);
    seat->membership.emplace(node, std::move(settings), [this](const MembershipState& state) {
        const std::scoped_lock lock(mutex_);
        if (status_.stage != Stage::kLeaving) status_ = {stageOf(state), state.reason, status_.terms};
    });
    seat_ = std::move(seat);
}

void LocalMember::vacateSeat() {
    if (!seat_) return;
    const MemberStatus before = status();
    publish({Stage::kLeaving, "", before.terms}, seat_->node);
    seat_->membership.reset();
    if (before.stage == Stage::kMember) std::this_thread::sleep_for(kFarewell);
    seat_.reset();
}

}  // namespace henge
