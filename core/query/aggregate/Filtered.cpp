#include "core/query/aggregate/AggregatorParsers.h"
#include "core/query/filter/Filter.h"

namespace henge {

namespace {

class FilteredAccumulator final : public Accumulator {
public:
    FilteredAccumulator(std::unique_ptr<RowFilter> filter, std::unique_ptr<Accumulator> inner)
        : filter_(std::move(filter)), inner_(std::move(inner)) {}

    void addEach(BlockReader& reader, const RowList& rows, const uint32_t* slots, States& states) const override {
        const RowMask& matches = matchesIn(reader, rows.block);
        const KeptRows kept(rows, slots, [&](uint32_t row) { return hasBit(matches.data(), row); });
        if (kept.rows().size > 0) inner_->addEach(reader, kept.rows(), kept.slots(), states);
    }

    void addAll(BlockReader& reader, const RowSet& rows, uint32_t slot, States& states) const override {
        RowMask mask = matchesIn(reader, rows.block);
        for (size_t i = 0; rows.mask && i < kBlockWords; ++i) mask[i] &= (*rows.mask)[i];
        if (!isEmpty(mask)) inner_->addAll(reader, {rows.block, rows.begin, rows.end, &mask}, slot, states);
    }

private:
    /// A block comes once for each time bucket in it, and is matched only the first time.
    const RowMask& matchesIn(BlockReader& reader, uint32_t block) const {
        BlockReader::KeptMask& kept = reader.keptMask(this);
        if (kept.block != block) filter_->match(reader, block, kept.mask);
        kept.block = block;
        return kept.mask;
    }

    std::unique_ptr<RowFilter> filter_;
    std::unique_ptr<Accumulator> inner_;
};

class Filtered final : public Aggregator {
public:
    Filtered(FilterPtr filter, std::shared_ptr<const Aggregator> inner)
        : filter_(std::move(filter)), inner_(std::move(inner)) {}

    ValueType resultType() const override { return inner_->resultType(); }
    bool hasPlainState() const override { return inner_->hasPlainState(); }
    std::unique_ptr<States> makeStates() const override { return inner_->makeStates(); }

    std::unique_ptr<Accumulator> bind(const SegmentReader& segment, RowRange rows) const override {
        auto inner = inner_->bind(segment, rows);
        if (!inner) return nullptr;
        return std::make_unique<FilteredAccumulator>(filter_->bind({segment, rows, Truth::kTrue, false}),
                                                     std::move(inner));
    }

private:
    FilterPtr filter_;
    std::shared_ptr<const Aggregator> inner_;
};

}  // namespace

NamedAggregator parseFiltered(const Json& json) {
    const NamedAggregator inner = parseAggregator(json.required("aggregator"));
    const std::string name = json.optionalText("name").value_or("");
    return {name.empty() ? inner.name : name,
            std::make_shared<Filtered>(parseFilter(json.required("filter")), inner.aggregator)};
}

}  // namespace henge
