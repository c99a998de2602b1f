#pragma once

#include <map>
#include <set>
#include "core/net/ZooKeeperWriter.h"
#include "core/node/ServedSegments.h"
#include "core/node/cluster/MembershipSettings.h"

namespace henge {

/// Lists what a node serves in the children of segments/NAME, for one session. A segment never moves from one child
/// to another, since readers forget it when any child that listed it stops doing so. Methods throw as
/// ZooKeeperWriter's do, and after `check` has passed they carry on from where that left them.
class SegmentAnnouncer {
public:
    SegmentAnnouncer(ZooKeeperWriter& zooKeeper, const MembershipSettings& settings, const ServedSegments& served);

    /// Lists and watches the children, and notes those that must be written again. The first call removes all that
    /// earlier sessions left. False if some are not this session's even so.
    bool check();
    /// Returns once ZooKeeper has every change that was made before the call.
    void publish();
    /// How far that got; empty if segments are not announced.
    std::optional<ChangeCounter> position() const { return position_; }

    bool concerns(const std::string& path) const { return path == folder_; }

private:
    struct Listed {
        /// It shares its text with the node's own.
        SegmentDescriptor segment;
        size_t batch = 0;

        auto operator<=>(const Listed& other) const { return segment.id() <=> other.segment.id(); }
        auto operator<=>(const SegmentId& id) const { return segment.id() <=> id; }
    };

    struct Batch {
        /// In `listed_`.
        std::vector<const SegmentDescriptor*> segments;
        size_t numBytes = 0;
        bool isInZooKeeper = false;
    };

    void takeChanges();
    void add(const SegmentDescriptor& segment);
    void remove(const SegmentId& id);
    void flush();
    void write(const std::vector<size_t>& numbers, std::vector<ZooKeeperCall> calls);
    std::string nameOf(size_t number) const;
    std::string payloadOf(const Batch& batch) const;
    std::string textOf(const SegmentDescriptor& segment) const;

    ZooKeeperWriter& zooKeeper_;
    const MembershipSettings& settings_;
    const ServedSegments& served_;
    const std::string folder_;
    const size_t maxBatchBytes_;
    bool hasCleared_ = false;
    std::optional<ChangeCounter> position_;
    /// By the number in their names.
    std::map<size_t, Batch> batches_;
    size_t nextNumber_ = 0;
    std::set<Listed, std::less<>> listed_;
    std::set<size_t> withRoom_;
    std::set<size_t> unwritten_;
};

}  // namespace henge
