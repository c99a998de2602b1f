#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace henge {

inline constexpr uint32_t kBlockRows = 4096;
inline constexpr uint32_t kBlockWords = kBlockRows / 64;

/// One bit for each row of a block.
using RowMask = std::array<uint64_t, kBlockWords>;

inline bool isEmpty(const RowMask& mask) {
    uint64_t any = 0;
    for (const uint64_t word : mask) any |= word;
    return any == 0;
}

inline bool hasBit(const uint64_t* words, size_t bit) { return words[bit / 64] >> (bit % 64) & 1; }

/// Up to kBlockRows consecutive values in the form that scans fastest. `data` is padded to a multiple of 64 rows.
struct Block {
    enum class Form : uint8_t {
        /// value = base + data[row], where data is unsigned and `width` bytes wide. At width 8, base is 0.
        kInteger,
        /// value = (base + data[row]) / divisor, which gives back the stored double exactly.
        kScaled,
        kFloat,
        kDouble,
    };

    const void* data = nullptr;
    /// Null unless a row is null. Null rows hold 0.
    const uint64_t* nulls = nullptr;
    int64_t base = 0;
    /// For kInteger and kScaled: of base + data[row] over all rows. The sum wraps.
    int64_t min = 0;
    int64_t max = 0;
    int64_t sum = 0;
    double divisor = 1;
    uint32_t numRows = 0;
    Form form = Form::kInteger;
    uint8_t width = 8;

    bool isPacked() const { return form == Form::kInteger || form == Form::kScaled; }
    bool isNull(uint32_t row) const { return nulls && hasBit(nulls, row); }

    /// Calls `visit` with a packed block's data as a typed pointer.
    template <class Visit>
    [[gnu::always_inline]] decltype(auto) withPacked(Visit&& visit) const {
        switch (width) {
            case 1: return visit(static_cast<const uint8_t*>(data));
            case 2: return visit(static_cast<const uint16_t*>(data));
            case 4: return visit(static_cast<const uint32_t*>(data));
            default: return visit(static_cast<const int64_t*>(data));
        }
    }

    int64_t integerAt(uint32_t row) const {
        return base + withPacked([&](const auto* packed) { return static_cast<int64_t>(packed[row]); });
    }

    double realAt(uint32_t row) const {
        if (form == Form::kFloat) return static_cast<const float*>(data)[row];
        if (form == Form::kDouble) return static_cast<const double*>(data)[row];
        return static_cast<double>(integerAt(row)) / divisor;
    }
};

}  // namespace henge
