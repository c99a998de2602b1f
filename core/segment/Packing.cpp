#include "core/segment/Packing.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

// Highway compiles this file once for each instruction set, and the compiler vectorises the plain loops for it.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/segment/Packing.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace henge::HWY_NAMESPACE {

template <class Packed, class T>
void narrow(const T* HWY_RESTRICT values, T base, uint32_t numRows, void* space) {
    auto* HWY_RESTRICT packed = static_cast<Packed*>(space);
    for (size_t i = 0; i < numRows; ++i) packed[i] = static_cast<Packed>(values[i] - base);
    std::fill(packed + numRows, packed + kBlockRows, 0);
}

template <class T>
Block packIntegers(const T* HWY_RESTRICT values, uint32_t numRows, void* space) {
    T min = std::numeric_limits<T>::max();
    T max = std::numeric_limits<T>::min();
    uint64_t sum = 0;
    for (size_t i = 0; i < numRows; ++i) {
        min = values[i] < min ? values[i] : min;
        max = values[i] > max ? values[i] : max;
        sum += values[i];
    }
    const uint64_t spread = static_cast<uint64_t>(max) - static_cast<uint64_t>(min);
    Block block{
        .data = space, .base = min, .min = min, .max = max, .sum = static_cast<int64_t>(sum), .numRows = numRows};
    if (spread <= UINT8_MAX) {
        block.width = 1;
        narrow<uint8_t>(values, min, numRows, space);
    } else if (spread <= UINT16_MAX) {
        block.width = 2;
        narrow<uint16_t>(values, min, numRows, space);
    } else if (spread <= UINT32_MAX) {
        block.width = 4;
        narrow<uint32_t>(values, min, numRows, space);
    } else {
        block.base = 0;
        narrow<int64_t>(values, T{0}, numRows, space);
    }
    return block;
}

Block packLongsKernel(const int64_t* values, uint32_t numRows, void* space) {
    return packIntegers(values, numRows, space);
}

Block packIdsKernel(const char* values, uint8_t width, uint32_t numRows, void* space) {
    if (width == 1) return packIntegers(reinterpret_cast<const uint8_t*>(values), numRows, space);
    if (width == 2) return packIntegers(reinterpret_cast<const uint16_t*>(values), numRows, space);
    if (width == 4) return packIntegers(reinterpret_cast<const uint32_t*>(values), numRows, space);
    uint32_t widened[kBlockRows];
    for (size_t i = 0; i < numRows; ++i) {
        std::memcpy(&widened[i], values + 3 * i, 4);
        widened[i] &= 0xFFFFFF;
    }
    return packIntegers(widened, numRows, space);
}

/// True if every value is exactly an integer of at most 31 bits over `divisor`.
bool scale(const double* HWY_RESTRICT values, size_t numRows, double divisor, int32_t* HWY_RESTRICT scaled) {
    // Adding 1.5 × 2⁵² rounds to the nearest integer, and leaves it in the low bits.
    constexpr double kRounder = 0x1.8p52;
    uint64_t differences = 0;
    for (size_t i = 0; i < numRows; ++i) {
        scaled[i] = static_cast<int32_t>(__builtin_bit_cast(uint64_t, values[i] * divisor + kRounder));
        differences |= __builtin_bit_cast(uint64_t, scaled[i] / divisor) ^ __builtin_bit_cast(uint64_t, values[i]);
    }
    return differences == 0;
}

Block packAsDecimalsKernel(const double* values, uint32_t numRows, void* space) {
    int32_t scaled[kBlockRows];
    for (const double divisor : {1e0, 1e1, 1e2, 1e3, 1e4, 1e6}) {
        if (!scale(values, std::min(numRows, 32U), divisor, scaled) || !scale(values, numRows, divisor, scaled))
            continue;
        int64_t widened[kBlockRows];
        std::copy_n(scaled, numRows, widened);
        Block block = packIntegers(widened, numRows, space);
        block.form = Block::Form::kScaled;
        block.divisor = divisor;
        return block;
    }
    return {};
}

}  // namespace henge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace henge {

HWY_EXPORT(packLongsKernel);
HWY_EXPORT(packIdsKernel);
HWY_EXPORT(packAsDecimalsKernel);

Block packLongs(const int64_t* values, uint32_t numRows, void* space) {
    return HWY_DYNAMIC_DISPATCH(packLongsKernel)(values, numRows, space);
}

Block packIds(const char* values, uint8_t width, uint32_t numRows, void* space) {
    return HWY_DYNAMIC_DISPATCH(packIdsKernel)(values, width, numRows, space);
}

Block packAsDecimals(const double* values, uint32_t numRows, void* space) {
    return HWY_DYNAMIC_DISPATCH(packAsDecimalsKernel)(values, numRows, space);
}

}  // namespace henge
#endif
