#pragma once

#include <functional>
#include "core/diagnosis/forecast/Forecast.h"
#include "core/monitor/SnapshotBuilder.h"

namespace henge {

/// A cluster made of events and canned answers. Its clock starts at the end of day 99 of 1970.
class Stage {
public:
    static constexpr Millis kNow = 100 * kDay;
    static inline const Name kCoordinator{"coordinator"};

    Stage();

    void addServer(const std::string& name, const std::string& tier, int64_t maxBytes = 1000);
    /// A used segment of 100 bytes. The reference lasts until the next is added.
    UsedSegment& addSegment(const std::string& dataSource, Interval interval, const std::vector<std::string>& holders);
    UsedSegment& addDay(int day, const std::vector<std::string>& holders) {
        return addSegment("shop", {day * kDay, (day + 1) * kDay}, holders);
    }
    void setRules(const std::string& dataSource, std::string_view rules);
    void setAnswer(const Question& question, Json json);

    /// Lists the servers, what they serve and the used segments.
    void publish();
    void apply(ClusterEvent event);
    const ClusterSnapshot& snapshot() const { return *snapshot_; }

    /// As `investigate` does. What has no canned answer is absent.
    void judge(const std::function<void(Inquiry&)>& judgement);
    Result<Forecast> foretell(const Scenario& scenario);

    Millis time = kNow;
    std::set<Question> asked;

private:
    SnapshotBuilder builder_;
    std::shared_ptr<const ClusterSnapshot> snapshot_;
    std::vector<Server> servers_{{kCoordinator, ServerRole::kCoordinator}};
    std::vector<UsedSegment> segments_;
    std::map<std::string, std::vector<size_t>> held_;
    Json rules_;
    Evidence evidence_;
};

Scenario withRules(std::string_view rules, const std::string& dataSource = "shop");

}  // namespace henge
