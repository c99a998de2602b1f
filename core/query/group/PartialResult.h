#pragma once

#include <memory>
#include <vector>

#include "core/base/ThreadPool.h"
#include "core/query/aggregate/Aggregator.h"

namespace henge {

/// Distinct values in order: either a segment's own dictionary, or a list.
class KeyDictionary {
public:
    explicit KeyDictionary(const Indexed& stored) : stored_(&stored) {}
    explicit KeyDictionary(std::vector<Value> values) : values_(std::move(values)) {}

    uint32_t size() const { return stored_ ? stored_->size() : values_.size(); }
    Value operator[](uint32_t id) const { return stored_ ? stringValue((*stored_)[id]) : values_[id]; }
    bool isSameAs(const KeyDictionary& other) const { return stored_ && stored_ == other.stored_; }

private:
    const Indexed* stored_ = nullptr;
    std::vector<Value> values_;
};

/// One dimension's value in each group. Ids order as their values do.
struct KeyColumn {
    KeyDictionary dictionary;
    std::vector<uint32_t> ids;

    Value operator[](uint32_t group) const { return dictionary[ids[group]]; }
};

using Aggregators = std::vector<NamedAggregator>;

/// Unfinalized states by group. Groups are distinct, and ordered by time bucket and then by each key.
/// A scan of any rows yields one, and any two of the same query merge.
struct PartialResult {
    /// With no groups.
    PartialResult(size_t numKeys, const Aggregators& aggregators);

    uint32_t size() const { return times.size(); }

    std::vector<Millis> times;
    std::vector<KeyColumn> keys;
    std::vector<std::unique_ptr<States>> states;
    /// What the text in keys and states points into.
    std::vector<std::shared_ptr<const void>> owners;
};

/// `parts` is not empty, and is in the order of its rows.
PartialResult mergePartials(std::vector<PartialResult> parts, const Aggregators& aggregators, ThreadPool& pool);

/// Keeps the listed groups, in that order. Neighbours with equal times and keys become one.
PartialResult selectGroups(PartialResult from, std::span<const uint32_t> groups, const Aggregators& aggregators);

/// Replaces each id, all below `limit`, by its rank among those used, and gives the used ids in order.
std::vector<uint32_t> compactIds(std::vector<uint32_t>& ids, uint32_t limit);

/// 0, 1, 2 and so on.
std::vector<uint32_t> ascendingIndexes(size_t size);

}  // namespace henge
