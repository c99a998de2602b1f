#include "core/base/SmileParser.h"

#include <absl/strings/escaping.h>

#include <algorithm>
#include <bit>

#include "core/base/JsonParser.h"
#include "core/base/Numbers.h"
#include "core/base/Result.h"
#include "core/base/SmileFormat.h"

namespace henge {

using namespace smile;

namespace {

/// Enough for 1,200 digits. Turning bytes into digits takes quadratic time.
constexpr size_t kMaxBigNumberBytes = 512;
/// The most that one byte can stand for without referring to a long name.
constexpr size_t kMaxExpansion = 65;
constexpr size_t kExpansionAllowance = 1 << 20;

int64_t fromZigzag(uint64_t value) { return static_cast<int64_t>(value >> 1 ^ (0 - (value & 1))); }

/// `bytes` are two's complement, the most significant first.
std::string decimalText(std::string_view bytes) {
    const bool isNegative = (bytes.front() & 0x80) != 0;
    std::string digits = "0";
    const auto multiplyAndAdd = [&](unsigned factor, unsigned carry) {
        for (char& digit : digits) {
            carry += (digit - '0') * factor;
            digit = static_cast<char>('0' + carry % 10);
            carry /= 10;
        }
        for (; carry > 0; carry /= 10) digits += static_cast<char>('0' + carry % 10);
    };
    for (const char byte : bytes) multiplyAndAdd(256, static_cast<uint8_t>(isNegative ? ~byte : byte));
    if (isNegative) {
        multiplyAndAdd(1, 1);
        digits += '-';
    }
    std::ranges::reverse(digits);
    return digits;
}

class SmileReader {
public:
    explicit SmileReader(std::string_view bytes)
        : bytes_(bytes), expansionLeft_(bytes.size() * kMaxExpansion + kExpansionAllowance) {}

    Json document() {
        if (!bytes_.starts_with(kMagic)) reject("it does not begin with Smile's header");
        position_ = kMagic.size();
        const uint8_t flags = nextByte();
        if (flags >> 4 != 0) reject("its version is unknown");
        names_.isOn = (flags & kSharesNames) != 0;
        values_.isOn = (flags & kSharesValues) != 0;
        Json root = value(nextByte(), 0);
        if (position_ < bytes_.size() && (nextByte() != kEndContent || position_ < bytes_.size())) {
            reject("more follows the document");
        }
        return root;
    }

private:
    struct SharedTexts {
        bool isOn = false;
        std::vector<std::string_view> texts;

        std::string_view add(std::string_view text) {
            if (texts.size() == kMaxShared) texts.clear();
            if (isOn) texts.push_back(text);
            return text;
        }
    };

    [[noreturn]] void reject(std::string_view cause) const {
        fail(ErrorCode::kMalformedJson, "The Smile is malformed at byte {}: {}.", position_, cause);
    }

    std::string_view next(uint64_t size) {
        if (size > bytes_.size() - position_) reject("it is cut short");
        position_ += size;
        return bytes_.substr(position_ - size, size);
    }

    uint8_t nextByte() { return next(1).front(); }

    uint64_t varying() {
        uint64_t result = 0;
        for (size_t numBytes = 0; numBytes < 10; ++numBytes) {
            const uint8_t byte = nextByte();
            const int width = byte < 0x80 ? 7 : 6;
            if (std::countl_zero(result) < width) break;
            result = result << width | (byte & ((1U << width) - 1));
            if (byte >= 0x80) return result;
        }
        reject("a number has more than 64 bits");
    }

    uint64_t sevenBitGroups(size_t numGroups) {
        uint64_t bits = 0;
        for (const char byte : next(numGroups)) bits = bits << 7 | (byte & 0x7F);
        return bits;
    }

    /// Each run of up to seven bytes takes one byte more, whose low bits are the run's last.
    std::string sevenBitBinary() {
        std::string result;
        for (uint64_t numLeft = varying(); numLeft > 0;) {
            const size_t size = std::min<uint64_t>(numLeft, 7);
            uint64_t bits = sevenBitGroups(size) << size;
            bits |= nextByte() & ((1U << size) - 1);
            for (size_t i = size; i-- > 0;) result += static_cast<char>(bits >> 8 * i);
            numLeft -= size;
        }
        return result;
    }

    Json bigNumber(int64_t scale) {
        const std::string bytes = sevenBitBinary();
        if (bytes.size() > kMaxBigNumberBytes || scale != static_cast<int32_t>(scale)) reject("a number is too long");
        const std::string digits = bytes.empty() ? "0" : decimalText(bytes);
        if (const auto whole = parseLong(digits); whole && scale == 0) return *whole;
        return parseDouble(fmt::format("{}e{}", digits, -scale)).value_or(0);
    }

    std::string_view text(size_t size) {
        const std::string_view result = next(size);
        if (!isUtf8(result)) reject("the text is not UTF-8");
        return result;
    }

    std::string_view longText() {
        const std::string_view result = text(bytes_.substr(position_).find(static_cast<char>(kEndText)));
        ++position_;
        return result;
    }

    std::string_view shared(const SharedTexts& table, size_t index) {
        if (index >= table.texts.size()) reject("it refers to text that has not appeared");
        const std::string_view result = table.texts[index];
        if (result.size() > expansionLeft_) reject("its back-references expand to too much text");
        expansionLeft_ -= result.size();
        return result;
    }

    size_t longIndex(uint8_t token) { return (token & 3U) << 8 | nextByte(); }

    std::string_view name(uint8_t token) {
        if (token == kEmptyName) return "";
        if (token == kLongName) return names_.add(longText());
        if (token >= kLongSharedName && token < kLongName) return shared(names_, longIndex(token));
        if (token < kShortSharedName || token >= kEndOfNameTokens) reject("a member's name is missing");
        if (token < kShortAsciiName) return shared(names_, token - kShortSharedName);
        return names_.add(
            text(token < kShortUnicodeName ? token - kShortAsciiName + 1 : token - kShortUnicodeName + 2));
    }

    Json container(uint8_t opening, size_t depth) {
        if (depth > kMaxJsonDepth) reject(fmt::format("it is nested more than {} levels deep", kMaxJsonDepth));
        if (opening == kBeginArray) {
            Json::Array elements;
            for (uint8_t token = nextByte(); token != kEndArray; token = nextByte()) {
                elements.push_back(value(token, depth));
            }
            return elements;
        }
        Json::Object members;
        for (uint8_t token = nextByte(); token != kEndObject; token = nextByte()) {
            const std::string_view key = name(token);
            members.emplace_back(key, value(nextByte(), depth));
        }
        return members;
    }

    static Json base64(std::string_view bytes) { return absl::Base64Escape({bytes.data(), bytes.size()}); }

    Json value(uint8_t token, size_t depth) {
        if (token >= kShortSharedValue && token < kEmptyText) return shared(values_, token - kShortSharedValue);
        if (token >= kShortAscii && token < kShortUnicode) return values_.add(text(token - kShortAscii + 1));
        if (token >= kShortUnicode && token < kSmallInt) return values_.add(text(token - kShortUnicode + 2));
        if (token >= kSmallInt && token < kLongAscii) return fromZigzag(token - kSmallInt);
        if ((token & ~3U) == kLongSharedValue) return shared(values_, longIndex(token));
        switch (token) {
            case kEmptyText: return "";
            case kNull: return {};
            case kFalse: return false;
            case kTrue: return true;
            case kInt:
            case kLong: return fromZigzag(varying());
            case kBigInteger: return bigNumber(0);
            case kBigDecimal: return bigNumber(fromZigzag(varying()));
            case kFloat: return double{std::bit_cast<float>(static_cast<uint32_t>(sevenBitGroups(5)))};
            case kDouble: return std::bit_cast<double>(sevenBitGroups(10));
            case kLongAscii:
            case kLongUnicode: return longText();
            case kSevenBitBinary: return base64(sevenBitBinary());
            case kRawBinary: return base64(next(varying()));
            case kBeginArray:
            case kBeginObject: return container(token, depth + 1);
            default: reject(fmt::format("no value begins with 0x{:02X}", token));
        }
    }

    std::string_view bytes_;
    size_t position_ = 0;
    size_t expansionLeft_;
    SharedTexts names_;
    SharedTexts values_;
};

}  // namespace

Json parseSmile(std::string_view bytes) { return SmileReader(bytes).document(); }

}  // namespace henge
