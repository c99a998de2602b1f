#include "core/operations/metrics/LatencyWords.h"

#include "core/base/JsonParser.h"
#include "core/base/JsonWriter.h"
#include "core/base/Result.h"

namespace henge {

namespace {

template <class Enum>
std::string_view wordFor(Enum value, const std::array<std::string_view, 3>& words) {
    return words[static_cast<size_t>(value)];
}

}  // namespace

std::string_view keyOf(LatencyFeed feed) { return wordFor(feed, {"emitter", "requestLog", "prometheus"}); }
std::string_view keyOf(Vantage vantage) { return wordFor(vantage, {"whole", "part", "router"}); }
std::string_view keyOf(LatencyAccuracy accuracy) { return wordFor(accuracy, {"exact", "rounded", "buckets"}); }

std::string_view titleOf(LatencyFeed feed) { return wordFor(feed, {"HTTP emitter", "Request logs", "Prometheus"}); }
std::string_view titleOf(Vantage vantage) { return wordFor(vantage, {"Whole queries", "Parts", "Forwarded"}); }
std::string_view titleOf(LatencyAccuracy accuracy) {
    return wordFor(accuracy, {"exact", "within 0.8%", "estimated from buckets"});
}

std::string repeatableQuery(const ReportedQuery& query) {
    constexpr std::array<std::string_view, 5> kOfOneRun{"queryId", "sqlQueryId", "subQueryId", "queryResourceId",
                                                        "queryFailTime"};
    return attempt([&] {
               Json native = parseJson(query.native);
               Json::Object context = native["context"].asObject();
               std::erase_if(context,
                             [&](const auto& entry) { return std::ranges::count(kOfOneRun, entry.first) > 0; });
               return indented(native.set("context", std::move(context)));
           })
        .value_or(query.native);
}

}  // namespace henge
