#pragma once

#include <map>
#include <memory>
#include <set>
#include "core/operations/zookeeper/ZnodePayload.h"

namespace henge {

// Paths here leave out the chroot.

std::string childPath(std::string_view parent, std::string_view name);
/// The root's is the root.
std::string parentPath(std::string_view path);

/// What a person is looking at.
struct ZnodeInterest {
    /// Those under a closed folder do not count. The root is always open.
    std::set<std::string> open;
    std::vector<std::string> onScreen;
    std::string selected;

    void openDownTo(std::string path);
    bool operator==(const ZnodeInterest&) const = default;
};

struct ZnodeListing {
    std::string path;
    /// By name; in an election, the leader first.
    std::vector<std::string> names;
    bool isElection = false;
    bool isForbidden = false;
    /// Of the answer that carries it.
    int64_t numBytes = 0;
};

/// The open part of the tree, from the top down.
class ZnodeOutline {
public:
    using Listings = std::map<std::string, std::shared_ptr<const ZnodeListing>, std::less<>>;

    struct Line {
        const ZnodeListing* parent;
        uint32_t index;
        uint32_t depth;

        const std::string& name() const { return parent->names[index]; }
        std::string path() const { return childPath(parent->path, name()); }
        bool isLeader() const { return parent->isElection && index == 0; }
    };

    explicit ZnodeOutline(Listings listings = {});

    const std::vector<Line>& lines() const { return lines_; }
    const Listings& listings() const { return listings_; }
    /// Null unless it is open.
    const ZnodeListing* listingOf(std::string_view path) const;

private:
    void addLines(const ZnodeListing& listing, uint32_t depth);

    Listings listings_;
    std::vector<Line> lines_;
};

struct ZnodeStat {
    /// The session whose end removes it; 0 for a persistent node.
    int64_t owner = 0;
    int32_t numChildren = 0;
    int32_t numDataBytes = 0;
    int32_t version = 0;
    Millis createdAt = 0;
    Millis modifiedAt = 0;
    /// For a closed folder it is reckoned from its names' earlier length, and 0 unless it has many children.
    int64_t numListingBytes = 0;

    /// The longest answer that reading the node takes.
    int64_t numAnswerBytes() const;
    bool operator==(const ZnodeStat&) const = default;
};

struct ZnodeContent {
    enum class State : uint8_t { kRead, kGone, kForbidden };

    std::string path;
    State state = State::kRead;
    ZnodePayload payload;
};

/// One immutable picture of what is of interest.
struct ZnodeView {
    /// What an answer takes besides its content: a header, a length and the node's stat.
    static constexpr int64_t kAnswerOverhead = 16 + 4 + 68;

    std::string basePath;
    std::shared_ptr<const ZnodeOutline> outline = std::make_shared<ZnodeOutline>();
    /// Of the nodes on screen, the selected one, and those of Druid's folders that have many children.
    std::map<std::string, ZnodeStat> stats;
    /// The process that holds each session, for those that have announced themselves.
    std::map<int64_t, Name> sessions;
    /// Null without a selection.
    std::shared_ptr<const ZnodeContent> selected;

    const ZnodeStat* statOf(const std::string& path) const;
    bool operator==(const ZnodeView&) const = default;
};

}  // namespace henge
