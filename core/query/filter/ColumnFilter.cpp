#include "core/query/filter/ColumnFilter.h"

#include <ranges>

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/segment/Roaring.h"

namespace henge {

namespace {

constexpr size_t kMaxBitmapsPerBlock = 3;
constexpr size_t kMaxRangesCompared = 8;

bool contains(const std::vector<KeyRange>& ranges, int64_t key) {
    const auto found = std::ranges::lower_bound(ranges, key, {}, &KeyRange::high);
    return found != ranges.end() && found->low <= key;
}

int64_t keyOf(const Value& number) {
    const auto* whole = std::get_if<int64_t>(&number);
    return whole ? *whole : orderKey(std::get<double>(toNumber(number, ValueType::kDouble)));
}

/// Reads a few bitmaps block by block, and joins many beforehand.
class BitmapRows final : public RowFilter {
public:
    BitmapRows(const Indexed& bitmaps, const std::vector<IdRange>& ids, RowRange rows, bool isInverted)
        : firstBlock_(rows.firstBlock()), inversion_(isInverted ? ~uint64_t{0} : 0) {
        for (const auto& [begin, end] : ids) {
            for (uint32_t id = begin; id < end; ++id) bitmaps_.push_back(bitmaps[id].value_or(Bytes()));
        }
        if (bitmaps_.size() <= kMaxBitmapsPerBlock) return;
        joined_.resize(size_t{rows.endBlock() - firstBlock_} * kBlockWords);
        for (const Bytes bitmap : bitmaps_) addRoaringRows(bitmap, firstBlock_ * kBlockRows, joined_);
        bitmaps_ = {};
    }

    void match(BlockReader&, uint32_t block, RowMask& matches) const override {
        if (joined_.empty()) {
            matches.fill(0);
            for (const Bytes bitmap : bitmaps_) addRoaringRows(bitmap, block * kBlockRows, matches);
        } else {
            std::copy_n(&joined_[size_t{block - firstBlock_} * kBlockWords], kBlockWords, matches.begin());
        }
        for (uint64_t& word : matches) word ^= inversion_;
    }

private:
    uint32_t firstBlock_;
    uint64_t inversion_;
    std::vector<Bytes> bitmaps_;
    std::vector<uint64_t> joined_;
};

class IdRows final : public RowFilter {
public:
    IdRows(const Column& column, const std::vector<IdRange>& ids, bool passesNull)
        : column_(column), passesNull_(passesNull) {
        if (ids.size() == 1 && !column.isMultiValue()) {
            onlyRange_ = ids[0];
            return;
        }
        table_.resize(column.dictionary.size());
        for (const auto& [begin, end] : ids) std::fill(table_.begin() + begin, table_.begin() + end, 1);
    }

    void match(BlockReader& reader, uint32_t block, RowMask& matches) const override {
        if (onlyRange_)
            return matchIntegers(reader.block(column_, block), onlyRange_->begin, onlyRange_->end - 1, matches);
        if (!column_.isMultiValue()) return matchIds(reader.block(column_, block), table_.data(), matches);
        const IdLists& lists = reader.idLists(column_, block);
        matches.fill(0);
        for (uint32_t row = 0; row + 1 < lists.starts.size(); ++row) {
            uint64_t passes = lists[row].empty() && passesNull_;
            for (const uint32_t id : lists[row]) passes |= table_[id];
            matches[row / 64] |= passes << (row % 64);
        }
    }

private:
    const Column& column_;
    bool passesNull_;
    std::optional<IdRange> onlyRange_;
    std::vector<uint8_t> table_;
};

class NumberRows final : public RowFilter {
public:
    NumberRows(const Column& column, const Predicate& predicate, bool passesNull)
        : column_(column), predicate_(predicate), ranges_(predicate.keyRanges(column.type)), passesNull_(passesNull) {}

    void match(BlockReader& reader, uint32_t index, RowMask& matches) const override {
        const Block& block = reader.block(column_, index);
        matches.fill(0);
        if (ranges_ && ranges_->size() <= kMaxRangesCompared) {
            for (const KeyRange& range : *ranges_) {
                RowMask mask;
                matchRange(block, range, mask);
                for (size_t i = 0; i < kBlockWords; ++i) matches[i] |= mask[i];
            }
        } else {
            for (uint32_t row = 0; row < block.numRows; ++row) {
                matches[row / 64] |= uint64_t{passes(block, row)} << (row % 64);
            }
        }
        for (size_t i = 0; block.nulls && i < kBlockWords; ++i) {
            matches[i] = passesNull_ ? matches[i] | block.nulls[i] : matches[i] & ~block.nulls[i];
        }
    }

private:
    bool passes(const Block& block, uint32_t row) const {
        if (!ranges_) return !block.isNull(row) && predicate_.testString(toText(valueAt(column_, block, row)));
        return contains(*ranges_,
                        column_.type == ValueType::kLong ? block.integerAt(row) : orderKey(block.realAt(row)));
    }

    static void matchRange(const Block& block, KeyRange range, RowMask& mask) {
        if (!block.isPacked()) return matchReals(block, range.low, range.high, mask);
        if (block.form == Block::Form::kScaled) {
            // Scaling keeps the order, so the range is a range of the block's integers too.
            const auto firstWhere = [&](auto isReached) {
                int64_t low = block.min;
                for (int64_t high = block.max + 1; low < high;) {
                    const int64_t middle = low + (high - low) / 2;
                    isReached(orderKey(static_cast<double>(middle) / block.divisor)) ? high = middle : low = middle + 1;
                }
                return low;
            };
            range = {firstWhere([&](int64_t key) { return key >= range.low; }),
                     firstWhere([&](int64_t key) { return key > range.high; }) - 1};
        }
        matchIntegers(block, range.low, range.high, mask);
    }

    const Column& column_;
    const Predicate& predicate_;
    std::optional<std::vector<KeyRange>> ranges_;
    bool passesNull_;
};

void extend(std::vector<IdRange>& ranges, IdRange next) {
    if (next.begin >= next.end) return;
    if (!ranges.empty() && ranges.back().end >= next.begin) {
        ranges.back().end = std::max(ranges.back().end, next.end);
    } else {
        ranges.push_back(next);
    }
}

std::vector<IdRange> passingIds(const Indexed& dictionary, const Predicate& predicate, bool passesNull) {
    std::vector<IdRange> ids;
    if (passesNull && dictionary.size() > 0 && !dictionary[0]) ids.push_back({0, 1});
    if (const auto found = predicate.findIds(dictionary)) {
        for (const IdRange& range : *found) extend(ids, range);
        return ids;
    }
    for (uint32_t id = 0; id < dictionary.size(); ++id) {
        if (const auto entry = dictionary[id]; entry && predicate.testString(*entry)) extend(ids, {id, id + 1});
    }
    return ids;
}

std::vector<IdRange> complement(const std::vector<IdRange>& ids, uint32_t size) {
    std::vector<IdRange> rest;
    uint32_t next = 0;
    for (const auto& [begin, end] : ids) {
        extend(rest, {next, begin});
        next = end;
    }
    extend(rest, {next, size});
    return rest;
}

/// About how many rows of ids could be scanned in the time that reading these bitmaps takes.
size_t costOfBitmaps(const Indexed& bitmaps, const std::vector<IdRange>& ids) {
    size_t numBitmaps = 0;
    size_t numBytes = 0;
    for (const auto& [begin, end] : ids) {
        numBitmaps += end - begin;
        numBytes += bitmaps.numBytesOf(begin, end);
    }
    return numBitmaps <= kMaxBitmapsPerBlock ? 0 : 2 * numBytes + 64 * numBitmaps;
}

std::unique_ptr<RowFilter> bindStrings(const Column& column, const Predicate& predicate, RowRange rows,
                                       bool passesNull) {
    const std::vector<IdRange> ids = passingIds(column.dictionary, predicate, passesNull);
    if (column.bitmaps) {
        const size_t costOfScan = column.isMultiValue() ? SIZE_MAX : rows.size() / (ids.size() == 1 ? 4 : 1);
        if (costOfBitmaps(*column.bitmaps, ids) <= costOfScan) {
            return std::make_unique<BitmapRows>(*column.bitmaps, ids, rows, false);
        }
        const std::vector<IdRange> others = complement(ids, column.dictionary.size());
        if (costOfBitmaps(*column.bitmaps, others) <= costOfScan) {
            return std::make_unique<BitmapRows>(*column.bitmaps, others, rows, true);
        }
    }
    return std::make_unique<IdRows>(column, ids, passesNull);
}

class ColumnFilter final : public Filter {
public:
    ColumnFilter(std::string column, std::shared_ptr<const Predicate> predicate)
        : column_(std::move(column)), predicate_(std::move(predicate)) {}

    std::unique_ptr<RowFilter> bind(FilterBinding binding) const override {
        const Column* column = binding.segment.column(column_);
        const bool isIndexed = binding.isIndexed && column && column->bitmaps;
        const bool passesNull =
            predicate_->testNull(column ? column->type : ValueType::kString, isIndexed) >= binding.least;
        if (!column) return constantRowFilter(passesNull);
        if (column->isString()) return bindStrings(*column, *predicate_, binding.rows, passesNull);
        return std::make_unique<NumberRows>(*column, *predicate_, passesNull);
    }

    bool hasIndexes(const SegmentReader& segment) const override {
        const Column* column = segment.column(column_);
        return !column || column->bitmaps;
    }

    Truth test(const ValueLookup& row) const override {
        const auto [value, type] = row(column_);
        if (isNull(value)) return predicate_->testNull(type, false);
        const auto ranges = type == ValueType::kString ? std::nullopt : predicate_->keyRanges(type);
        const bool passes = ranges ? contains(*ranges, keyOf(value)) : predicate_->testString(toText(value));
        return passes ? Truth::kTrue : Truth::kFalse;
    }

private:
    std::string column_;
    std::shared_ptr<const Predicate> predicate_;
};

}  // namespace

FilterPtr columnFilter(std::string column, std::shared_ptr<const Predicate> predicate) {
    return std::make_shared<ColumnFilter>(std::move(column), std::move(predicate));
}

uint32_t firstIdFrom(const Indexed& dictionary, std::string_view text, bool isStrictlyAbove) {
    uint32_t low = 0;
    for (uint32_t high = dictionary.size(); low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        const auto entry = dictionary[middle];
        entry&& compareAsJava(*entry, text) >= static_cast<int>(isStrictlyAbove) ? high = middle : low = middle + 1;
    }
    return low;
}

Value typedMatchValue(const Json& value, ValueType type, std::string& storage) {
    if (value.isNull()) return {};
    if (value.isArray() || value.isObject()) {
        fail(ErrorCode::kUnsupported, "Henge does not support filters that match arrays or objects.");
    }
    storage = value.asString();
    if (type == ValueType::kString) return storage;
    Value number = toNumber(storage, ValueType::kDouble);
    if (const auto whole = parseLong(storage)) number = *whole;
    if (const std::string word = asciiLower(storage); word == "true" || word == "false")
        number = int64_t{word == "true"};
    return toNumber(number, type == ValueType::kLong ? type : ValueType::kDouble);
}

}  // namespace henge
