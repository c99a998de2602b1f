#include "core/query/group/Dimension.h"

#include <deque>

#include "core/base/Numbers.h"

namespace henge {

DimensionScan::DimensionScan(const Column* column, ValueType outputType) : column_(column), outputType_(outputType) {
    if (isMultiValue() && (column->dictionary.size() == 0 || column->dictionary[0]))
        nullId_ = column->dictionary.size();
}

std::optional<uint32_t> DimensionScan::cardinality() const {
    if (!column_) return 1;
    return column_->isString() ? std::optional(std::max(column_->dictionary.size(), nullId_ + 1)) : std::nullopt;
}

void DimensionScan::read(BlockReader& reader, const RowList& rows, uint32_t* ids) {
    if (!column_) {
        std::fill_n(ids, rows.size, 0);
        return;
    }
    const Block& block = reader.block(*column_, rows.block);
    if (column_->isString()) return readIds(block, rows, 0, ids);
    std::array<int64_t, kBlockRows> keys;
    if (column_->type == ValueType::kLong) {
        readIntegers(block, rows, keys.data());
    } else {
        std::array<double, kBlockRows> reals;
        readReals(block, rows, reals.data());
        std::transform(reals.begin(), reals.begin() + rows.size, keys.begin(), orderKey);
    }
    for (uint32_t i = 0; i < rows.size; ++i) ids[i] = block.isNull(rows[i]) ? 0 : numbers_.numberOf(keys[i]) + 1;
}

Value DimensionScan::valueOf(uint32_t id) const {
    if (column_->isString()) return id < column_->dictionary.size() ? stringValue(column_->dictionary[id]) : Value();
    if (id == 0) return {};
    const auto key = static_cast<int64_t>(numbers_.keys()[id - 1]);
    return column_->type == ValueType::kLong ? Value(key) : toNumber(fromOrderKey(key), column_->type);
}

bool DimensionScan::keepsOrder() const {
    return !column_ ||
           (column_->isString() && outputType_ == ValueType::kString && nullId_ == 0 && column_->dictionary.size() > 0);
}

KeyColumn DimensionScan::toKeys(std::vector<uint32_t> ids, std::vector<std::shared_ptr<const void>>& owners) const {
    if (!column_) return {KeyDictionary(std::vector<Value>(1)), std::move(ids)};
    if (keepsOrder()) return {KeyDictionary(column_->dictionary), std::move(ids)};

    const auto texts = std::make_shared<std::deque<std::string>>();
    std::vector<Value> values;
    for (const uint32_t id : compactIds(ids, cardinality().value_or(numbers_.keys().size() + 1))) {
        Value value = valueOf(id);
        if (outputType_ != ValueType::kString) {
            value = toNumber(value, outputType_);
        } else if (!isNull(value) && !column_->isString()) {
            value = texts->emplace_back(toText(value));
        }
        values.push_back(value);
    }
    if (!texts->empty()) owners.push_back(texts);

    std::vector<uint32_t> order = ascendingIndexes(values.size());
    std::ranges::sort(order,
                      [&](uint32_t left, uint32_t right) { return compareValues(values[left], values[right]) < 0; });
    std::vector<Value> distinct;
    std::vector<uint32_t> ranks(values.size());
    for (const uint32_t index : order) {
        if (distinct.empty() || compareValues(distinct.back(), values[index]) != 0) distinct.push_back(values[index]);
        ranks[index] = distinct.size() - 1;
    }
    for (uint32_t& id : ids) id = ranks[id];
    return {KeyDictionary(std::move(distinct)), std::move(ids)};
}

}  // namespace henge
