#pragma once

#include <absl/container/flat_hash_map.h>

#include "core/query/group/GroupScan.h"

namespace henge {

/// Gives each distinct key the next number.
class KeyNumbering {
public:
    uint32_t numberOf(uint64_t key) {
        const auto [entry, isNew] = numbers_.try_emplace(key, static_cast<uint32_t>(keys_.size()));
        if (isNew) keys_.push_back(key);
        return entry->second;
    }

    const std::vector<uint64_t>& keys() const { return keys_; }

private:
    absl::flat_hash_map<uint64_t, uint32_t> numbers_;
    std::vector<uint64_t> keys_;
};

/// Turns one dimension's rows into ids during one thread's scan, and the ids into values once it has ended.
/// Strings keep their dictionary ids; numbers are numbered as they are met.
class DimensionScan {
public:
    /// `column` is null if the segment lacks it.
    DimensionScan(const Column* column, ValueType outputType);

    const Column* column() const { return column_; }
    bool isMultiValue() const { return column_ && column_->isMultiValue(); }

    /// All ids are below it. Empty for numbers.
    std::optional<uint32_t> cardinality() const;

    /// The id under which an empty multi-value row is grouped.
    uint32_t nullId() const { return nullId_; }

    /// For a column that is not multi-value.
    void read(BlockReader& reader, const RowList& rows, uint32_t* ids);

    /// Whether ids order as their output values do, each for a value of its own.
    bool keepsOrder() const;

    /// Text that it makes is kept by a new entry of `owners`.
    KeyColumn toKeys(std::vector<uint32_t> ids, std::vector<std::shared_ptr<const void>>& owners) const;

private:
    Value valueOf(uint32_t id) const;

    const Column* column_;
    ValueType outputType_;
    uint32_t nullId_ = 0;
    KeyNumbering numbers_;
};

}  // namespace henge
