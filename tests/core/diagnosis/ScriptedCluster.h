#pragma once

#include <deque>
#include <functional>
#include "core/diagnosis/Doctor.h"
#include "core/diagnosis/Explain.h"
#include "core/monitor/SnapshotBuilder.h"

namespace henge {

/// A cluster in memory that answers questions as Druid 33 does. It starts with a Coordinator "c:1", a Broker "b:1",
/// no Historical, and the default rule of two copies.
class ScriptedCluster {
public:
    struct Segment : SegmentSummary {
        Usage usage = Usage::kUsed;
        std::vector<std::string> holders;
        /// Unless set, what its rule asks for.
        std::optional<int> replicationFactor;
    };

    static constexpr Millis kNow = 1'800'000'000'000;

    ScriptedCluster();

    void addHistorical(const std::string& name, const std::string& tier = "_default_tier",
                       int64_t maxBytes = 1'000'000);
    void remove(ServerRole role);
    /// One day from 2024-01-01 on, of 1,000 bytes. The reference holds.
    Segment& add(const std::string& dataSource, int day, std::vector<std::string> holders,
                 const std::string& version = "v1", int partition = 0);
    void enqueue(const std::string& server, const SegmentId& id);
    void setRules(const std::string& dataSource, std::string_view json);

    /// As `hengectl` asks, from a snapshot without segments; or as the window does, from a whole one.
    Explanation explain(const SegmentId& id, bool isWhole = false, const ProbeOutcomes& probes = {});
    RangeExplanation explain(const std::string& dataSource, std::string_view interval);
    std::vector<Finding> examine();

    SnapshotBuilder builderOf(bool isWhole) const;
    ClusterSnapshot snapshot(bool isWhole) const { return *builderOf(isWhole).publish(); }
    /// Runs `judge` until it wants nothing more.
    void judge(const ClusterSnapshot& snapshot, const std::function<void(Inquiry&)>& judge);

    std::vector<Server> servers;
    std::deque<Segment> segments;
    Json config;
    std::map<std::string, Json> properties;
    /// These replace the true answers: by topic, for every server or for the one named.
    std::map<std::pair<Question::Topic, std::string>, Answer> overrides;
    std::set<Question> asked;

private:
    Answer answer(const Question& question) const;
    Json jsonAnswer(const Question& question) const;
    std::vector<UsedSegment> used(std::optional<Name> dataSource) const;
    Json routes(const Question& question) const;

    Json rules_;
    std::vector<QueueEntry> queue_;
};

Answer answerOf(std::string_view json);
Answer refusal(int status);

/// The slugs, joined by spaces.
std::string slugsOf(const std::vector<Cause>& causes);

}  // namespace henge
