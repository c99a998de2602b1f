#pragma once

#include <span>

#include "core/segment/Block.h"

namespace henge {

/// The rows of one block from `begin` up to `end` that are also in `mask`, if there is one.
struct RowSet {
    uint32_t block;
    uint32_t begin;
    uint32_t end;
    const RowMask* mask = nullptr;
};

/// `size` rows of one block: those in `rows`, which may repeat, or else those from `begin` on.
struct RowList {
    uint32_t block;
    uint32_t begin;
    uint32_t size;
    const uint16_t* rows = nullptr;

    uint32_t operator[](uint32_t index) const { return rows ? rows[index] : begin + index; }
};

/// Room for the rows of a block, and for the few that `listRows` writes past its end.
using RowBuffer = std::array<uint16_t, kBlockRows + 16>;

// Each of these runs the version that suits the CPU. None reads `Block::nulls`.

uint32_t countRows(const RowSet& set);
RowList listRows(const RowSet& set, RowBuffer& buffer);

/// Marks the rows of a packed block whose integer lies from `low` to `high`, both included.
void matchIntegers(const Block& block, int64_t low, int64_t high, RowMask& matches);
/// The same for the `orderKey` of a float or double block.
void matchReals(const Block& block, int64_t low, int64_t high, RowMask& matches);
/// Marks the rows whose id has a 1 in `table`.
void matchIds(const Block& block, const uint8_t* table, RowMask& matches);

/// keys[i] = keys[i] * multiplier + id of row i
void appendIds(const Block& block, const RowList& rows, uint32_t multiplier, uint32_t* keys);
/// keys[i] = offset + id of row i
void readIds(const Block& block, const RowList& rows, uint32_t offset, uint32_t* keys);
/// Of a kInteger block.
void readIntegers(const Block& block, const RowList& rows, int64_t* values);
void readReals(const Block& block, const RowList& rows, double* values);

/// Of a packed block. It wraps.
int64_t sumIntegers(const Block& block, const RowSet& set);
double sumReals(std::span<const double> values);

}  // namespace henge
