#include "core/client/SegmentRecords.h"

#include <algorithm>
#include "core/client/DruidClient.h"
#include "core/client/JsonListReader.h"
#include "core/client/QuestionPaths.h"
#include "core/model/ListedRecord.h"

namespace henge {

namespace {

constexpr size_t kPageSize = 5000;

std::string metadataUrl(const std::string& coordinatorUrl, Name dataSource) {
    return coordinatorUrl + "/druid/coordinator/v1/metadata/datasources/" + urlEncoded(dataSource.str());
}

template <class Segment>
std::vector<Segment> sorted(std::vector<Segment> segments) {
    const auto id = [](const Segment& segment) -> const SegmentId& { return idOf(segment); };
    std::ranges::sort(segments, {}, id);
    segments.erase(std::ranges::unique(segments, {}, id).begin(), segments.end());
    return segments;
}

[[noreturn]] void failAsAbsent(const std::string& url) { throw Failure(describeRefusal(url, {.status = 404})); }

}  // namespace

bool SegmentRecords::readList(HttpRequest request, const std::function<void(const Json&)>& visit) {
    JsonListReader reader(visit);
    const std::string url = request.url;
    request.headers.emplace_back("Accept: application/json");
    request.timeout = 10 * kMinute;
    request.maxSilence = 30 * kSecond;
    request.acceptsGzip = true;
    request.onBodyPiece = [&](std::string_view piece) { reader.feed(piece); };
    const HttpResponse response = orThrow(http_.fetch(std::move(request), stop_));
    if (response.status == 404) return false;
    if (response.status != 200) throw Failure(describeRefusal(url, response));
    if (const Json rest = reader.finish(); !rest.isArray() && !rest["requests"].isArray())
        fail(ErrorCode::kCorrupt, "{} does not answer with a list of segments.", authorityOf(url));
    return true;
}

template <class Segment>
std::vector<Segment> SegmentRecords::used(const std::string& coordinatorUrl, Name dataSource,
                                          const std::vector<Interval>& intervals) {
    Json::Array body;
    for (const Interval& interval : intervals) body.emplace_back(formatInterval(interval));
    std::vector<Segment> segments;
    if (body.empty()) return segments;
    // A read, though Druid takes its intervals as a POST.
    const bool exists = readList({.method = "POST",
                                  .url = metadataUrl(coordinatorUrl, dataSource) + "/segments?full",
                                  .headers = {"Content-Type: application/json"},
                                  .body = Json(body).dump()},
                                 [&](const Json& json) { segments.push_back(Segment::fromJson(json)); });
    if (!exists) failAsAbsent(coordinatorUrl);
    return sorted(std::move(segments));
}

template <class Segment>
std::optional<std::vector<Segment>> SegmentRecords::unused(const std::string& coordinatorUrl, Name dataSource,
                                                           const Interval& interval) {
    const std::string url =
        fmt::format("{}/unusedSegments?interval={}&limit={}&sortOrder=ASC", metadataUrl(coordinatorUrl, dataSource),
                    urlEncoded(formatInterval(interval)), kPageSize);
    std::vector<Segment> segments;
    const auto take = [&](const Json& json) { segments.push_back(Segment::fromJson(recordIn(json))); };
    for (std::string after;;) {
        const size_t numBefore = segments.size();
        if (!readList({.url = url + after}, take)) return std::nullopt;
        if (segments.size() - numBefore < kPageSize) return sorted(std::move(segments));
        const std::string next = "&lastSegmentId=" + urlEncoded(idOf(segments.back()).str());
        if (std::exchange(after, next) == next)
            fail(ErrorCode::kCorrupt, "{} repeats a page of unused segments.", authorityOf(url));
    }
}

template std::vector<SegmentSummary> SegmentRecords::used(const std::string&, Name, const std::vector<Interval>&);
template std::optional<std::vector<SegmentSummary>> SegmentRecords::unused(const std::string&, Name, const Interval&);
template std::vector<SegmentDescriptor> SegmentRecords::used(const std::string&, Name, const std::vector<Interval>&);
template std::optional<std::vector<SegmentDescriptor>> SegmentRecords::unused(const std::string&, Name,
                                                                              const Interval&);

std::vector<SegmentDescriptor> SegmentRecords::served(const std::string& url, const std::set<SegmentId>& ids) {
    std::vector<SegmentDescriptor> segments;
    const bool exists = readList({.url = url + pathOf({Question::Topic::kFeed})}, [&](const Json& change) {
        if (change["action"] != "load" || !ids.contains(SegmentSummary::fromJson(change).id)) return;
        Json::Object record = change.asObject();
        std::erase_if(record, [](const auto& member) { return member.first == "action"; });
        segments.push_back(SegmentDescriptor::fromJson(record));
    });
    if (!exists) failAsAbsent(url);
    return sorted(std::move(segments));
}

}  // namespace henge
