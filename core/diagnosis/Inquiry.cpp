#include "core/diagnosis/Inquiry.h"

#include <algorithm>

namespace henge {

using enum Question::Topic;

Inquiry::Inquiry(const ClusterSnapshot& snapshot, const Evidence& evidence, Millis now)
    : snapshot_(snapshot), evidence_(evidence), now_(now) {
    for (const ServerState& server : snapshot.servers) {
        if (server.isLeader) (server.role == ServerRole::kCoordinator ? coordinator_ : overlord_) = server.name;
    }
}

void Inquiry::noteUnknown(std::string sentence) {
    if (std::ranges::find(unknowns_, sentence) == unknowns_.end()) unknowns_.push_back(std::move(sentence));
}

void Inquiry::noteUnreadable(std::string_view subject, std::string_view problem) {
    // One silent process leaves many questions open, and is worth one sentence.
    if (problems_.emplace(problem).second) noteUnknown(fmt::format("Cannot read {}. {}", subject, problem));
}

const Answer* Inquiry::find(const Question& question) const {
    const auto answer = evidence_.find(question);
    return answer == evidence_.end() ? nullptr : answer->second.get();
}

const Answer* Inquiry::ask(const Question& question) {
    const bool isForZooKeeper = question.topic == kSegmentFolders || question.topic == kQueueFolders;
    if (snapshot_.isStandalone || (question.server.isEmpty() && !isForZooKeeper)) return nullptr;
    const Answer* answer = find(question);
    if (!answer) wanted_.insert(question);
    return answer;
}

const Answer* Inquiry::read(const Question& question, std::string_view subject) {
    const Answer* answer = ask(question);
    if (!answer || answer->isRead()) return answer;
    if (answer->outcome != Answer::Outcome::kAbsent) noteUnreadable(subject, answer->problem);
    return nullptr;
}

Millis Inquiry::coordinatorNow() const {
    const Answer* answer = find({kRules, coordinator_});
    return now_ + (answer ? answer->clockLead : 0);
}

const RuleBook* Inquiry::rules() {
    if (rules_) return &*rules_;
    const std::optional<ProcessProperties> settings = properties(coordinator_);
    rules_ = read({kRules, coordinator_}, "the rules", [&](const Json& json) {
        RuleBook book;
        if (settings)
            book.defaultsKey = Name(settings->textOr("druid.manager.rules.defaultRule", book.defaultsKey.str()));
        for (const auto& [dataSource, list] : json.asObject())
            book.byDataSource[Name(dataSource)] = rulesFromJson(list);
        return book;
    });
    return rules_ ? &*rules_ : nullptr;
}

const DynamicConfig* Inquiry::config() {
    if (!config_) config_ = read({kDynamicConfig, coordinator_}, "the dynamic config", DynamicConfig::fromJson);
    return config_ ? &*config_ : nullptr;
}

std::optional<CoordinatorRuns> Inquiry::runs() {
    return read({kRuns, coordinator_}, "the Coordinator's runs", CoordinatorRuns::fromJson);
}

Millis Inquiry::runPeriod() {
    const std::optional<ProcessProperties> settings = properties(coordinator_);
    return settings ? settings->durationOr("druid.coordinator.period", kMinute) : kMinute;
}

std::optional<ProcessProperties> Inquiry::properties(Name server) {
    const Answer* answer = read({kProperties, server}, "the settings of " + server.str());
    return answer ? std::optional(ProcessProperties(answer->json)) : std::nullopt;
}

}  // namespace henge
