#include "core/client/ZooKeeperRecords.h"

#include <algorithm>
#include <map>

#include <absl/strings/ascii.h>
#include "core/base/JsonParser.h"
#include "core/base/Text.h"

namespace henge {

namespace {

/// 0 is the last.
std::string_view partFromEnd(std::string_view path, size_t index) {
    const std::vector<std::string_view> parts = split(path, '/');
    return index < parts.size() ? parts[parts.size() - 1 - index] : std::string_view();
}

/// A server's name holds its TLS port if it has one. A name that is no address gets no URL.
Server serverNamed(std::string_view name, ServerRole role, bool usesTls) {
    const auto address = HostAndPort::parse(name);
    return {
        .name = Name(name), .role = role, .url = address ? (usesTls ? "https://" : "http://") + address->str() : ""};
}

void readCapacity(const Json& json, Server& server) {
    server.tier = Name(json.optionalText("tier").value_or(""));
    server.priority = static_cast<int32_t>(json.integerOr("priority", 0));
    server.maxBytes = std::max<int64_t>(json.integerOr("maxSize", 0), 0);
}

template <class Read>
auto unlessUnreadable(Read read) {
    return attempt(read).value_or(std::nullopt);
}

std::optional<Server> readNode(std::string_view roleName, std::string_view name, const Json& record) {
    static const std::map<std::string_view, ServerRole> kRoles = {{"HISTORICAL", ServerRole::kHistorical},
                                                                  {"BROKER", ServerRole::kBroker},
                                                                  {"COORDINATOR", ServerRole::kCoordinator},
                                                                  {"OVERLORD", ServerRole::kOverlord},
                                                                  {"ROUTER", ServerRole::kRouter},
                                                                  {"INDEXER", ServerRole::kIndexer},
                                                                  {"MIDDLE_MANAGER", ServerRole::kMiddleManager},
                                                                  {"PEON", ServerRole::kPeon}};
    const auto role = kRoles.find(roleName);
    if (role == kRoles.end()) return std::nullopt;

    Server server = serverNamed(name, role->second, record["druidNode"]["enableTlsPort"] == true);
    std::ignore = attempt([&] {
        readCapacity(record["services"]["dataNodeService"], server);
        server.startedAt = parseTime(record.text("startTime"));
        server.ramBytes = std::max<int64_t>(record.integerOr("totalMemory", 0), 0);
    });
    return server;
}

}  // namespace

std::optional<Server> readDiscoveryRecord(std::string_view path, std::string_view data) {
    return readNode(partFromEnd(path, 1), partFromEnd(path, 0),
                    attempt([&] { return parseJson(data); }).value_or(Json()));
}

std::optional<Server> readListedNode(std::string_view role, const Json& record) {
    const Json& node = record.required("druidNode");
    const HostAndPort address{
        node.text("host"),
        static_cast<uint16_t>(node.integer(node["enableTlsPort"] == true ? "tlsPort" : "plaintextPort"))};
    return readNode(role == "middleManager" ? "MIDDLE_MANAGER" : absl::AsciiStrToUpper(std::string(role)),
                    address.str(), record);
}

Server readListedHistorical(const Json& entry, bool usesTls) {
    Server server = serverNamed(entry.text("host"), ServerRole::kHistorical, usesTls);
    readCapacity(entry, server);
    return server;
}

std::optional<Server> readAnnouncement(std::string_view path, std::string_view data) {
    return unlessUnreadable([&]() -> std::optional<Server> {
        const Json record = parseJson(data);
        if (record["type"] != "historical") return std::nullopt;
        Server server = serverNamed(partFromEnd(path, 0), ServerRole::kHistorical, record.has("hostAndTlsPort"));
        readCapacity(record, server);
        server.isDiscovered = false;
        return server;
    });
}

std::optional<QueueEntry> readLoadQueueEntry(std::string_view path, std::string_view data) {
    return unlessUnreadable([&]() -> std::optional<QueueEntry> {
        const Json request = parseJson(data);
        if (request["action"] != "load" && request["action"] != "drop") return std::nullopt;
        const SegmentSummary segment = SegmentSummary::fromJson(request);
        return QueueEntry{.server = Name(partFromEnd(path, 1)),
                          .action = request["action"] == "load" ? SegmentAction::kLoad : SegmentAction::kDrop,
                          .subject = segment.id.str(),
                          .segment = segment.id,
                          .numBytes = segment.numBytes};
    });
}

Result<std::vector<SegmentSummary>> readServedSegments(std::string_view data) {
    return attempt([&] {
        std::vector<SegmentSummary> segments;
        forEachJsonElement(data, [&](const Json& segment) { segments.push_back(SegmentSummary::fromJson(segment)); });
        std::ranges::sort(segments, {}, &SegmentSummary::id);
        segments.shrink_to_fit();
        return segments;
    });
}

}  // namespace henge
