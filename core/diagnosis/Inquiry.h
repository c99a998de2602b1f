#pragma once

#include <set>
#include "core/base/Result.h"
#include "core/model/Coordination.h"
#include "core/model/Evidence.h"
#include "core/model/Rule.h"

namespace henge {

/// All that one judgement may look at: a snapshot, and the answers gathered so far. Reading something that has no
/// answer yet gives nothing and notes the question; whoever runs the judgement fetches those, and runs it again.
/// What could not be read also gives nothing, and a sentence in `unknowns`.
class Inquiry {
public:
    /// `snapshot` and `evidence` must outlive it.
    Inquiry(const ClusterSnapshot& snapshot, const Evidence& evidence, Millis now);

    const ClusterSnapshot& snapshot() const { return snapshot_; }
    Millis now() const { return now_; }

    const std::set<Question>& wanted() const { return wanted_; }
    /// If not, this pass's result will be thrown away, so costly work can wait for the next.
    bool isComplete() const { return wanted_.empty(); }
    const std::vector<std::string>& unknowns() const { return unknowns_; }
    void noteUnknown(std::string sentence);

    /// Whatever its outcome; null until it has been asked, or if the question names no server.
    const Answer* ask(const Question& question);
    /// The same, without wanting it.
    const Answer* find(const Question& question) const;

    /// Null unless it was read. `subject` goes into the unknowns, as in "Cannot read the rules". Something that is
    /// absent is no unknown.
    const Answer* read(const Question& question, std::string_view subject);

    /// What `parse` makes of the JSON. If it throws, that is an unknown.
    template <class Parse>
    auto read(const Question& question, std::string_view subject, Parse parse)
        -> std::optional<decltype(parse(Json()))> {
        const Answer* answer = read(question, subject);
        if (!answer) return std::nullopt;
        auto value = attempt([&] { return parse(answer->json); });
        if (value) return std::move(*value);
        noteUnreadable(subject, value.error().message);
        return std::nullopt;
    }

    /// The leaders; empty if there is none.
    Name coordinator() const { return coordinator_; }
    Name overlord() const { return overlord_; }

    /// Rules count back from this.
    Millis coordinatorNow() const;
    const RuleBook* rules();
    const DynamicConfig* config();
    /// Releases before 31 do not tell.
    std::optional<CoordinatorRuns> runs();
    /// From the start of one run to the next.
    Millis runPeriod();
    std::optional<ProcessProperties> properties(Name server);

private:
    void noteUnreadable(std::string_view subject, std::string_view problem);

    const ClusterSnapshot& snapshot_;
    const Evidence& evidence_;
    Millis now_;
    Name coordinator_;
    Name overlord_;
    std::set<Question> wanted_;
    std::vector<std::string> unknowns_;
    std::set<std::string, std::less<>> problems_;
    std::optional<RuleBook> rules_;
    std::optional<DynamicConfig> config_;
};

}  // namespace henge
