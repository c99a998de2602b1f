#include "core/operations/zookeeper/ZooKeeperBrowser.h"

#include <cmath>

namespace henge {

namespace {

using Outcome = ZooKeeperCall::Outcome;

/// The client notices a silent server after two thirds of this.
constexpr Millis kSessionTimeout = 9 * kSecond;
constexpr Millis kPatience = 5 * kSecond;
constexpr Millis kSurveyPeriod = 30 * kSecond;
/// With fewer children, a listing comes nowhere near jute.maxbuffer.
constexpr int64_t kManyChildren = 500;
/// A folder that keeps changing is read no faster than this.
constexpr int64_t kListingBytesPerSecond = 1 << 20;
constexpr size_t kSequenceDigits = 10;

int64_t answerBytesOf(const std::vector<std::string>& names) {
    int64_t numBytes = ZnodeView::kAnswerOverhead;
    for (const std::string& name : names) numBytes += static_cast<int64_t>(sizeof(int32_t) + name.size());
    return numBytes;
}

std::string_view sequenceOf(const std::string& name) {
    return std::string_view(name).substr(name.size() - std::min(name.size(), kSequenceDigits));
}

}  // namespace

ZooKeeperBrowser::ZooKeeperBrowser(ZooKeeperAccess access, std::string basePath)
    : access_(std::move(access)), basePath_(std::move(basePath)) {
    access_.sessionTimeout = kSessionTimeout;
}

bool ZooKeeperBrowser::hasNews() const {
    const std::scoped_lock lock(mutex_);
    return !fired_.empty() || isLost_;
}

Result<ZnodeView> ZooKeeperBrowser::look(const ZnodeInterest& interest, const std::stop_token& stop) {
    stop_ = stop;
    Result<ZnodeView> view = attempt([&] {
        std::unique_lock lock(mutex_);
        std::set<std::string> fired = std::exchange(fired_, {});
        const bool isLost = std::exchange(isLost_, false);
        lock.unlock();
        if (isLost || !session_.link) connect();

        const bool hasSelectionChanged = fired.contains(interest.selected);
        session_.stale.merge(fired);
        followListings(interest.open);
        followSelection(interest.selected, hasSelectionChanged);
        std::vector<std::string> paths = interest.onScreen;
        if (!interest.selected.empty()) paths.push_back(interest.selected);
        std::map<std::string, ZnodeStat>& stats = session_.view.stats = statsOf(paths);

        bool hasNewOwner = false;
        for (const auto& [path, stat] : stats) {
            hasNewOwner |= stat.owner != 0 && session_.seenOwners.insert(stat.owner).second &&
                           !session_.view.sessions.contains(stat.owner);
        }
        if (hasNewOwner || now() - session_.surveyedAt > kSurveyPeriod) survey();
        stats.insert(session_.largeFolders.begin(), session_.largeFolders.end());
        return session_.view;
    });
    if (!view) session_ = {};
    return view;
}

void ZooKeeperBrowser::connect() {
    session_ = {};
    session_.view.basePath = basePath_;
    const auto onWatchFired = [this](const std::string& path) {
        const std::scoped_lock lock(mutex_);
        const size_t chrootSize = access_.ensemble.chroot.size();
        fired_.insert(path.size() > chrootSize ? path.substr(chrootSize) : "/");
    };
    const auto onLost = [this] {
        const std::scoped_lock lock(mutex_);
        isLost_ = true;
    };
    const HostAndPort member = orThrow(access_.ensemble.findServingMember(kPatience, stop_));
    session_.link =
        std::make_unique<ZooKeeperLink>(std::vector{member}, access_, ZooKeeperLink::Listener{onWatchFired, onLost});
    if (session_.link->awaitStatus(kPatience, stop_) != ZooKeeperLink::Status::kConnected) {
        fail(ErrorCode::kUnavailable, "ZooKeeper at {} does not grant a session.", member.str());
    }
}

std::vector<ZooKeeperCall> ZooKeeperBrowser::read(Kind kind, const std::vector<std::string>& paths, bool leavesWatch) {
    const std::string& chroot = access_.ensemble.chroot;
    std::vector<ZooKeeperCall> calls;
    calls.reserve(paths.size());
    for (const std::string& path : paths) {
        calls.push_back({.kind = kind,
                         .path = path == "/" && !chroot.empty() ? chroot : chroot + path,
                         .leavesWatch = leavesWatch});
    }
    return orThrow(session_.link->run(std::move(calls), stop_));
}

std::vector<std::string> ZooKeeperBrowser::childrenOf(const std::vector<std::string>& paths) {
    const std::vector<ZooKeeperCall> calls = read(Kind::kChildren, paths, false);
    std::vector<std::string> children;
    for (size_t i = 0; i < paths.size(); ++i) {
        for (const std::string& name : calls[i].children) children.push_back(childPath(paths[i], name));
    }
    return children;
}

std::map<std::string, ZnodeStat> ZooKeeperBrowser::statsOf(const std::vector<std::string>& paths) {
    const std::vector<ZooKeeperCall> calls = read(Kind::kExistence, paths, false);
    std::map<std::string, ZnodeStat> stats;
    for (size_t i = 0; i < paths.size(); ++i) {
        const ZooKeeperCall& call = calls[i];
        if (!call.isDone()) continue;
        stats[paths[i]] = {call.owner,
                           call.numChildren,
                           call.numDataBytes,
                           call.version,
                           call.createdAt,
                           call.modifiedAt,
                           listingBytesOf(paths[i], call.numChildren)};
    }
    return stats;
}

int64_t ZooKeeperBrowser::listingBytesOf(const std::string& path, int64_t numChildren) {
    if (const ZnodeListing* open = session_.view.outline->listingOf(path)) return open->numBytes;
    if (numChildren < kManyChildren) return 0;
    NameLength& length = session_.nameLengths[path];
    if (numChildren > 2 * length.numChildren) {
        const std::vector<std::string> names = std::move(read(Kind::kChildren, {path}, false)[0].children);
        const auto numBytes = static_cast<double>(answerBytesOf(names) - ZnodeView::kAnswerOverhead);
        length = {names.empty() ? 0 : numBytes / static_cast<double>(names.size()), numChildren};
    }
    return length.numBytes > 0
               ? ZnodeView::kAnswerOverhead + std::llround(length.numBytes * static_cast<double>(numChildren))
               : 0;
}

std::shared_ptr<const ZnodeListing> ZooKeeperBrowser::list(const std::string& path) {
    ZooKeeperCall call = std::move(read(Kind::kChildren, {path}, true)[0]);
    ZnodeListing listing{.path = path,
                         .names = std::move(call.children),
                         .isElection = meaningOfZnode(path, basePath_).isElection,
                         .isForbidden = call.outcome == Outcome::kNotAllowed};
    listing.isElection ? std::ranges::sort(listing.names, {}, sequenceOf) : std::ranges::sort(listing.names);
    if (call.isDone()) {
        listing.numBytes = answerBytesOf(listing.names);
        session_.stale.erase(path);
    } else {
        // A refused call leaves no watch.
        session_.stale.insert(path);
    }
    session_.restsUntil[path] = now() + (call.isDone() ? listing.numBytes * kSecond / kListingBytesPerSecond : kSecond);
    return std::make_shared<const ZnodeListing>(std::move(listing));
}

void ZooKeeperBrowser::followListings(const std::set<std::string>& open) {
    const ZnodeOutline::Listings& before = session_.view.outline->listings();
    ZnodeOutline::Listings listings;
    const auto follow = [&](const std::string& path) {
        const auto known = before.find(path);
        const bool isDue =
            known == before.end() || (session_.stale.contains(path) && now() >= session_.restsUntil[path]);
        listings[path] = isDue ? list(path) : known->second;
    };
    follow("/");
    // A parent sorts before its children.
    for (const std::string& path : open) {
        const auto parent = listings.find(parentPath(path));
        if (parent != listings.end() && std::ranges::count(parent->second->names, path.substr(path.rfind('/') + 1)) > 0)
            follow(path);
    }
    std::erase_if(session_.stale, [&](const std::string& path) { return !listings.contains(path); });
    if (listings != before) session_.view.outline = std::make_shared<const ZnodeOutline>(std::move(listings));
}

void ZooKeeperBrowser::followSelection(const std::string& path, bool hasChanged) {
    using enum ZnodeContent::State;
    std::shared_ptr<const ZnodeContent>& selected = session_.view.selected;
    if (path.empty()) return selected.reset();
    const bool isSame = selected && selected->path == path;
    if (isSame && !hasChanged && selected->state == kRead) return;
    const ZooKeeperCall call = std::move(read(Kind::kData, {path}, true)[0]);
    const ZnodeContent::State state = call.isDone() ? kRead : call.outcome == Outcome::kNotAllowed ? kForbidden : kGone;
    if (isSame && state != kRead && state == selected->state) return;
    selected = std::make_shared<const ZnodeContent>(
        ZnodeContent{path, state, ZnodePayload::decode(call.data, meaningOfZnode(path, basePath_))});
}

void ZooKeeperBrowser::survey() {
    session_.surveyedAt = now();
    std::vector<std::string> rolls = childrenOf({basePath_ + "/internal-discovery"});
    rolls.push_back(basePath_ + "/announcements");
    session_.view.sessions.clear();
    for (const auto& [path, stat] : statsOf(childrenOf(rolls))) {
        if (stat.owner != 0) session_.view.sessions[stat.owner] = Name(path.substr(path.rfind('/') + 1));
    }
    session_.largeFolders = statsOf(childrenOf({basePath_ + "/segments", basePath_ + "/loadQueue",
                                                basePath_ + "/indexer/tasks", basePath_ + "/indexer/status"}));
    std::erase_if(session_.largeFolders, [](const auto& entry) { return entry.second.numChildren < kManyChildren; });
}

}  // namespace henge
