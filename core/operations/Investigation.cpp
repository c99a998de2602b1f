#include "core/operations/Investigation.h"

namespace henge {

Result<> investigate(Connection& connection, Millis maxAge, const std::stop_token& stop,
                     const std::function<void(Inquiry&)>& judge) {
    return attempt([&] {
        const auto snapshot = connection.snapshot();
        const Millis since = maxAge > 0 ? now() - maxAge : INT64_MAX;
        Evidence evidence;
        while (true) {
            Inquiry inquiry(*snapshot, evidence, connection.clock());
            judge(inquiry);
            if (inquiry.isComplete()) return;
            std::vector<Question> open;
            for (const Question& question : inquiry.wanted()) {
                if (question.topic == Question::Topic::kLoadOrder)
                    fail(ErrorCode::kNotAllowed, "Only a probe orders a load.");
                if (auto kept = connection.evidence().find(question, since)) {
                    evidence[question] = std::move(kept);
                } else {
                    open.push_back(question);
                }
            }
            Evidence fetched = connection.gather(open, stop);
            if (stop.stop_requested()) fail(ErrorCode::kCancelled, "It was cancelled.");
            connection.evidence().keep(fetched);
            evidence.merge(fetched);
        }
    });
}

}  // namespace henge
