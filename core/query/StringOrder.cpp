#include "core/query/StringOrder.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/query/TypeNames.h"

namespace henge {

StringOrder parseStringOrder(const Json& json) {
    if (json.isNull()) return StringOrder::kLexicographic;
    const std::string name = asciiLower(json.isObject() ? json.text("type") : json.asString());
    if (name == "lexicographic") return StringOrder::kLexicographic;
    if (name == "numeric") return StringOrder::kNumeric;
    if (name == "strlen") return StringOrder::kStrlen;
    refuseType("ordering", name, "alphanumeric version natural");
}

int compareStrings(StringOrder order, std::string_view left, std::string_view right) {
    if (order == StringOrder::kNumeric) {
        // Text that is no number comes before all numbers.
        const auto leftNumber = parseDecimal(left);
        const auto rightNumber = parseDecimal(right);
        if (leftNumber || rightNumber) return threeWay(leftNumber, rightNumber);
    } else if (order == StringOrder::kStrlen) {
        if (const int byLength = threeWay(javaLength(left), javaLength(right))) return byLength;
    }
    return compareAsJava(left, right);
}

}  // namespace henge
