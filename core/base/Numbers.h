#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace henge {

// Numbers as Java reads, writes, casts and orders them.

/// An optional sign and digits, with no spaces.
std::optional<int64_t> parseLong(std::string_view text);

/// Decimal or exponent form, "NaN" or "Infinity", with no spaces. Past the type's range it gives zero or infinity.
std::optional<double> parseDouble(std::string_view text);
std::optional<float> parseFloat(std::string_view text);

/// What BigDecimal reads, at a precision that holds every long.
std::optional<long double> parseDecimal(std::string_view text);

/// Decimal text whose value is a long, such as "7", "7.0" or "1e3".
std::optional<int64_t> parseExactLong(std::string_view text);

/// Double.toString and Float.toString: "1.0", "1.0E7".
std::string javaText(double value);
std::string javaText(float value);

/// Java's (long) cast, which saturates and takes NaN as 0.
inline int64_t truncateToLong(double value) {
    if (std::isnan(value)) return 0;
    if (value >= 0x1p63) return std::numeric_limits<int64_t>::max();
    return value <= -0x1p63 ? std::numeric_limits<int64_t>::min() : static_cast<int64_t>(value);
}

inline int64_t wrappingAdd(int64_t left, int64_t right) {
    return static_cast<int64_t>(static_cast<uint64_t>(left) + static_cast<uint64_t>(right));
}

/// Maps a double to a long of the same order under Double.compare: -0.0 is below 0.0, and NaN above all.
inline int64_t orderKey(double value) {
    const int64_t bits = std::isnan(value) ? 0x7FF8000000000000 : std::bit_cast<int64_t>(value);
    return bits < 0 ? bits ^ std::numeric_limits<int64_t>::max() : bits;
}

inline double fromOrderKey(int64_t key) {
    return std::bit_cast<double>(key < 0 ? key ^ std::numeric_limits<int64_t>::max() : key);
}

/// The remainder of a division that rounds down; `divisor` is positive.
inline int64_t floorMod(int64_t value, int64_t divisor) {
    const int64_t remainder = value % divisor;
    return remainder < 0 ? remainder + divisor : remainder;
}

template <class T>
int threeWay(const T& left, const T& right) {
    return left < right ? -1 : static_cast<int>(right < left);
}

}  // namespace henge
