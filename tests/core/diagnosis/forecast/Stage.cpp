#include "tests/core/diagnosis/forecast/Stage.h"

#include "core/base/JsonParser.h"

namespace henge {

Stage::Stage() { setRules("_default", R"([{"type": "loadForever", "tieredReplicants": {"hot": 1}}])"); }

void Stage::addServer(const std::string& name, const std::string& tier, int64_t maxBytes) {
    servers_.push_back({.name = Name(name), .tier = Name(tier), .maxBytes = maxBytes});
    held_[name];
}

UsedSegment& Stage::addSegment(const std::string& dataSource, Interval interval,
                               const std::vector<std::string>& holders) {
    for (const std::string& holder : holders) held_.at(holder).push_back(segments_.size());
    return segments_.emplace_back(UsedSegment{{{Name(dataSource), interval, Name("v1")}, 100}});
}

void Stage::setRules(const std::string& dataSource, std::string_view rules) {
    setAnswer({Question::Topic::kRules, kCoordinator}, rules_.set(dataSource, parseJson(rules)));
}

void Stage::setAnswer(const Question& question, Json json) {
    evidence_[question] = std::make_shared<Answer>(Answer{.json = std::move(json)});
}

void Stage::publish() {
    builder_.apply(ServersListed{servers_, kCoordinator}, time);
    builder_.apply(UsedSegmentsListed{segments_, time}, time);
    for (const auto& [server, positions] : held_) {
        InventoryListed list{Name(server)};
        for (const size_t position : positions) list.segments.push_back(segments_[position]);
        builder_.apply(std::move(list), time);
    }
    snapshot_ = builder_.publish();
}

void Stage::apply(ClusterEvent event) {
    builder_.apply(std::move(event), time);
    snapshot_ = builder_.publish();
}

void Stage::judge(const std::function<void(Inquiry&)>& judgement) {
    if (!snapshot_) publish();
    while (true) {
        Inquiry inquiry(*snapshot_, evidence_, time);
        judgement(inquiry);
        if (inquiry.isComplete()) return;
        for (const Question& question : inquiry.wanted()) {
            asked.insert(question);
            evidence_[question] = std::make_shared<Answer>(Answer{Answer::Outcome::kAbsent});
        }
    }
}

Result<Forecast> Stage::foretell(const Scenario& scenario) {
    Result<Forecast> result;
    judge([&](Inquiry& inquiry) { result = forecast(inquiry, scenario); });
    return result;
}

Scenario withRules(std::string_view rules, const std::string& dataSource) {
    return {.rules = {{Name(dataSource), rulesFromJson(parseJson(rules))}}};
}

}  // namespace henge
