#include "core/query/types/Having.h"

#include "core/base/Numbers.h"
#include "core/query/TypeNames.h"

namespace henge {

namespace {

Having filterHaving(const Json& json, const GroupedOutput& output) {
    return [filter = parseFilter(json), &output](const ResultRows& rows, uint32_t row) {
        const auto lookup = [&](std::string_view name) {
            if (name == kTimeColumn) fail(ErrorCode::kUnsupported, "Henge does not support __time in \"having\".");
            const auto column = output.find(name);
            return column ? TypedValue{rows.at(*column, row), output.columns[*column].type} : TypedValue();
        };
        return filter->test(lookup) == Truth::kTrue;
    };
}

int compareToNumber(const Value& value, const Json& number) {
    const auto* whole = std::get_if<int64_t>(&value);
    const Value real = toNumber(value, ValueType::kDouble);
    if (isNull(real)) fail(ErrorCode::kInvalidInput, "\"having\" compares \"{}\" with a number.", toText(value));
    if (!whole && !number.isInteger()) return compareValues(real, number.asDouble());
    if (std::isnan(std::get<double>(real))) return 1;
    return threeWay<long double>(whole ? static_cast<long double>(*whole) : std::get<double>(real),
                                 number.isInteger() ? static_cast<long double>(number.asInteger()) : number.asDouble());
}

Having comparisonHaving(const Json& json, const GroupedOutput& output, int wanted) {
    return [column = output.find(json.text("aggregation")), number = json["value"], wanted](const ResultRows& rows,
                                                                                            uint32_t row) {
        const Value value = column ? rows.at(*column, row) : Value();
        if (isNull(value) || number.isNull()) return wanted == 0 && isNull(value) && number.isNull();
        return compareToNumber(value, number) == wanted;
    };
}

Having joinedHaving(const Json& json, const GroupedOutput& output, bool isAnd) {
    std::vector<Having> parts;
    for (const Json& part : json.list("havingSpecs")) parts.push_back(parseHaving(part, output));
    return [parts, isAnd](const ResultRows& rows, uint32_t row) {
        return std::ranges::any_of(parts, [&](const Having& part) { return part(rows, row) != isAnd; }) != isAnd;
    };
}

}  // namespace

Having parseHaving(const Json& json, const GroupedOutput& output) {
    const std::string type = json.text("type");
    if (type == "filter") return filterHaving(json.required("filter"), output);
    if (type == "greaterThan") return comparisonHaving(json, output, 1);
    if (type == "equalTo") return comparisonHaving(json, output, 0);
    if (type == "lessThan") return comparisonHaving(json, output, -1);
    if (type == "and" || type == "or") return joinedHaving(json, output, type == "and");
    if (type == "not") return std::not_fn(parseHaving(json.required("havingSpec"), output));
    if (type == "always" || type == "never")
        return [passes = type == "always"](const ResultRows&, uint32_t) { return passes; };
    if (type != "dimSelector") refuseType("having type", type, "");
    refuseMember(json, "extractionFn");
    return [column = output.find(json.text("dimension")), wanted = json.optionalText("value")](const ResultRows& rows,
                                                                                               uint32_t row) {
        const Value value = column ? rows.at(*column, row) : Value();
        return isNull(value) ? !wanted : wanted == toText(value);
    };
}

}  // namespace henge
