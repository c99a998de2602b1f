#include "core/query/aggregate/PostAggregator.h"

#include <cmath>

#include "core/query/TypeNames.h"

namespace henge {

namespace {

using Columns = std::vector<OutputColumn>;

PostAggregator parseFieldAccess(const Json& json, const Columns& earlier) {
    const std::string field = json.text("fieldName");
    const auto found = std::ranges::find(earlier, field, &OutputColumn::name);
    if (found == earlier.end()) {
        fail(ErrorCode::kInvalidInput, "A post-aggregator reads \"{}\", which the query does not compute.", field);
    }
    if (!found->isPlain && json["type"] == "fieldAccess") {
        fail(ErrorCode::kUnsupported,
             "Henge does not support \"fieldAccess\" on \"{}\"; use \"finalizingFieldAccess\".", field);
    }
    return {{.type = found->type}, [index = found - earlier.begin()](const OutputLookup& row) { return row(index); }};
}

PostAggregator parseConstant(const Json& json, const Columns&) {
    const Json& number = json.required("value");
    const Value value = number.isInteger() ? Value(number.asInteger()) : Value(number.asDouble());
    return {{.type = number.isInteger() ? ValueType::kLong : ValueType::kDouble},
            [value](const OutputLookup&) { return value; }};
}

std::vector<PostAggregator> parseOperands(const Json& json, const Columns& earlier, size_t minCount) {
    std::vector<PostAggregator> operands;
    for (const Json& field : json.list("fields")) {
        operands.push_back(parsePostAggregator(field, earlier));
        if (operands.back().output.type == ValueType::kString) {
            fail(ErrorCode::kInvalidInput, "A post-aggregator cannot compute with text.");
        }
    }
    if (operands.size() < minCount) {
        fail(ErrorCode::kInvalidInput, "The post-aggregator \"{}\" needs at least {} \"fields\".", json.text("type"),
             minCount);
    }
    return operands;
}

PostAggregator parseArithmetic(const Json& json, const Columns& earlier) {
    static constexpr NamedParser<double (*)(double, double)> kOperations[] = {
        {"+", [](double left, double right) { return left + right; }},
        {"-", [](double left, double right) { return left - right; }},
        {"*", [](double left, double right) { return left * right; }},
        {"/", [](double left, double right) { return right == 0 ? 0 : left / right; }},
        {"quotient", [](double left, double right) { return left / right; }},
        {"pow", [](double left, double right) { return std::pow(left, right); }},
    };
    refuseMember(json, "ordering");
    const auto operation = parserNamed(kOperations, "arithmetic function", json.text("fn"), "");
    return {{.type = ValueType::kDouble},
            [operation, operands = parseOperands(json, earlier, 2)](const OutputLookup& row) {
                Value result;
                for (const PostAggregator& operand : operands) {
                    const Value next = toNumber(operand.compute(row), ValueType::kDouble);
                    if (isNull(next)) return next;
                    result = isNull(result) ? next : operation(std::get<double>(result), std::get<double>(next));
                }
                return result;
            }};
}

PostAggregator parseExtreme(const Json& json, const Columns& earlier) {
    const ValueType type = json.text("type").starts_with("long") ? ValueType::kLong : ValueType::kDouble;
    const int sign = json.text("type").ends_with("Greatest") ? 1 : -1;
    return {{.type = type}, [type, sign, operands = parseOperands(json, earlier, 1)](const OutputLookup& row) {
                Value best;
                for (const PostAggregator& operand : operands) {
                    const Value next = toNumber(operand.compute(row), type);
                    if (!isNull(next) && (isNull(best) || sign * compareValues(next, best) > 0)) best = next;
                }
                return best;
            }};
}

}  // namespace

PostAggregator parsePostAggregator(const Json& json, const Columns& earlier) {
    static constexpr NamedParser<PostAggregator (*)(const Json&, const Columns&)> kParsers[] = {
        {"arithmetic", parseArithmetic}, {"constant", parseConstant},       {"doubleGreatest", parseExtreme},
        {"doubleLeast", parseExtreme},   {"fieldAccess", parseFieldAccess}, {"finalizingFieldAccess", parseFieldAccess},
        {"longGreatest", parseExtreme},  {"longLeast", parseExtreme},
    };
    const std::string type = json.text("type");
    const bool isOfSketches = type.find("ketch") != std::string::npos;
    return parserNamed(kParsers, "post-aggregator", type,
                       isOfSketches ? type : "expression hyperUniqueCardinality javascript")(json, earlier);
}

}  // namespace henge
