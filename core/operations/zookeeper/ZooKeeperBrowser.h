#pragma once

#include <mutex>
#include "core/net/ZooKeeperLink.h"
#include "core/operations/zookeeper/ZnodeView.h"

namespace henge {

/// Reads the part of a ZooKeeper's tree that a person has open, in a session of its own. It never writes. Only open
/// folders and the selected node are watched, and destroying it, which blocks, ends all watches.
class ZooKeeperBrowser {
public:
    /// It connects at the first look. `basePath` is "/a/b", or empty for the root.
    ZooKeeperBrowser(ZooKeeperAccess access, std::string basePath);

    /// Reads what has changed or is newly of interest. It blocks, and only one thread may call at a time. After a
    /// failure the next call starts a new session.
    Result<ZnodeView> look(const ZnodeInterest& interest, const std::stop_token& stop);

    /// Whether a watch has fired since the last look began. Any thread may call.
    bool hasNews() const;

private:
    using Kind = ZooKeeperCall::Kind;

    /// The average length of a folder's names, and how many it had then.
    struct NameLength {
        double numBytes = 0;
        int64_t numChildren = 0;
    };

    /// All that ends with a session.
    struct Session {
        std::unique_ptr<ZooKeeperLink> link;
        ZnodeView view;
        /// The watched paths that have to be read again.
        std::set<std::string> stale;
        /// When each listing may next be read.
        std::map<std::string, Millis> restsUntil;
        std::map<std::string, NameLength> nameLengths;
        std::map<std::string, ZnodeStat> largeFolders;
        std::set<int64_t> seenOwners;
        Millis surveyedAt = 0;
    };

    void connect();
    /// Gives the calls back in the order of `paths`.
    std::vector<ZooKeeperCall> read(Kind kind, const std::vector<std::string>& paths, bool leavesWatch);
    std::vector<std::string> childrenOf(const std::vector<std::string>& paths);
    std::map<std::string, ZnodeStat> statsOf(const std::vector<std::string>& paths);
    int64_t listingBytesOf(const std::string& path, int64_t numChildren);
    std::shared_ptr<const ZnodeListing> list(const std::string& path);
    void followListings(const std::set<std::string>& open);
    void followSelection(const std::string& path, bool hasChanged);
    /// Finds who holds each session, and the long listings, wherever the person is looking.
    void survey();

    ZooKeeperAccess access_;
    const std::string basePath_;
    /// That of the look under way.
    std::stop_token stop_;
    mutable std::mutex mutex_;
    std::set<std::string> fired_;
    bool isLost_ = false;
    /// Last, since its listener uses the above.
    Session session_;
};

}  // namespace henge
