#include "core/operations/workbench/TableDifference.h"

#include <algorithm>
#include <cmath>
#include "core/base/Text.h"
#include "core/base/Units.h"

namespace henge {

namespace {

constexpr double kTolerance = 1e-6;

bool agree(const Json& left, const Json& right) {
    if (!left.isNumber() || !right.isNumber() || (left.isInteger() && right.isInteger())) return left == right;
    const double first = left.asDouble();
    const double second = right.asDouble();
    return std::abs(first - second) <= kTolerance * std::max(std::abs(first), std::abs(second));
}

std::string brief(const Json& value) { return shortened(value.dump(), 80); }

}  // namespace

std::string firstDifference(const ResultTable& left, const ResultTable& right) {
    if (left.rows.size() != right.rows.size())
        return fmt::format("{} against {}", countOf(std::ssize(left.rows), "row"), formatCount(std::ssize(right.rows)));
    if (left.columns != right.columns)
        return fmt::format("the columns {} against {}", listed(left.columns), listed(right.columns));
    for (size_t row = 0; row < left.rows.size(); ++row) {
        for (size_t column = 0; column < left.columns.size(); ++column) {
            if (agree(left.rows[row][column], right.rows[row][column])) continue;
            const auto shown = [&](const Json& value) {
                return column == left.timeColumn && value.isInteger() ? formatTime(value.asInteger()) : brief(value);
            };
            return fmt::format("row {} has {} {} against {}", row + 1, brief(left.columns[column]),
                               shown(left.rows[row][column]), shown(right.rows[row][column]));
        }
    }
    return {};
}

}  // namespace henge
