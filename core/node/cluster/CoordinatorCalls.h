#pragma once

#include "core/model/SegmentDescriptor.h"
#include "core/net/HttpClient.h"
#include "core/node/cluster/MembershipSettings.h"
#include "core/node/cluster/ReachJudge.h"

namespace henge {

/// What a Historical asks one leading Coordinator. The calls block.
class CoordinatorCalls {
public:
    CoordinatorCalls(std::string url, const MembershipSettings& settings);

    SyncReport syncReport(const std::stop_token& stop);

    /// None if it cannot tell, as before Druid 31 and before its first run.
    std::vector<SegmentDescriptor> broadcastSegments(const std::stop_token& stop);

private:
    Result<HttpResponse> call(std::string method, std::string_view path, const std::stop_token& stop);
    bool isInStartDelay(const std::stop_token& stop);

    /// With the credentials, if there are any.
    std::string url_;
    const std::string serverName_;
    HttpClient http_;
    bool hasRun_ = false;
};

}  // namespace henge
