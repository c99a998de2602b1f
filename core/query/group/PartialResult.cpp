#include "core/query/group/PartialResult.h"

#include <numeric>

#include "core/base/Numbers.h"

namespace henge {

namespace {

/// Rewrites the ids of both columns for one dictionary, which it gives.
KeyDictionary unifyKeys(KeyColumn& left, KeyColumn& right) {
    if (left.dictionary.isSameAs(right.dictionary) || right.ids.empty()) return std::move(left.dictionary);
    std::vector<uint32_t> lefts = compactIds(left.ids, left.dictionary.size());
    std::vector<uint32_t> rights = compactIds(right.ids, right.dictionary.size());
    std::vector<Value> values;
    values.reserve(lefts.size() + rights.size());
    for (size_t l = 0, r = 0; l < lefts.size() || r < rights.size();) {
        const bool hasLeft = l < lefts.size();
        const bool hasRight = r < rights.size();
        const Value leftValue = hasLeft ? left.dictionary[lefts[l]] : Value();
        const Value rightValue = hasRight ? right.dictionary[rights[r]] : Value();
        const int order = hasLeft && hasRight ? compareValues(leftValue, rightValue) : threeWay(hasRight, hasLeft);
        if (order <= 0) lefts[l++] = values.size();
        if (order >= 0) rights[r++] = values.size();
        values.push_back(order <= 0 ? leftValue : rightValue);
    }
    for (uint32_t& id : left.ids) id = lefts[id];
    for (uint32_t& id : right.ids) id = rights[id];
    return KeyDictionary(std::move(values));
}

int compareGroups(const PartialResult& left, uint32_t l, const PartialResult& right, uint32_t r) {
    int order = threeWay(left.times[l], right.times[r]);
    for (size_t key = 0; order == 0 && key < left.keys.size(); ++key) {
        order = threeWay(left.keys[key].ids[l], right.keys[key].ids[r]);
    }
    return order;
}

/// Combines `groups` of `from` into `targets` of `into`, whose dictionaries already fit.
void place(const PartialResult& from, std::span<const uint32_t> groups, std::span<const uint32_t> targets,
           PartialResult& into) {
    for (size_t i = 0; i < groups.size(); ++i) into.times[targets[i]] = from.times[groups[i]];
    for (size_t key = 0; key < from.keys.size(); ++key) {
        for (size_t i = 0; i < groups.size(); ++i) into.keys[key].ids[targets[i]] = from.keys[key].ids[groups[i]];
    }
    for (size_t i = 0; i < from.states.size(); ++i) into.states[i]->merge(*from.states[i], groups, targets);
    for (const auto& owner : from.owners) {
        if (into.owners.empty() || into.owners.back() != owner) into.owners.push_back(owner);
    }
}

void resize(PartialResult& result, size_t numGroups) {
    result.times.resize(numGroups);
    for (KeyColumn& key : result.keys) key.ids.resize(numGroups);
    for (const auto& states : result.states) states->resize(numGroups);
}

PartialResult mergePair(PartialResult left, PartialResult right, const Aggregators& aggregators) {
    if (left.size() == 0) return right;
    if (right.size() == 0) return left;
    PartialResult merged(left.keys.size(), aggregators);
    for (size_t key = 0; key < left.keys.size(); ++key) {
        merged.keys[key].dictionary = unifyKeys(left.keys[key], right.keys[key]);
    }
    std::vector<uint32_t> leftTargets(left.size());
    std::vector<uint32_t> rightTargets(right.size());
    uint32_t numGroups = 0;
    for (uint32_t l = 0, r = 0; l < left.size() || r < right.size(); ++numGroups) {
        const bool hasLeft = l < left.size();
        const bool hasRight = r < right.size();
        const int order = hasLeft && hasRight ? compareGroups(left, l, right, r) : threeWay(hasRight, hasLeft);
        if (order <= 0) leftTargets[l++] = numGroups;
        if (order >= 0) rightTargets[r++] = numGroups;
    }
    resize(merged, numGroups);
    const std::vector<uint32_t> indexes = ascendingIndexes(std::max(left.size(), right.size()));
    place(left, std::span(indexes).first(left.size()), leftTargets, merged);
    place(right, std::span(indexes).first(right.size()), rightTargets, merged);
    return merged;
}

}  // namespace

PartialResult::PartialResult(size_t numKeys, const Aggregators& aggregators)
    : keys(numKeys, {KeyDictionary(std::vector<Value>()), {}}) {
    for (const NamedAggregator& named : aggregators) states.push_back(named.aggregator->makeStates());
}

PartialResult mergePartials(std::vector<PartialResult> parts, const Aggregators& aggregators, ThreadPool& pool) {
    for (size_t step = 1; step < parts.size(); step *= 2) {
        const auto mergeAt = [&](size_t pair) {
            const size_t left = 2 * step * pair;
            parts[left] = mergePair(std::move(parts[left]), std::move(parts[left + step]), aggregators);
        };
        const size_t numPairs = (parts.size() + step - 1) / (2 * step);
        size_t numGroups = 0;
        for (size_t i = 0; i < parts.size(); i += step) numGroups += parts[i].size();
        if (numGroups > 4096) {
            pool.forEach(numPairs, mergeAt);
        } else {
            for (size_t pair = 0; pair < numPairs; ++pair) mergeAt(pair);
        }
    }
    return std::move(parts[0]);
}

PartialResult selectGroups(PartialResult from, std::span<const uint32_t> groups, const Aggregators& aggregators) {
    std::vector<uint32_t> targets(groups.size());
    for (size_t i = 1; i < groups.size(); ++i) {
        targets[i] = targets[i - 1] + (compareGroups(from, groups[i - 1], from, groups[i]) != 0);
    }
    PartialResult result(from.keys.size(), aggregators);
    resize(result, groups.empty() ? 0 : targets.back() + 1);
    place(from, groups, targets, result);
    for (size_t key = 0; key < from.keys.size(); ++key)
        result.keys[key].dictionary = std::move(from.keys[key].dictionary);
    return result;
}

std::vector<uint32_t> compactIds(std::vector<uint32_t>& ids, uint32_t limit) {
    std::vector<uint32_t> used;
    if (ids.size() < limit / 32) {
        used = ids;
        std::ranges::sort(used);
        used.erase(std::unique(used.begin(), used.end()), used.end());
        for (uint32_t& id : ids) id = std::ranges::lower_bound(used, id) - used.begin();
        return used;
    }
    std::vector<uint32_t> ranks(limit);
    for (const uint32_t id : ids) ranks[id] = 1;
    used.resize(std::min<size_t>(ids.size(), limit) + 1);
    uint32_t numUsed = 0;
    for (uint32_t id = 0; id < limit; ++id) {
        used[numUsed] = id;
        numUsed += std::exchange(ranks[id], numUsed);
    }
    used.resize(numUsed);
    for (uint32_t& id : ids) id = ranks[id];
    return used;
}

std::vector<uint32_t> ascendingIndexes(size_t size) {
    std::vector<uint32_t> indexes(size);
    std::iota(indexes.begin(), indexes.end(), 0);
    return indexes;
}

}  // namespace henge
