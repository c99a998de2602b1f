#pragma once

#include "core/model/Evidence.h"
#include "core/net/HttpClient.h"

namespace henge {

/// A place in one Historical's history of changes.
struct InventoryCursor {
    int64_t counter = 0;
    int64_t hash = 0;
};

struct InventoryReply {
    /// Where to go on from. Nothing means that the server has lost track, and must be asked for everything again.
    std::optional<InventoryCursor> cursor;
    /// In order.
    std::vector<std::pair<SegmentAction, SegmentSummary>> changes;
};

/// Typed calls to Druid's HTTP APIs. None changes a cluster, but for a probe's question. Each `url` is
/// "scheme://host:port".
/// Any thread may call. Answers are parsed, and callbacks run, on the client's own thread.
class DruidClient {
public:
    template <class T>
    using Callback = std::function<void(Result<T>)>;

    explicit DruidClient(std::shared_ptr<const HttpRoute> route = nullptr) : http_(std::move(route)) {}

    /// Without a cursor, gives all that a Historical serves, as loads. With one, waits some seconds for changes.
    void pollInventory(const std::string& url, std::optional<InventoryCursor> cursor, const std::stop_token& stop,
                       Callback<InventoryReply> done);

    void listLoadQueues(const std::string& url, const std::stop_token& stop, Callback<std::vector<QueueEntry>> done);

    /// Sorted by id. This is the Coordinator's heaviest call.
    void listUsedSegments(const std::string& url, std::optional<Name> dataSource, const std::stop_token& stop,
                          Callback<std::vector<UsedSegment>> done);

    void ask(const std::string& url, const Question& question, const std::stop_token& stop,
             std::function<void(Answer)> done);

    /// Runs a native query, and blocks. When stopped, it also asks the server to cancel the query.
    Result<std::string> query(const std::string& url, const Json& query, const std::stop_token& stop);

    /// The same for a body of the SQL API, which only reads: a Broker refuses INSERT and REPLACE there.
    Result<std::string> querySql(const std::string& url, const Json& request, const std::stop_token& stop);

private:
    HttpResponse runQuery(const std::string& endpoint, const Json& body, const char* idKey,
                          const std::stop_token& stop);

    HttpClient http_;
};

/// One sentence for an answer that is no success, from Druid's error object if it holds one.
Error describeRefusal(std::string_view url, const HttpResponse& response);

}  // namespace henge
