#include "core/client/QuestionPaths.h"

#include <algorithm>
#include "core/net/HttpClient.h"

namespace henge {

std::string pathOf(const Question& question) {
    const std::string coordinator = "/druid/coordinator/v1/";
    const std::string dataSource = urlEncoded(question.dataSource.str());
    const std::string metadata = coordinator + "metadata/datasources/" + dataSource;
    std::string interval = formatInterval(question.interval);
    if (question.topic == Question::Topic::kServedSegments) std::ranges::replace(interval, '/', '_');
    interval = urlEncoded(interval);

    using enum Question::Topic;
    switch (question.topic) {
        case kIsLeader: return coordinator + "isLeader";
        case kRules: return coordinator + "rules";
        case kDynamicConfig: return coordinator + "config";
        case kRuns: return coordinator + "duties";
        case kServerSizes: return coordinator + "servers?simple";
        case kQueueSizes: return coordinator + "loadqueue?simple";
        case kMissingAtLastRun: return coordinator + "loadstatus?full";

        case kAllDataSourceNames: return coordinator + "metadata/datasources?includeUnused";
        case kRuleHistory:
            return coordinator + "rules/" + dataSource + (dataSource.empty() ? "" : "/") + "history?count=1";
        case kConfigHistory: return coordinator + "config/history?count=1";
        case kUsedSegments:
            return coordinator + "metadata/segments?includeOvershadowedStatus&datasources=" + dataSource;
        case kUnusedSegments:
            return fmt::format("{}/unusedSegments?interval={}&limit={}", metadata, interval, Question::kMaxUnused);
        case kServedSegments:
            return fmt::format("{}datasources/{}/intervals/{}?full", coordinator, dataSource, interval);
        case kStoredSegments: return metadata + "/segments?full";
        case kUsedRecord: return metadata + "/segments/" + urlEncoded(question.segment);
        case kAnyRecord: return metadata + "/segments/" + urlEncoded(question.segment) + "?includeUnused=true";
        case kTasks: return "/druid/indexer/v1/tasks?max=20&datasource=" + dataSource;
        case kSupervisors: return "/druid/indexer/v1/supervisor?state=true";
        case kRoutes: return fmt::format("/druid/v2/datasources/{}/candidates?intervals={}", dataSource, interval);
        case kFeed: return "/druid-internal/v1/segments?counter=-1&timeout=10000";
        case kLoadCapabilities: return "/druid-internal/v1/segments/loadCapabilities";
        case kLoadOrder: return "/druid-internal/v1/segments/changeRequests?timeout=5000";
        case kProperties:
        case kPropertiesIfUp: return "/status/properties";
        case kStatus: return "/status";
        case kSyncs: return "/druid-internal/v1/httpServerInventoryView";
        case kSegmentFolders:
        case kQueueFolders: break;
    }
    return "";
}

}  // namespace henge
