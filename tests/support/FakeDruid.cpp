#include "tests/support/FakeDruid.h"
#include "core/net/Gzip.h"

namespace henge {

Json segmentJson(const std::string& dataSource, int day, const std::string& version) {
    const Millis start = parseTime("2024-01-01") + day * kDay;
    return SegmentDescriptor::ofLocalFiles({{Name(dataSource), {start, start + kDay}, Name(version)}, 1000, 1},
                                           "/deep/index.zip", {"city"}, {"price"})
        .json();
}

std::string idOf(const Json& segment) { return segment.text("identifier"); }

FakeDruid::FakeDruid() {
    setUsed({});
    setQueues(Json::Object());
    start();
}

std::string FakeDruid::name() const { return fmt::format("127.0.0.1:{}", port_); }

void FakeDruid::start() {
    {
        const std::scoped_lock lock(mutex_);
        history_.clear();
        ++hash_;
    }
    server_ = orThrow(
        HttpServer::start("127.0.0.1", port_, [this](const ServerRequest& request) { return answer(request); }));
}

std::string FakeDruid::announce(ZooKeeperServer& zooKeeper, const std::string& role, const std::string& base,
                                int64_t maxBytes) const {
    // Druid does write "type" twice.
    const std::string services =
        role != "HISTORICAL"
            ? ""
            : fmt::format(
                  R"("dataNodeService":{{"type":"dataNodeService","tier":"hot","maxSize":{},"type":"historical","priority":1}})",
                  maxBytes);
    const std::string path = fmt::format("{}/internal-discovery/{}/{}", base, role, name());
    zooKeeper.put(
        path, gzipped(fmt::format(R"({{"druidNode":{{"host":"127.0.0.1","plaintextPort":{},"enableTlsPort":false}},)"
                                  R"("services":{{{}}},"startTime":"2024-06-01T00:00:00.000Z"}})",
                                  port_, services)));
    return path;
}

std::string FakeDruid::standForLeader(ZooKeeperServer& zooKeeper, int number) const {
    // Names sort against their numbers, as random ones may.
    const std::string path = fmt::format("/druid/coordinator/_COORDINATOR/_c_{}-latch-{:010}", 999 - number, number);
    zooKeeper.put(path, url());
    return path;
}

void FakeDruid::change(SegmentAction action, const Json& segment) {
    const std::scoped_lock lock(mutex_);
    history_.push_back(Json(segment).set("action", actionName(action)));
    served_[idOf(segment)] = history_.back();
    if (action == SegmentAction::kDrop) served_.erase(idOf(segment));
    changed_.notify_all();
}

void FakeDruid::setUsed(const Json::Array& used) {
    setReply("/druid/coordinator/v1/metadata/segments", {200, Json(used).dump()});
}

void FakeDruid::setQueues(const Json& queues) { setReply("/druid/coordinator/v1/loadqueue", {200, queues.dump()}); }

void FakeDruid::setReply(const std::string& path, ServerReply reply) {
    const std::scoped_lock lock(mutex_);
    replies_[path] = std::move(reply);
}

std::vector<ServerRequest> FakeDruid::requests() const {
    const std::scoped_lock lock(mutex_);
    return requests_;
}

void FakeDruid::clearReply(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    replies_.erase(path);
}

void FakeDruid::setHandler(Handler handler) {
    const std::scoped_lock lock(mutex_);
    handler_ = std::move(handler);
}

std::map<std::string, Json> FakeDruid::served() const {
    const std::scoped_lock lock(mutex_);
    return served_;
}

ServerReply FakeDruid::answer(const ServerRequest& request) {
    std::unique_lock lock(mutex_);
    requests_.push_back(request);
    if (const auto reply = replies_.find(request.path); reply != replies_.end()) {
        if (reply->second.status != 0) return reply->second;
        lock.unlock();
        eventually(request.isAbandoned);
        return {503};
    }
    if (handler_) {
        lock.unlock();
        if (std::optional<ServerReply> reply = handler_(request)) return *reply;
        lock.lock();
    }
    return request.path == "/druid-internal/v1/segments" ? answerLongPoll(request, lock) : ServerReply{404};
}

ServerReply FakeDruid::answerLongPoll(const ServerRequest& request, std::unique_lock<std::mutex>& lock) {
    const int64_t counter = std::stoll(request.parameters.at("counter"));
    Json::Array changes;
    if (counter < 0) {
        for (const auto& [id, segment] : served_) changes.push_back(segment);
    } else if (request.parameters.at("hash") != std::to_string(hash_)) {
        return {200, R"({"resetCounter":true,"resetCause":"hash [differs]","counter":null,"requests":null})"};
    } else {
        for (const Stopwatch stopwatch; counter == std::ssize(history_);) {
            if (request.isAbandoned() || stopwatch.elapsedMillis() > 5 * kSecond) return {204};
            changed_.wait_for(lock, std::chrono::milliseconds(20));
        }
        changes.assign(history_.begin() + counter, history_.end());
    }
    return {200, Json(Json::Object{{"resetCounter", false},
                                   {"counter", Json::Object{{"counter", history_.size()}, {"hash", hash_}}},
                                   {"requests", changes}})
                     .dump()};
}

FakeCluster::FakeCluster() {
    coordinator.announce(zooKeeper, "COORDINATOR");
    coordinator.standForLeader(zooKeeper, 1);
    broker.announce(zooKeeper, "BROKER");
    first.announce(zooKeeper, "HISTORICAL");
    second.announce(zooKeeper, "HISTORICAL");
}

}  // namespace henge
