#include "tests/support/ObedientCluster.h"

#include "core/base/JsonParser.h"
#include "core/base/Text.h"

namespace henge {

namespace {

const std::string kApi = "/druid/coordinator/v1/";

bool isWrite(const ServerRequest& request) {
    return request.method != "GET" && !request.path.starts_with(kApi + "metadata/");
}

void merge(Json& object, const Json& members) {
    for (const auto& [key, value] : members.asObject()) object.set(key, value);
}

/// The part of `path` after "datasources/".
std::string dataSourceIn(const std::string& path) {
    return std::string(split(std::string_view(path).substr(path.find("datasources/")), '/')[1]);
}

}  // namespace

SegmentId segmentIdOf(const Json& segment) { return SegmentSummary::fromJson(segment).id; }

Json partitionOf(const Json& segment, int number, int count) {
    Json json = segment;
    json.set("shardSpec", Json::Object{{"type", "numbered"}, {"partitionNum", number}, {"partitions", count}});
    return json.set("identifier", segmentIdOf(json).str());
}

ObedientCluster::ObedientCluster() {
    setRules("_default", R"([{"type":"loadForever","tieredReplicants":{"hot":1}}])");
    setConfig(R"({"pauseCoordination":false,"decommissioningNodes":[],"smartSegmentLoading":true})");
    setProperties(R"({"druid.coordinator.period":"PT1S"})");
    coordinator.clearReply(kApi + "metadata/segments");
    coordinator.setHandler([this](const ServerRequest& request) { return answerAsCoordinator(request); });
    for (FakeDruid* server : {&first, &second})
        server->setHandler(
            [this, server](const ServerRequest& request) { return answerAsHistorical(*server, request); });
    coordinator.announce(zooKeeper, "OVERLORD");
    zooKeeper.put("/druid/overlord/_OVERLORD/_c_1-latch-0000000001", coordinator.url());
}

ObedientCluster::~ObedientCluster() {
    for (FakeDruid* server : {&coordinator, &first, &second}) server->stop();
}

void ObedientCluster::publish(const Json& segment, const std::vector<FakeDruid*>& holders, bool isUsed) {
    const std::scoped_lock lock(mutex_);
    records_[idOf(segment)] = {segment, isUsed};
    for (FakeDruid* holder : holders) holder->change(SegmentAction::kLoad, segment);
}

void ObedientCluster::kill(const Json& segment) {
    const std::scoped_lock lock(mutex_);
    records_.erase(idOf(segment));
}

bool ObedientCluster::isUsed(const Json& segment) const {
    const std::scoped_lock lock(mutex_);
    return records_.at(idOf(segment)).isUsed;
}

void ObedientCluster::setRules(const std::string& dataSource, std::string_view rules) {
    const std::scoped_lock lock(mutex_);
    rules_.set(dataSource, parseJson(rules));
}

void ObedientCluster::setConfig(std::string_view members) {
    const std::scoped_lock lock(mutex_);
    merge(config_, parseJson(members));
}

void ObedientCluster::setProperties(std::string_view members) {
    const std::scoped_lock lock(mutex_);
    merge(properties_, parseJson(members));
}

Json ObedientCluster::rulesOf(const std::string& dataSource) const {
    const std::scoped_lock lock(mutex_);
    return rules_[dataSource].asArray();
}

Json ObedientCluster::config() const {
    const std::scoped_lock lock(mutex_);
    return config_;
}

std::vector<ServerRequest> ObedientCluster::writes() const {
    std::vector<ServerRequest> found;
    for (const FakeDruid* server : {&coordinator, &broker, &first, &second})
        std::ranges::copy_if(server->requests(), std::back_inserter(found), isWrite);
    return found;
}

std::optional<ServerReply> ObedientCluster::answerAsCoordinator(const ServerRequest& request) {
    const std::scoped_lock lock(mutex_);
    const bool isForCoordinator = request.path.starts_with(kApi);
    const std::string path = request.path.substr(isForCoordinator ? kApi.size() : 0);
    if (isOld && (path == "duties" || path.ends_with("/unusedSegments") || path.starts_with("/druid/indexer/")))
        return std::nullopt;
    if (isWrite(request)) return write(path, parseJson(request.body));
    const std::optional<Json> json = read(path, request);
    return json ? std::optional(ServerReply{200, json->dump()}) : std::nullopt;
}

std::optional<Json> ObedientCluster::read(const std::string& path, const ServerRequest& request) const {
    if (path == "/status/properties") return properties_;
    if (path == "rules") return rules_;
    if (path == "config") return config_;
    if (path == "duties") {
        return parseJson(
            R"({"dutyGroups":[{"name":"HistoricalManagementDuties","lastRunStart":"2024-06-01","lastRunEnd":"2024-06-02"}]})");
    }
    if (path.ends_with("history"))
        return parseJson(R"([{"auditTime":"2024-06-01T12:00Z","auditInfo":{"author":"ops","comment":"migration"}}])");
    Json::Array list;
    if (path == "servers") {
        for (const FakeDruid* server : {&first, &second})
            list.emplace_back(Json::Object{{"host", server->name()}, {"currSize", 1000 * server->served().size()}});
        return list;
    }
    if (path == "metadata/bootstrapSegments") return list;
    if (!path.starts_with("metadata/")) return std::nullopt;
    for (const auto& [id, record] : records_) {
        const SegmentId segment = segmentIdOf(record.json);
        if (path == "metadata/datasources") {
            list.emplace_back(segment.dataSource.str());
        } else if (path == "metadata/segments") {
            const auto only = request.parameters.find("datasources");
            if (record.isUsed && (only == request.parameters.end() || only->second == segment.dataSource.str()))
                list.push_back(record.json);
        } else if (dataSourceIn(path) != segment.dataSource.str()) {
            continue;
        } else if (path.ends_with("/unusedSegments")) {
            if (!record.isUsed && parseInterval(request.parameters.at("interval")).contains(segment.interval))
                list.emplace_back(Json::Object{{"dataSegment", record.json}});
        } else if (path.ends_with("/segments")) {
            const Json intervals = parseJson(request.body);
            const auto overlaps = [&](const Json& text) {
                return parseInterval(text.asString()).overlaps(segment.interval);
            };
            if (record.isUsed && std::ranges::any_of(intervals.asArray(), overlaps)) list.push_back(record.json);
        } else if (path.ends_with("/" + id)) {
            return record.json;
        }
    }
    return path.find("/segments/") == std::string::npos ? std::optional<Json>(list) : std::nullopt;
}

ServerReply ObedientCluster::write(const std::string& path, const Json& body) {
    if (ignoresWrites) return {statusOfWrites};
    if (path == "config") {
        merge(config_, body);
    } else if (path.starts_with("rules/")) {
        // As Druid does, it fills in a default.
        Json::Array rules = body.asArray();
        for (Json& rule : rules) {
            if (rule.has("tieredReplicants")) rule.set("useDefaultTierForNull", true);
        }
        rules_.set(path.substr(6), rules);
    } else {
        const Json::Array& ids = body["segmentIds"].asArray();
        for (auto& [id, record] : records_) {
            const bool isInside = body.has("interval") &&
                                  parseInterval(body.text("interval")).contains(segmentIdOf(record.json).interval);
            if (record.json["dataSource"] == dataSourceIn(path) && (isInside || std::ranges::count(ids, Json(id)) > 0))
                record.isUsed = path.ends_with("/markUsed");
        }
    }
    return {statusOfWrites};
}

std::optional<ServerReply> ObedientCluster::answerAsHistorical(FakeDruid& server, const ServerRequest& request) {
    if (!request.path.ends_with("/changeRequests")) return std::nullopt;
    const bool isStale = numStaleSuccesses-- > 0 || ignoresWrites;
    Json::Array statuses;
    forEachJsonElement(request.body, [&](const Json& order) {
        const bool isLoad = order["action"] == "load";
        Json status = Json::Object{{"state", "SUCCESS"}};
        if (isLoad && order["loadSpec"]["path"] == "/missing") {
            status = Json::Object{{"state", "FAILED"}, {"failureCause", "[/missing] does not exist"}};
        } else if (!isStale) {
            server.change(isLoad ? SegmentAction::kLoad : SegmentAction::kDrop, order);
        }
        statuses.emplace_back(Json::Object{{"request", order}, {"status", status}});
    });
    return ServerReply{200, Json(statuses).dump()};
}

}  // namespace henge
