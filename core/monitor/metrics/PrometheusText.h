#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace henge {

struct PrometheusSample {
    std::string_view name;
    std::map<std::string, std::string> labels;
    double value = 0;
};

/// Reads Prometheus's text format, or OpenMetrics. Throws kInvalidInput, with the number of the line.
void forEachPrometheusSample(std::string_view text, const std::function<void(PrometheusSample&)>& visit);

}  // namespace henge
