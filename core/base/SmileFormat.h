#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

/// What the reader and the writer of Smile, Jackson's binary JSON, agree on.
namespace henge::smile {

/// A byte of flags follows it.
inline constexpr std::string_view kMagic = ":)\n";
inline constexpr uint8_t kSharesNames = 1;
inline constexpr uint8_t kSharesValues = 2;
inline constexpr uint8_t kHasRawBinary = 4;

/// A table of names or values for back-references starts afresh when it holds this many.
inline constexpr size_t kMaxShared = 1024;

/// The first byte of a value. Those called "short" or "small" add a length, an index or the number itself.
enum ValueToken : uint8_t {
    kShortSharedValue = 0x01,
    kEmptyText = 0x20,
    kNull = 0x21,
    kFalse = 0x22,
    kTrue = 0x23,
    kInt = 0x24,
    kLong = 0x25,
    kBigInteger = 0x26,
    kFloat = 0x28,
    kDouble = 0x29,
    kBigDecimal = 0x2A,
    kShortAscii = 0x40,
    kShortUnicode = 0x80,
    kSmallInt = 0xC0,
    kLongAscii = 0xE0,
    kLongUnicode = 0xE4,
    kSevenBitBinary = 0xE8,
    kLongSharedValue = 0xEC,
    kBeginArray = 0xF8,
    kEndArray = 0xF9,
    kBeginObject = 0xFA,
    kEndObject = 0xFB,
    kEndText = 0xFC,
    kRawBinary = 0xFD,
    kEndContent = 0xFF,
};

/// The first byte of a member's name.
enum NameToken : uint8_t {
    kEmptyName = 0x20,
    kLongSharedName = 0x30,
    kLongName = 0x34,
    kShortSharedName = 0x40,
    kShortAsciiName = 0x80,
    kShortUnicodeName = 0xC0,
    kEndOfNameTokens = 0xF8,
};

bool isUtf8(std::string_view text);

}  // namespace henge::smile
