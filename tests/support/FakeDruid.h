#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "core/base/Json.h"
#include "core/model/SegmentDescriptor.h"
#include "core/net/HttpServer.h"
#include "tests/support/ZooKeeperServer.h"

namespace henge {

/// Druid's DataSegment for one day from 2024-01-01 on, of 1,000 bytes.
Json segmentJson(const std::string& dataSource, int day, const std::string& version = "v1");
std::string idOf(const Json& segment);

/// One Druid process as Henge sees it: an HTTP server that can play any role. Any thread may call.
class FakeDruid {
public:
    FakeDruid();
    ~FakeDruid() { stop(); }

    /// "127.0.0.1:PORT"
    std::string name() const;
    std::string url() const { return "http://" + name(); }

    /// A start forgets the history of changes, as a Historical's does.
    void stop() { server_.reset(); }
    void start();

    /// `role` is as in Druid's paths: "HISTORICAL", "BROKER", "COORDINATOR". Returns the node's path.
    std::string announce(ZooKeeperServer& zooKeeper, const std::string& role, const std::string& base = "/druid",
                         int64_t maxBytes = 10000) const;
    std::string standForLeader(ZooKeeperServer& zooKeeper, int number) const;

    /// Changes what the long poll lists.
    void change(SegmentAction action, const Json& segment);

    /// `used` holds DataSegments, each perhaps with "overshadowed" and "replicationFactor".
    void setUsed(const Json::Array& used);
    void setQueues(const Json& queues);

    /// Answers every request for `path`. Status 0 holds the request until its client leaves.
    void setReply(const std::string& path, ServerReply reply);

    void clearReply(const std::string& path);

    /// Answers the requests that have no set reply, unless it gives nothing. Call it before any arrive.
    using Handler = std::function<std::optional<ServerReply>(const ServerRequest&)>;
    void setHandler(Handler handler);

    std::vector<ServerRequest> requests() const;
    /// By id.
    std::map<std::string, Json> served() const;

private:
    ServerReply answer(const ServerRequest& request);
    ServerReply answerLongPoll(const ServerRequest& request, std::unique_lock<std::mutex>& lock);

    uint16_t port_ = freePort();
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::map<std::string, Json> served_;
    Json::Array history_;
    int64_t hash_ = 0;
    std::map<std::string, ServerReply> replies_;
    Handler handler_;
    std::vector<ServerRequest> requests_;
    std::unique_ptr<HttpServer> server_;
};

/// A leading Coordinator, a Broker and two Historicals, with no segments yet.
struct FakeCluster {
    FakeCluster();

    ZooKeeperServer zooKeeper;
    FakeDruid coordinator;
    FakeDruid broker;
    FakeDruid first;
    FakeDruid second;
};

}  // namespace henge
