#pragma once

#include <functional>
#include <vector>

#include "core/base/Json.h"
#include "core/query/Value.h"

namespace henge {

/// A column of a grouped result: a dimension, an aggregator or a post-aggregator.
struct OutputColumn {
    std::string name;
    ValueType type = ValueType::kString;
    /// Whether a post-aggregator can read it.
    bool isPlain = true;
};

/// Gives one row's value for the position of an output column.
using OutputLookup = std::function<Value(size_t)>;

struct PostAggregator {
    OutputColumn output;
    std::function<Value(const OutputLookup&)> compute;
};

/// It may refer to any of `earlier`. Throws kInvalidInput or kUnsupported.
PostAggregator parsePostAggregator(const Json& json, const std::vector<OutputColumn>& earlier);

}  // namespace henge
