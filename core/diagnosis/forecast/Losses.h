#pragma once

#include "core/diagnosis/RoutingCauses.h"
#include "core/diagnosis/forecast/Settlement.h"

namespace henge {

/// One course of events: with the change, or without.
struct Course {
    const Fleet& fleet;
    Rulings rulings;
    Settlement end;

    Course(const std::vector<const SegmentRow*>& rows, const RuleBook& book, const Fleet& fleet, Millis now,
           Millis date)
        : fleet(fleet), rulings(rows, book, now, date), end(settle(rows, rulings, fleet)) {}
};

std::vector<SegmentFate> findLosses(const std::vector<const SegmentRow*>& rows, const Course& changed,
                                    const Course& unchanged, const std::vector<BrokerFilter>& brokers);

std::vector<SegmentFate> findMarkedUnused(const std::vector<const SegmentRow*>& rows, const Course& changed,
                                          const Course& unchanged);

}  // namespace henge
