#include "core/model/SegmentDescriptor.h"

#include <fmt/format.h>

#include "core/base/JsonParser.h"
#include "core/base/Result.h"

namespace henge {

namespace {

int32_t partitionField(const Json& json, std::string_view key) {
    const int64_t value = json.integerOr(key, 0);
    if (value < -1 || value > INT32_MAX) fail(ErrorCode::kInvalidInput, "\"{}\" cannot be {}.", key, value);
    return static_cast<int32_t>(std::max<int64_t>(value, 0));
}

std::shared_ptr<const std::string> kept(std::string text) {
    text.shrink_to_fit();
    return std::make_shared<const std::string>(std::move(text));
}

}  // namespace

SegmentSummary SegmentSummary::fromJson(const Json& json) {
    const Json& shard = json["shardSpec"];
    SegmentSummary summary;
    summary.id = {Name(json.text("dataSource")), parseInterval(json.text("interval")), Name(json.text("version")),
                  partitionField(shard, shard.has("partitionId") ? "partitionId" : "partitionNum")};
    summary.numBytes = json.integerOr("size", 0);
    if (summary.numBytes < 0) fail(ErrorCode::kInvalidInput, "A segment's \"size\" cannot be {}.", summary.numBytes);
    summary.numCorePartitions = partitionField(shard, shard.has("partitions") ? "partitions" : "numCorePartitions");
    summary.isTombstone = shard["type"] == "tombstone" || json["loadSpec"]["type"] == "tombstone";
    return summary;
}

SegmentDescriptor SegmentDescriptor::fromJson(const Json& json) {
    SegmentDescriptor descriptor;
    descriptor.summary_ = SegmentSummary::fromJson(json);
    Json::Object members = json.asObject();
    std::erase_if(members, [](const auto& member) { return member.first == "action"; });
    descriptor.jsonText_ = kept(Json(std::move(members)).set("identifier", descriptor.id().str()).dump());
    return descriptor;
}

SegmentDescriptor SegmentDescriptor::fromText(std::string text) {
    const Json json = parseJson(text);
    SegmentDescriptor descriptor;
    descriptor.summary_ = SegmentSummary::fromJson(json);
    if (!text.starts_with('{') || json.has("action") || json["identifier"] != descriptor.id().str())
        return fromJson(json);
    descriptor.jsonText_ = kept(std::move(text));
    return descriptor;
}

SegmentDescriptor SegmentDescriptor::ofLocalFiles(const SegmentSummary& summary, const std::string& path,
                                                  const std::vector<std::string>& dimensions,
                                                  const std::vector<std::string>& metrics) {
    return fromJson(Json::Object{
        {"dataSource", summary.id.dataSource.str()},
        {"interval", formatInterval(summary.id.interval)},
        {"version", summary.id.version.str()},
        {"loadSpec", Json::Object{{"type", "local"}, {"path", path}}},
        {"dimensions", fmt::to_string(fmt::join(dimensions, ","))},
        {"metrics", fmt::to_string(fmt::join(metrics, ","))},
        {"shardSpec",
         Json::Object{
             {"type", "numbered"}, {"partitionNum", summary.id.partition}, {"partitions", summary.numCorePartitions}}},
        {"binaryVersion", 9},
        {"size", summary.numBytes},
    });
}

Json SegmentDescriptor::json() const { return parseJson(jsonText()); }

SegmentPiece SegmentPiece::fromJson(const Json& json) {
    return {parseInterval(json.text("itvl")), json.text("ver"), partitionField(json, "part")};
}

Json SegmentPiece::toJson() const {
    return Json::Object{{"itvl", formatInterval(interval)}, {"ver", version}, {"part", partition}};
}

std::string_view actionName(SegmentAction action) { return action == SegmentAction::kLoad ? "load" : "drop"; }

}  // namespace henge
