#pragma once

#include "core/model/Name.h"
#include "core/model/SegmentDescriptor.h"
#include "core/net/HttpClient.h"

namespace henge {

/// Orders a load as the Coordinator does, and says whether the server took the order.
inline bool assign(Name server, const SegmentDescriptor& segment) {
    const Result<HttpResponse> reply = HttpClient().fetch(
        {.method = "POST",
         .url = "http://" + server.str() + "/druid-internal/v1/segments/changeRequests?timeout=60000",
         .headers = {"Content-Type: application/json"},
         .body = Json(Json::Array{segment.json().set("action", "load")}).dump(),
         .timeout = kMinute},
        {});
    return reply && reply->status == 200;
}

}  // namespace henge
