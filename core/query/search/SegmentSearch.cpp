#include "core/query/search/SegmentSearch.h"

#include <absl/container/flat_hash_map.h>

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/query/read/TimeIndex.h"
#include "core/segment/Roaring.h"

namespace henge {

namespace {

struct SearchedColumn {
    std::string name;
    const Column* column;
};

class SliceSearch {
public:
    SliceSearch(const SearchSpec& spec, const SegmentReader& segment, const Interval& interval,
                const Execution& execution)
        : spec_(spec), execution_(execution), range_(TimeIndex(segment.time(), reader_).rowsIn(interval)) {
        isWhole_ = !spec.filter && range_.size() == segment.time().numRows();
        if (!spec.filter || range_.size() == 0) return;
        const auto filter = spec.filter->bind({segment, range_});
        masks_.resize(range_.endBlock() - range_.firstBlock());
        for (uint32_t i = 0; i < masks_.size(); ++i) {
            if (i % 64 == 0) execution.check();
            filter->match(reader_, range_.firstBlock() + i, masks_[i]);
        }
    }

    SearchCounts byValue(const std::vector<SearchedColumn>& columns) {
        SearchCounts hits(spec_.order);
        for (const auto& [name, column] : columns) {
            const bool readsBitmaps = isWhole_ && column->bitmaps;
            std::vector<uint32_t> counts;
            for (uint32_t id = 0; id < column->dictionary.size(); ++id) {
                if (id % 4096 == 0) execution_.check();
                const std::optional<Bytes> value = column->dictionary[id];
                if ((!counts.empty() && counts[id] == 0) || !accepts(value)) continue;
                if (!readsBitmaps && counts.empty()) counts = countRowsById(*column);
                const int64_t count =
                    readsBitmaps ? countRoaringRows((*column->bitmaps)[id].value_or(Bytes())) : counts[id];
                if (count > 0) hits[{name, std::optional<std::string>(value)}] += count;
                if (hits.size() >= spec_.limit) return hits;
            }
        }
        return hits;
    }

    SearchCounts byRow(const std::vector<SearchedColumn>& columns, size_t limit) {
        SearchCounts hits(spec_.order);
        // For each column, the count of each id or number that has been met; null if it is no hit.
        std::vector<absl::flat_hash_map<std::optional<int64_t>, int64_t*>> countOf(columns.size());
        const auto add = [&](size_t index, std::optional<int64_t> key, const Value& value) {
            const auto [entry, isNew] = countOf[index].try_emplace(key, nullptr);
            if (isNew) {
                const auto text = isNull(value) ? std::nullopt : std::optional(toText(value));
                if (accepts(text)) entry->second = &hits[{columns[index].name, text}];
            }
            if (entry->second) ++*entry->second;
            return hits.size() < limit;
        };
        forEachRow([&](uint32_t block, uint32_t row) {
            for (size_t index = 0; index < columns.size(); ++index) {
                const Column& column = *columns[index].column;
                if (!column.isString()) {
                    const Value value = valueAt(column, reader_.block(column, block), row);
                    if (!add(index, keyOfNumber(value), value)) return false;
                    continue;
                }
                for (const uint32_t id : idsAt(column, block, row)) {
                    if (!add(index, id, stringValue(column.dictionary[id]))) return false;
                }
            }
            return true;
        });
        return hits;
    }

private:
    static std::optional<int64_t> keyOfNumber(const Value& value) {
        if (isNull(value)) return std::nullopt;
        if (const auto* whole = std::get_if<int64_t>(&value)) return *whole;
        return orderKey(std::holds_alternative<float>(value) ? std::get<float>(value) : std::get<double>(value));
    }

    bool accepts(std::optional<std::string_view> value) const {
        return !spec_.predicate || (value && spec_.predicate->testString(*value));
    }

    /// Valid until the next call.
    std::span<const uint32_t> idsAt(const Column& column, uint32_t block, uint32_t row) {
        if (column.isMultiValue()) return reader_.idLists(column, block)[row];
        readIds(reader_.block(column, block), {block, row, 1}, 0, &onlyId_);
        return {&onlyId_, 1};
    }

    /// Calls `visit` with each block's passing rows, until it gives false.
    template <class Visit>
    void forEachBlock(Visit visit) {
        for (uint32_t block = range_.firstBlock(); block < range_.endBlock(); ++block) {
            if (block % 16 == 0) execution_.check();
            RowBuffer buffer;
            const RowMask* mask = masks_.empty() ? nullptr : &masks_[block - range_.firstBlock()];
            const RowList rows = listRows(range_.within(block, mask), buffer);
            if (rows.size > 0 && !visit(rows)) return;
        }
    }

    template <class Visit>
    void forEachRow(Visit visit) {
        forEachBlock([&](const RowList& rows) {
            for (uint32_t i = 0; i < rows.size; ++i) {
                if (!visit(rows.block, rows[i])) return false;
            }
            return true;
        });
    }

    /// What the column's bitmaps would give: a row counts once for each of its values, and an empty one as null.
    std::vector<uint32_t> countRowsById(const Column& column) {
        std::vector<uint32_t> counts(column.dictionary.size());
        if (!column.isMultiValue()) {
            forEachBlock([&](const RowList& rows) {
                std::array<uint32_t, kBlockRows> ids;
                readIds(reader_.block(column, rows.block), rows, 0, ids.data());
                for (uint32_t i = 0; i < rows.size; ++i) ++counts[ids[i]];
                return true;
            });
            return counts;
        }
        std::vector<uint32_t> lastRowOf(counts.size(), UINT32_MAX);
        const bool hasNull = !column.dictionary[0];
        forEachRow([&](uint32_t block, uint32_t row) {
            const auto ids = idsAt(column, block, row);
            if (ids.empty() && hasNull) ++counts[0];
            const uint32_t segmentRow = block * kBlockRows + row;
            for (const uint32_t id : ids) {
                if (std::exchange(lastRowOf[id], segmentRow) != segmentRow) ++counts[id];
            }
            return true;
        });
        return counts;
    }

    const SearchSpec& spec_;
    const Execution& execution_;
    BlockReader reader_;
    RowRange range_;
    bool isWhole_ = false;
    /// One for each block of the range, if there is a filter.
    std::vector<RowMask> masks_;
    uint32_t onlyId_ = 0;
};

std::vector<SearchedColumn> columnsToSearch(const SearchSpec& spec, const SegmentReader& segment) {
    std::vector<SearchedColumn> columns;
    const auto add = [&](const std::string& name, const std::string& outputName) {
        if (const Column* column = segment.column(name)) columns.push_back({outputName, column});
    };
    for (const DimensionSpec& dimension : spec.dimensions) add(dimension.column, dimension.outputName);
    if (!spec.dimensions.empty()) return columns;
    for (const std::string& name : segment.dimensions()) add(name, name);
    return columns;
}

}  // namespace

bool SearchHitOrder::operator()(const SearchHit& left, const SearchHit& right) const {
    const int byValue = left.value && right.value ? compareStrings(order, *left.value, *right.value)
                                                  : threeWay(left.value.has_value(), right.value.has_value());
    return (byValue != 0 ? byValue : compareAsJava(left.dimension, right.dimension)) < 0;
}

SearchCounts searchSlice(const SearchSpec& spec, const SegmentSlice& slice, const Execution& execution) {
    const auto segment = slice.open();
    return segment->guarded([&] {
        std::vector<SearchedColumn> indexed;
        std::vector<SearchedColumn> scanned;
        for (SearchedColumn& each : columnsToSearch(spec, *segment)) {
            (spec.usesIndexes && each.column->isIndexed ? indexed : scanned).push_back(std::move(each));
        }
        if (spec.filter && !spec.filter->hasIndexes(*segment)) {
            std::ranges::move(std::exchange(indexed, {}), std::back_inserter(scanned));
        }
        SliceSearch search(spec, *segment, slice.interval, execution);
        SearchCounts hits = search.byValue(indexed);
        if (!scanned.empty()) hits.merge(search.byRow(scanned, spec.limit - hits.size()));
        keepFirstHits(hits, spec.limit);
        return hits;
    });
}

void keepFirstHits(SearchCounts& hits, size_t count) {
    while (hits.size() > count) hits.erase(std::prev(hits.end()));
}

}  // namespace henge
