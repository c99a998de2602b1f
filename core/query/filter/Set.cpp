#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/query/filter/ColumnFilter.h"
#include "core/query/filter/FilterParsers.h"

namespace henge {

namespace {

/// Equality with any of a set of values. Druid's five filters of this kind differ only in how they cast.
class SetPredicate final : public Predicate {
public:
    /// How a string column is compared: as text, or as numbers when the filter's values are numbers.
    enum class Strings : uint8_t { kAsText, kAsExactLongs, kAsPlainLongs, kAsDoubles };

    explicit SetPredicate(Strings strings = Strings::kAsText) : strings_(strings) {}

    /// `matchesTruncated` lets 2.5 match the long 2.
    void add(const Value& value, bool matchesTruncated = false) {
        if (isNull(value)) {
            hasNull_ = true;
            return;
        }
        texts_.push_back(toText(value));
        const Value whole = toNumber(value, ValueType::kLong);
        const Value real = toNumber(value, ValueType::kDouble);
        if (!isNull(whole) && (matchesTruncated || toNumber(whole, ValueType::kDouble) == real)) {
            longs_.push_back(std::get<int64_t>(whole));
        }
        if (isNull(real)) return;
        doubles_.push_back(orderKey(std::get<double>(real)));
        floats_.push_back(orderKey(std::get<float>(toNumber(value, ValueType::kFloat))));
    }

    static FilterPtr filter(std::string column, SetPredicate set) {
        std::ranges::sort(set.texts_, isBefore);
        for (auto* keys : {&set.longs_, &set.floats_, &set.doubles_}) std::ranges::sort(*keys);
        return columnFilter(std::move(column), std::make_shared<SetPredicate>(std::move(set)));
    }

    Truth testNull(ValueType, bool) const override { return hasNull_ ? Truth::kTrue : Truth::kUnknown; }

    bool testString(std::string_view text) const override {
        if (strings_ == Strings::kAsText) return std::ranges::binary_search(texts_, text, isBefore);
        if (strings_ == Strings::kAsDoubles) {
            const auto real = parseDouble(text);
            return real && std::ranges::binary_search(doubles_, orderKey(*real));
        }
        const auto whole = strings_ == Strings::kAsExactLongs ? parseExactLong(text) : parseLong(text);
        return whole && std::ranges::binary_search(longs_, *whole);
    }

    std::optional<std::vector<IdRange>> findIds(const Indexed& dictionary) const override {
        if (strings_ != Strings::kAsText || texts_.size() > dictionary.size()) return std::nullopt;
        std::vector<IdRange> ids;
        for (const std::string& text : texts_) {
            const uint32_t id = firstIdFrom(dictionary, text, false);
            if (id < dictionary.size() && dictionary[id] == text) ids.push_back({id, id + 1});
        }
        return ids;
    }

    std::optional<std::vector<KeyRange>> keyRanges(ValueType type) const override {
        const auto& reals = type == ValueType::kFloat ? floats_ : doubles_;
        std::vector<KeyRange> ranges;
        for (const int64_t key : type == ValueType::kLong ? longs_ : reals) ranges.push_back({key, key});
        return ranges;
    }

private:
    static bool isBefore(std::string_view left, std::string_view right) { return compareAsJava(left, right) < 0; }

    Strings strings_;
    bool hasNull_ = false;
    std::vector<std::string> texts_;
    std::vector<int64_t> longs_;
    std::vector<int64_t> floats_;
    std::vector<int64_t> doubles_;
};

FilterPtr textSetFilter(std::string column, const Json::Array& values) {
    if (values.empty()) return anyOf({});  // False, even for null.
    SetPredicate set;
    for (const Json& value : values) value.isNull() ? set.add({}) : set.add(value.asString());
    return SetPredicate::filter(std::move(column), std::move(set));
}

SetPredicate typedSet(ValueType type, SetPredicate::Strings forLongs) {
    if (type == ValueType::kString) return SetPredicate();
    return SetPredicate(type == ValueType::kLong ? forLongs : SetPredicate::Strings::kAsDoubles);
}

}  // namespace

FilterPtr parseSelector(const Json& json) { return textSetFilter(json.text("dimension"), {json["value"]}); }

FilterPtr parseNull(const Json& json) { return textSetFilter(json.text("column"), Json::Array(1)); }

FilterPtr parseIn(const Json& json) { return textSetFilter(json.text("dimension"), json.required("values").asArray()); }

FilterPtr parseEquals(const Json& json) {
    const ValueType type = parseValueType(json.text("matchValueType"));
    std::string storage;
    const Value value = typedMatchValue(json.required("matchValue"), type, storage);
    if (isNull(value)) fail(ErrorCode::kInvalidInput, "The matchValue \"{}\" is not a {}.", storage, typeName(type));
    SetPredicate set = typedSet(type, SetPredicate::Strings::kAsExactLongs);
    set.add(value);
    return SetPredicate::filter(json.text("column"), std::move(set));
}

FilterPtr parseTypedIn(const Json& json) {
    const ValueType type = parseValueType(json.text("matchValueType"));
    SetPredicate set = typedSet(type, SetPredicate::Strings::kAsPlainLongs);
    for (const Json& element : json.required(json.has("sortedValues") ? "sortedValues" : "values").asArray()) {
        std::string storage;
        const Value value = typedMatchValue(element, element.isString() ? ValueType::kString : type, storage);
        set.add(type == ValueType::kString ? value : toNumber(value, type), true);
    }
    return SetPredicate::filter(json.text("column"), std::move(set));
}

}  // namespace henge
