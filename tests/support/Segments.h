#pragma once

#include <string>

#include "core/base/Files.h"
#include "core/base/Json.h"
#include "core/base/Result.h"
#include "core/model/SegmentDescriptor.h"
#include "core/segment/SegmentWriter.h"

namespace henge {

/// One row a minute from the start of `day`: "city" cycles through Lima, Oslo and Pune, and "n" counts from 1.
SegmentContents citiesOn(std::string_view day, int numRows = 6);

/// Writes a segment into a new folder, and describes it.
SegmentDescriptor writeTestSegment(const SegmentContents& contents, const Path& folder,
                                   std::string_view table = "cities", std::string_view version = "v1");

/// Counts the rows of a table and sums "n", as {"rows", "n"}.
Json totalsQuery(std::string_view table = "cities");

/// The error that `action` throws; its message is empty if it throws none.
template <class Action>
Error errorOf(Action action) {
    const auto result = attempt(action);
    return result ? Error{} : result.error();
}

}  // namespace henge
