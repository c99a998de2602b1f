#pragma once

#include <map>
#include <optional>
#include <span>
#include "core/model/SegmentDescriptor.h"
#include "core/net/HttpClient.h"

namespace henge {

/// Shows that the user has allowed changes and confirmed one. Only an ActionPath can make it.
class ChangePermit {
public:
    /// The user has since made the connection read-only again.
    bool isWithdrawn() const { return withdrawal_.stop_requested(); }

private:
    friend class ActionPath;
    explicit ChangePermit(std::stop_token withdrawal) : withdrawal_(std::move(withdrawal)) {}

    std::stop_token withdrawal_;
};

/// For Druid's audit log.
struct Signature {
    std::string author;
    std::string comment;
};

/// Any text as one header value of bounded length. Druid reads headers as Latin-1, so other letters become \uXXXX.
std::string headerValueOf(std::string_view text);

/// The calls that change a cluster. Each blocks. Their results only explain a failure: Druid can answer 500 after
/// taking effect and 200 after doing nothing, so read the state back.
class DruidOrders {
public:
    DruidOrders(std::shared_ptr<const HttpRoute> route, ChangePermit permit, const Signature& signature,
                std::stop_token stop);

    Result<> saveRules(const std::string& coordinatorUrl, Name dataSource, const Json& rules);

    /// Druid keeps the members that `members` leaves out.
    Result<> changeConfig(const std::string& coordinatorUrl, const Json& members);

    struct Leaders {
        std::string coordinatorUrl;
        /// Empty if there is none.
        std::string overlordUrl;
    };
    Result<> mark(const Leaders& leaders, Name dataSource, bool isUsed, std::span<const SegmentId> segments);
    Result<> markUsedWithin(const Leaders& leaders, Name dataSource, const Interval& interval);

    /// Waits two seconds at most, and gives the orders that have ended; the others must be repeated.
    Result<std::map<SegmentId, Result<>>> order(const std::string& historicalUrl, SegmentAction action,
                                                std::span<const SegmentDescriptor> segments);

private:
    Result<HttpResponse> send(const char* method, const std::string& url, const Json& body);
    Result<HttpResponse> sendMark(const Leaders& leaders, Name dataSource, bool isUsed, const Json& filter);

    ChangePermit permit_;
    std::vector<std::string> headers_;
    std::stop_token stop_;
    HttpClient http_;
};

}  // namespace henge
