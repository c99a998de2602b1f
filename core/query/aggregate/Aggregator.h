#pragma once

#include <memory>
#include <span>

#include "core/base/Json.h"
#include "core/query/Value.h"
#include "core/query/read/BlockReader.h"
#include "core/segment/SegmentReader.h"

namespace henge {

/// One aggregator's unfinalized states, a slot for each group. A new slot has seen no rows.
class States {
public:
    virtual ~States() = default;

    virtual void resize(size_t numSlots) = 0;

    /// Combines `from[fromSlots[i]]` into `toSlots[i]`. `from` is the same aggregator's, and holds later rows.
    virtual void merge(const States& from, std::span<const uint32_t> fromSlots, std::span<const uint32_t> toSlots) = 0;

    /// Says that the states now hold a whole segment, where Druid would hand them on as result rows.
    virtual void endSegment() {}

    virtual Value finalValue(uint32_t slot) const = 0;

    /// In the form that a Broker merges.
    virtual void writeState(ValueWriter& writer, uint32_t slot) const { writeValue(writer, finalValue(slot)); }

    /// The states themselves, if they are counts.
    virtual const int64_t* counts() const { return nullptr; }
};

/// An aggregator bound to one segment. Any thread may call, each with states of its own.
class Accumulator {
public:
    virtual ~Accumulator() = default;

    /// Adds each row to its own slot.
    virtual void addEach(BlockReader& reader, const RowList& rows, const uint32_t* slots, States& states) const = 0;

    /// Adds all the rows to one slot.
    virtual void addAll(BlockReader& reader, const RowSet& rows, uint32_t slot, States& states) const;
};

class Aggregator {
public:
    virtual ~Aggregator() = default;

    virtual ValueType resultType() const = 0;
    /// Whether the state is the final value, which post-aggregators can then use.
    virtual bool hasPlainState() const { return true; }
    virtual bool countsEveryRow() const { return false; }

    virtual std::unique_ptr<States> makeStates() const = 0;

    /// Null if the segment can add nothing.
    virtual std::unique_ptr<Accumulator> bind(const SegmentReader& segment, RowRange rows) const = 0;
};

struct NamedAggregator {
    std::string name;
    std::shared_ptr<const Aggregator> aggregator;
};

/// Throws kInvalidInput or kUnsupported.
NamedAggregator parseAggregator(const Json& json);

/// The rows of a list that pass `keeps`, with their slots.
class KeptRows {
public:
    template <class Keeps>
    KeptRows(const RowList& all, const uint32_t* allSlots, Keeps keeps) : rows_{all.block, 0, 0, buffer_.data()} {
        uint32_t size = 0;
        for (uint32_t i = 0; i < all.size; ++i) {
            const uint32_t row = all[i];
            buffer_[size] = row;
            slots_[size] = allSlots[i];
            size += keeps(row);
        }
        rows_.size = size;
    }

    const RowList& rows() const { return rows_; }
    const uint32_t* slots() const { return slots_.data(); }

private:
    RowBuffer buffer_;
    std::array<uint32_t, kBlockRows> slots_;
    RowList rows_;
};

}  // namespace henge
