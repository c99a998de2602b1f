#include "core/base/Numbers.h"
#include "core/query/StringOrder.h"
#include "core/query/filter/ColumnFilter.h"
#include "core/query/filter/FilterParsers.h"

namespace henge {

namespace {

struct Limit {
    std::optional<std::string> text;
    bool isStrict = false;
};

/// Values between two limits. "bound" and "range" agree on strings, and differ on nulls and on odd numbers.
class RangePredicate final : public Predicate {
public:
    enum class Dialect : uint8_t { kBound, kRange };

    RangePredicate(Dialect dialect, StringOrder order, Limit lower, Limit upper)
        : dialect_(dialect), order_(order), lower_(std::move(lower)), upper_(std::move(upper)) {
        if (!lower_.text && !upper_.text) fail(ErrorCode::kInvalidInput, "A filter needs a \"lower\" or an \"upper\".");
    }

    Truth testNull(ValueType type, bool isIndexed) const override {
        if (dialect_ == Dialect::kRange || type != ValueType::kString) return Truth::kUnknown;
        if (!lower_.text) return Truth::kTrue;
        return isIndexed && order_ == StringOrder::kLexicographic ? Truth::kUnknown : Truth::kFalse;
    }

    bool testString(std::string_view text) const override {
        return (!lower_.text || compareStrings(order_, text, *lower_.text) >= int{lower_.isStrict}) &&
               (!upper_.text || compareStrings(order_, *upper_.text, text) >= int{upper_.isStrict});
    }

    std::optional<std::vector<IdRange>> findIds(const Indexed& dictionary) const override {
        if (order_ != StringOrder::kLexicographic) return std::nullopt;
        return {{{firstIdFrom(dictionary, lower_.text.value_or(""), lower_.text && lower_.isStrict),
                  upper_.text ? firstIdFrom(dictionary, *upper_.text, !upper_.isStrict) : dictionary.size()}}};
    }

    std::optional<std::vector<KeyRange>> keyRanges(ValueType type) const override {
        if (order_ != StringOrder::kNumeric) return std::nullopt;
        // A long double holds every key, and a step past the last one.
        long double low = INT64_MIN;
        long double high = INT64_MAX;
        if (lower_.text) {
            const auto key = keyOf(*lower_.text, type);
            if (key) low = std::max(low, lower_.isStrict ? std::floor(*key) + 1 : std::ceil(*key));
        }
        if (upper_.text) {
            const auto key = keyOf(*upper_.text, type);
            if (!key) return std::vector<KeyRange>();
            high = std::min(high, upper_.isStrict ? std::ceil(*key) - 1 : std::floor(*key));
        }
        if (low > high) return std::vector<KeyRange>();
        return {{{static_cast<int64_t>(low), static_cast<int64_t>(high)}}};
    }

private:
    std::optional<long double> keyOf(const std::string& text, ValueType type) const {
        const bool isBound = dialect_ == Dialect::kBound;
        if (isBound && type == ValueType::kLong) return parseDecimal(text);
        std::optional<double> real = parseDouble(text);
        if (isBound && type == ValueType::kFloat) real = parseFloat(text);
        if (!real) return std::nullopt;
        if (type != ValueType::kLong) return orderKey(*real);
        // A "range" passes its limits through a double and back, even when they are longs.
        return std::abs(*real) < 0x1p63 ? static_cast<long double>(*real) : truncateToLong(*real);
    }

    Dialect dialect_;
    StringOrder order_;
    Limit lower_;
    Limit upper_;
};

FilterPtr boundFilter(std::string column, StringOrder order, Limit lower, Limit upper) {
    return columnFilter(std::move(column), std::make_shared<RangePredicate>(RangePredicate::Dialect::kBound, order,
                                                                            std::move(lower), std::move(upper)));
}

}  // namespace

FilterPtr parseBound(const Json& json) {
    const Json ordering = json.flagOr("alphaNumeric", false) ? Json("alphanumeric") : json["ordering"];
    return boundFilter(json.text("dimension"), parseStringOrder(ordering),
                       {json.optionalText("lower"), json.flagOr("lowerStrict", false)},
                       {json.optionalText("upper"), json.flagOr("upperStrict", false)});
}

FilterPtr parseRange(const Json& json) {
    const ValueType type = parseValueType(json.text("matchValueType"));
    const auto limit = [&](std::string_view key, std::string_view openKey) {
        if (!json.has(key)) return Limit();
        std::string storage;
        const Value value = typedMatchValue(json[key], type, storage);
        if (isNull(value))
            fail(ErrorCode::kInvalidInput, "The {} limit \"{}\" is not a {}.", key, storage, typeName(type));
        return Limit{toText(value), json.flagOr(openKey, false)};
    };
    const StringOrder order = type == ValueType::kString ? StringOrder::kLexicographic : StringOrder::kNumeric;
    return columnFilter(json.text("column"),
                        std::make_shared<RangePredicate>(RangePredicate::Dialect::kRange, order,
                                                         limit("lower", "lowerOpen"), limit("upper", "upperOpen")));
}

FilterPtr parseIntervalFilter(const Json& json) {
    std::vector<FilterPtr> bounds;
    for (const Json& text : json.required("intervals").asArray()) {
        const Interval interval = parseInterval(text.asString());
        bounds.push_back(boundFilter(json.text("dimension"), StringOrder::kNumeric,
                                     {std::to_string(interval.start), false}, {std::to_string(interval.end), true}));
    }
    if (bounds.empty()) fail(ErrorCode::kInvalidInput, "An \"interval\" filter needs at least one interval.");
    return anyOf(std::move(bounds));
}

}  // namespace henge
