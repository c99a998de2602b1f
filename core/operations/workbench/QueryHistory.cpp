#include "core/operations/workbench/QueryHistory.h"

#include <mutex>
#include "core/base/JsonParser.h"
#include "core/base/JsonWriter.h"
#include "core/base/ReplaceFile.h"

namespace henge {

namespace {

constexpr int64_t kFormatVersion = 1;

}  // namespace

Result<std::vector<PastQuery>> QueryHistory::list() const {
    const auto read = [&] {
        std::vector<PastQuery> queries;
        if (!std::filesystem::exists(file_)) return queries;
        const Json saved = parseJson(readFile(file_));
        if (saved.integer("version") > kFormatVersion) fail(ErrorCode::kUnsupported, "A later Henge wrote it.");
        for (const Json& entry : saved.list("queries"))
            queries.push_back({entry.text("text"), parseTime(entry.text("time")), entry.text("source")});
        return queries;
    };
    return attempt(read).map_error([&](const Error& error) {
        return Error{error.code, fmt::format("The history in {} cannot be read. {}", file_.string(), error.message)};
    });
}

Result<std::vector<PastQuery>> QueryHistory::add(const PastQuery& query) const {
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    return attempt([&] {
        std::vector<PastQuery> queries = orThrow(list());
        if (query.text.size() > kMaxTextBytes) return queries;
        std::erase_if(queries, [&](const PastQuery& each) { return each.text == query.text; });
        queries.push_back(query);
        if (queries.size() > kCapacity) queries.erase(queries.begin(), queries.end() - kCapacity);
        Json::Array entries;
        for (const PastQuery& each : queries)
            entries.emplace_back(
                Json::Object{{"time", formatTime(each.time)}, {"source", each.source}, {"text", each.text}});
        replaceFile(file_, indented(Json::Object{{"version", kFormatVersion}, {"queries", entries}}));
        return queries;
    });
}

Result<std::vector<PastQuery>> QueryHistory::clear() const {
    return attempt([&] {
        std::filesystem::remove(file_);
        return std::vector<PastQuery>();
    });
}

}  // namespace henge
