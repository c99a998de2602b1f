#include "core/query/kernels/Kernels.h"

#include <algorithm>
#include <cstring>

// Highway compiles this file once for each instruction set, and the compiler vectorises the plain loops for it.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/query/kernels/Kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace henge::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A lambda would be compiled for the baseline CPU, so widths are told apart by a macro.
#define HENGE_BY_WIDTH(block, function, ...)                                              \
    switch ((block).width) {                                                              \
        case 1: return function(static_cast<const uint8_t*>((block).data), __VA_ARGS__);  \
        case 2: return function(static_cast<const uint16_t*>((block).data), __VA_ARGS__); \
        case 4: return function(static_cast<const uint32_t*>((block).data), __VA_ARGS__); \
        default: return function(static_cast<const int64_t*>((block).data), __VA_ARGS__); \
    }

HWY_INLINE uint64_t wordOf(const RowSet& set, uint32_t index) {
    uint64_t word = (*set.mask)[index];
    if (index == set.begin / 64) word &= ~uint64_t{0} << (set.begin % 64);
    if (index == set.end / 64) word &= ~(~uint64_t{0} << (set.end % 64));
    return word;
}

uint32_t countRowsKernel(const RowSet& set) {
    if (!set.mask) return set.end - set.begin;
    uint32_t count = 0;
    for (uint32_t i = set.begin / 64; i * 64 < set.end; ++i) count += hwy::PopCount(wordOf(set, i));
    return count;
}

RowList listRowsKernel(const RowSet& set, RowBuffer& buffer) {
    if (!set.mask) return {set.block, set.begin, set.end - set.begin};
    uint16_t* out = buffer.data();
    for (uint32_t i = set.begin / 64; i * 64 < set.end; ++i) {
        uint64_t word = wordOf(set, i);
        uint16_t* const end = out + hwy::PopCount(word);
        // Writing six at a time, past the last set bit, spares most of the mispredicted branches.
        for (; out < end; out += 6) {
            for (int j = 0; j < 6; ++j, word &= word - 1) {
                out[j] = i * 64 + hwy::Num0BitsBelowLS1Bit_Nonzero64(word | uint64_t{1} << 63);
            }
        }
        out = end;
    }
    return {set.block, 0, static_cast<uint32_t>(out - buffer.data()), buffer.data()};
}

HWY_INLINE size_t paddedSize(const Block& block) { return (block.numRows + size_t{63}) / 64 * 64; }

void flagsToMask(const uint8_t* flags, size_t size, RowMask& mask) {
    std::fill(mask.begin() + size / 64, mask.end(), 0);
#if HWY_TARGET == HWY_SCALAR
    std::fill_n(mask.begin(), size / 64, 0);
    for (size_t i = 0; i < size; ++i) mask[i / 64] |= uint64_t{flags[i]} << (i % 64);
#else
    const hn::CappedTag<uint8_t, 64> tag;
    uint8_t bits[sizeof mask + 8];
    for (size_t i = 0; i < size; i += hn::Lanes(tag)) {
        hn::StoreMaskBits(tag, hn::Eq(hn::LoadU(tag, flags + i), hn::Set(tag, 1)), bits + i / 8);
    }
    std::memcpy(mask.data(), bits, size / 8);
#endif
}

template <class T>
void matchRange(const T* HWY_RESTRICT values, size_t size, uint64_t low, uint64_t spread, RowMask& matches) {
    using Unsigned = std::make_unsigned_t<T>;
    uint8_t flags[kBlockRows];
    for (size_t i = 0; i < size; ++i) {
        flags[i] = static_cast<Unsigned>(static_cast<Unsigned>(values[i]) - static_cast<Unsigned>(low)) <=
                   static_cast<Unsigned>(spread);
    }
    flagsToMask(flags, size, matches);
}

void matchIntegersKernel(const Block& block, int64_t low, int64_t high, RowMask& matches) {
    low = std::max(low, block.min);
    high = std::min(high, block.max);
    if (low > high) return matches.fill(0);
    if (low == block.min && high == block.max) return matches.fill(~uint64_t{0});
    const uint64_t spread = static_cast<uint64_t>(high) - static_cast<uint64_t>(low);
    HENGE_BY_WIDTH(block, matchRange, paddedSize(block), low - block.base, spread, matches)
}

template <class T>
void toOrderKeys(const T* HWY_RESTRICT values, size_t size, int64_t* HWY_RESTRICT keys) {
    for (size_t i = 0; i < size; ++i) {
        const double value = values[i];
        const int64_t bits = value != value ? 0x7FF8000000000000 : __builtin_bit_cast(int64_t, value);
        keys[i] = bits < 0 ? bits ^ INT64_MAX : bits;
    }
}

void matchRealsKernel(const Block& block, int64_t low, int64_t high, RowMask& matches) {
    int64_t keys[kBlockRows];
    const size_t size = paddedSize(block);
    if (block.form == Block::Form::kFloat) {
        toOrderKeys(static_cast<const float*>(block.data), size, keys);
    } else {
        toOrderKeys(static_cast<const double*>(block.data), size, keys);
    }
    matchRange(keys, size, low, static_cast<uint64_t>(high) - static_cast<uint64_t>(low), matches);
}

template <class T>
void lookUp(const T* HWY_RESTRICT ids, size_t size, const uint8_t* HWY_RESTRICT table, RowMask& matches) {
    uint8_t flags[kBlockRows];
    for (size_t i = 0; i < size; ++i) flags[i] = table[ids[i]];
    flagsToMask(flags, size, matches);
}

void matchIdsKernel(const Block& block, const uint8_t* table, RowMask& matches) {
    HENGE_BY_WIDTH(block, lookUp, paddedSize(block), table + block.base, matches)
}

template <class T, class Out>
void gather(const T* HWY_RESTRICT values, const RowList& list, Out base, Out* HWY_RESTRICT out) {
    const size_t size = list.size;
    if (const uint16_t* HWY_RESTRICT rows = list.rows) {
        for (size_t i = 0; i < size; ++i) out[i] = base + static_cast<Out>(values[rows[i]]);
    } else {
        values += list.begin;
        for (size_t i = 0; i < size; ++i) out[i] = base + static_cast<Out>(values[i]);
    }
}

void readIdsKernel(const Block& block, const RowList& rows, uint32_t offset, uint32_t* keys) {
    HENGE_BY_WIDTH(block, gather, rows, static_cast<uint32_t>(block.base) + offset, keys)
}

void appendIdsKernel(const Block& block, const RowList& rows, uint32_t multiplier, uint32_t* HWY_RESTRICT keys) {
    uint32_t ids[kBlockRows];
    readIdsKernel(block, rows, 0, ids);
    for (size_t i = 0, size = rows.size; i < size; ++i) keys[i] = keys[i] * multiplier + ids[i];
}

void readIntegersKernel(const Block& block, const RowList& rows, int64_t* values) {
    HENGE_BY_WIDTH(block, gather, rows, block.base, values)
}

void readRealsKernel(const Block& block, const RowList& rows, double* HWY_RESTRICT values) {
    const size_t size = rows.size;
    // Adding -0.0 changes no value, where adding 0.0 would change -0.0.
    if (block.form == Block::Form::kFloat) return gather(static_cast<const float*>(block.data), rows, -0.0, values);
    if (block.form == Block::Form::kDouble) return gather(static_cast<const double*>(block.data), rows, -0.0, values);
    if (block.form == Block::Form::kScaled) {
        uint32_t scaled[kBlockRows];
        readIdsKernel(block, rows, 0, scaled);
        const double divisor = block.divisor;
        for (size_t i = 0; i < size; ++i) values[i] = static_cast<int32_t>(scaled[i]) / divisor;
    } else {
        int64_t integers[kBlockRows];
        readIntegersKernel(block, rows, integers);
        for (size_t i = 0; i < size; ++i) values[i] = static_cast<double>(integers[i]);
    }
}

template <class T>
uint64_t sumMasked(const T* HWY_RESTRICT values, const RowSet& set) {
    using Lane = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
    Lane bitOfLane[32];
    for (int j = 0; j < 32; ++j) bitOfLane[j] = Lane{1} << j;
    // The halves of a 4-byte value are summed apart, so that no lane overflows within a block.
    Lane lows[32] = {};
    Lane highs[32] = {};
    for (uint32_t i = set.begin / 64 * 2; i / 2 * 64 < set.end; ++i) {
        const auto bits = static_cast<uint32_t>(wordOf(set, i / 2) >> (i % 2 * 32));
        for (size_t j = 0; j < 32; ++j) {
            const Lane value = static_cast<Lane>(values[size_t{i} * 32 + j]) & -Lane{(bits & bitOfLane[j]) != 0};
            lows[j] += sizeof(T) == 4 ? value & 0xFFFF : value;
            if (sizeof(T) == 4) highs[j] += value >> 16;
        }
    }
    uint64_t sum = 0;
    for (size_t j = 0; j < 32; ++j) sum += lows[j] + (uint64_t{highs[j]} << 16);
    return sum;
}

template <class T>
int64_t sumPacked(const T* HWY_RESTRICT values, const RowSet& set, int64_t base) {
    const uint32_t count = countRowsKernel(set);
    uint64_t sum = static_cast<uint64_t>(base) * count;
    if (!set.mask) {
        for (size_t i = set.begin; i < set.end; ++i) sum += values[i];
    } else if (count * 8 > set.end - set.begin) {
        sum += sumMasked(values, set);
    } else {
        RowBuffer buffer;
        listRowsKernel(set, buffer);
        for (size_t i = 0; i < count; ++i) sum += values[buffer[i]];
    }
    return static_cast<int64_t>(sum);
}

int64_t sumIntegersKernel(const Block& block, const RowSet& set) {
    if (!set.mask && set.end - set.begin == block.numRows) return block.sum;
    HENGE_BY_WIDTH(block, sumPacked, set, block.base)
}

double sumRealsKernel(std::span<const double> values) {
    // Sixteen sums on every CPU, so that each gives the same answer.
    double sums[16] = {};
    size_t i = 0;
    for (; i + 16 <= values.size(); i += 16) {
        for (size_t j = 0; j < 16; ++j) sums[j] += values.data()[i + j];
    }
    double sum = 0;
    for (const double part : sums) sum += part;
    for (; i < values.size(); ++i) sum += values[i];
    return sum;
}

#undef HENGE_BY_WIDTH

}  // namespace henge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace henge {

HWY_EXPORT(countRowsKernel);
HWY_EXPORT(listRowsKernel);
HWY_EXPORT(matchIntegersKernel);
HWY_EXPORT(matchRealsKernel);
HWY_EXPORT(matchIdsKernel);
HWY_EXPORT(appendIdsKernel);
HWY_EXPORT(readIdsKernel);
HWY_EXPORT(readIntegersKernel);
HWY_EXPORT(readRealsKernel);
HWY_EXPORT(sumIntegersKernel);
HWY_EXPORT(sumRealsKernel);

uint32_t countRows(const RowSet& set) { return HWY_DYNAMIC_DISPATCH(countRowsKernel)(set); }

RowList listRows(const RowSet& set, RowBuffer& buffer) { return HWY_DYNAMIC_DISPATCH(listRowsKernel)(set, buffer); }

void matchIntegers(const Block& block, int64_t low, int64_t high, RowMask& matches) {
    HWY_DYNAMIC_DISPATCH(matchIntegersKernel)(block, low, high, matches);
}

void matchReals(const Block& block, int64_t low, int64_t high, RowMask& matches) {
    HWY_DYNAMIC_DISPATCH(matchRealsKernel)(block, low, high, matches);
}

void matchIds(const Block& block, const uint8_t* table, RowMask& matches) {
    HWY_DYNAMIC_DISPATCH(matchIdsKernel)(block, table, matches);
}

void appendIds(const Block& block, const RowList& rows, uint32_t multiplier, uint32_t* keys) {
    HWY_DYNAMIC_DISPATCH(appendIdsKernel)(block, rows, multiplier, keys);
}

void readIds(const Block& block, const RowList& rows, uint32_t offset, uint32_t* keys) {
    HWY_DYNAMIC_DISPATCH(readIdsKernel)(block, rows, offset, keys);
}

void readIntegers(const Block& block, const RowList& rows, int64_t* values) {
    HWY_DYNAMIC_DISPATCH(readIntegersKernel)(block, rows, values);
}

void readReals(const Block& block, const RowList& rows, double* values) {
    HWY_DYNAMIC_DISPATCH(readRealsKernel)(block, rows, values);
}

int64_t sumIntegers(const Block& block, const RowSet& set) {
    return HWY_DYNAMIC_DISPATCH(sumIntegersKernel)(block, set);
}

double sumReals(std::span<const double> values) { return HWY_DYNAMIC_DISPATCH(sumRealsKernel)(values); }

}  // namespace henge
#endif
