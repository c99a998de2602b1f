#include "ui/rules/Outlook.h"

#include "core/operations/Investigation.h"

namespace henge {

Result<Outlook> lookAhead(Connection& connection, OutlookRequest request, const std::stop_token& stop) {
    Result<Outlook> outlook;
    const Result<> done = investigate(connection, kBackgroundEvidenceAge, stop, [&](Inquiry& inquiry) {
        outlook = rulesOf(inquiry).map([&](RuleBook book) {
            const Name key = request.dataSource.isEmpty() ? book.defaultsKey : request.dataSource;
            Scenario& scenario = request.whatIfs;
            if (request.rules) scenario.rules = {{key, *request.rules}};
            Outlook result{std::move(book), key, {}, forecast(inquiry, scenario)};
            if (!inquiry.isComplete()) return result;
            const Millis now = inquiry.coordinatorNow();
            // Unedited rules deserve their warnings too.
            if (!request.rules && result.forecast) {
                std::ranges::move(reviewRules(result.book, result.book, key, Fleet::of(inquiry), now),
                                  std::back_inserter(result.forecast->warnings));
            }
            result.timeline = traceRules(inquiry.snapshot().segments, scenario.appliedTo(result.book), key, now,
                                         std::max(now, scenario.date.value_or(now)), request.lookBack);
            return result;
        });
    });
    return done ? std::move(outlook) : tl::make_unexpected(done.error());
}

}  // namespace henge
