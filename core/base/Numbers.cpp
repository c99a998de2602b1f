#include "core/base/Numbers.h"

#include <absl/strings/charconv.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace henge {

namespace {

/// Java takes a leading plus sign, which from_chars does not.
std::string_view withoutPlus(std::string_view text) {
    return text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
}

bool startsLikeDecimal(std::string_view text) {
    if (text.starts_with('-')) text.remove_prefix(1);
    return !text.empty() && (text[0] == '.' || (text[0] >= '0' && text[0] <= '9'));
}

template <class T>
std::optional<T> parseReal(std::string_view text) {
    constexpr T kInfinity = std::numeric_limits<T>::infinity();
    text = withoutPlus(text);
    if (text == "NaN" || text == "-NaN") return std::numeric_limits<T>::quiet_NaN();
    if (text == "Infinity" || text == "-Infinity") return text[0] == '-' ? -kInfinity : kInfinity;
    if (!startsLikeDecimal(text) || text.find_first_of("xX") != std::string_view::npos) return std::nullopt;
    if (std::string_view("fFdD").find(text.back()) != std::string_view::npos) text.remove_suffix(1);
    T value{};
    const auto [end, error] = absl::from_chars(text.begin(), text.end(), value);
    if (end != text.end() || error == std::errc::invalid_argument) return std::nullopt;
    return error == std::errc::result_out_of_range && std::abs(value) > 1 ? std::copysign(kInfinity, value) : value;
}

struct Digits {
    std::string digits;
    int exponent;  // Of the first digit.
};

/// Java 17 prints a whole number from its long value, which can take more digits than the shortest form does.
template <class T>
Digits wholeNumberDigits(T value) {
    auto whole = static_cast<int64_t>(value);
    const int numSpareBits = std::ilogb(value) - std::numeric_limits<T>::digits - 1;
    int numDropped = 0;
    int64_t unit = 1;
    for (; numSpareBits > 0 && unit * 10 <= int64_t{1} << numSpareBits; unit *= 10) ++numDropped;
    whole = whole / unit + (unit > 1 && whole % unit >= unit / 2 ? 1 : 0);
    std::string digits = std::to_string(whole);
    const int exponent = static_cast<int>(digits.size()) - 1 + numDropped;
    return {std::move(digits), exponent};
}

template <class T>
Digits shortestDigits(T value) {
    std::array<char, 40> buffer{};
    char* end = std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific).ptr;
    // Java prints the nearest two digits where one would do: 4.9E-324.
    if (buffer[1] == 'e')
        end = std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific, 1).ptr;
    char* mark = std::find(buffer.begin(), end, 'e');
    std::string digits(buffer.begin() + 1, mark);
    digits[0] = buffer[0];
    return {std::move(digits), static_cast<int>(parseLong({mark + 1, end}).value_or(0))};
}

template <class T>
std::string formatReal(T value) {
    if (std::isnan(value)) return "NaN";
    std::string text = std::signbit(value) ? "-" : "";
    value = std::abs(value);
    if (std::isinf(value)) return text + "Infinity";
    if (value == 0) return text + "0.0";

    const bool isWhole = value < 0x1p63 && value == std::trunc(value);
    auto [digits, exponent] = isWhole ? wholeNumberDigits(value) : shortestDigits(value);
    digits.erase(digits.find_last_not_of('0') + 1);
    const bool isPlain = exponent >= -3 && exponent < 7;
    if (isPlain && exponent < 0) return text.append("0.").append(-exponent - 1, '0').append(digits);
    const size_t numLeading = isPlain ? exponent + 1 : 1;
    digits.resize(std::max(digits.size(), numLeading + 1), '0');
    text.append(digits, 0, numLeading).append(".").append(digits, numLeading);
    return isPlain ? text : text + "E" + std::to_string(exponent);
}

}  // namespace

std::optional<int64_t> parseLong(std::string_view text) {
    text = withoutPlus(text);
    int64_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::optional<double> parseDouble(std::string_view text) { return parseReal<double>(text); }

std::optional<float> parseFloat(std::string_view text) { return parseReal<float>(text); }

std::optional<long double> parseDecimal(std::string_view text) {
    if (const auto whole = parseLong(text)) return *whole;
    text = withoutPlus(text);
    long double value = 0;
    if (!startsLikeDecimal(text)) return std::nullopt;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::optional<int64_t> parseExactLong(std::string_view text) {
    const auto value = parseDecimal(text);
    if (!value || *value != std::trunc(*value) || *value < -0x1p63L || *value >= 0x1p63L) return std::nullopt;
    return static_cast<int64_t>(*value);
}

std::string javaText(double value) { return formatReal(value); }

std::string javaText(float value) { return formatReal(value); }

}  // namespace henge
