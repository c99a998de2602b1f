#pragma once

#include "core/diagnosis/Doctor.h"
#include "ui/base/Watch.h"
#include "ui/theme/Theme.h"

namespace henge {

/// One visit of the doctor.
struct Checkup {
    struct Line : Finding {
        /// Words for the Segments page that its examples have in common; empty if there are none.
        std::string filter;

        bool operator==(const Line&) const = default;
    };

    std::vector<Line> findings;
    /// If not, some servers had yet to answer, and the lack of findings means nothing.
    bool isSettled = false;
    bool hasSegments = false;
};

/// Blocks. It uses evidence again for as long as background work may.
Result<Checkup> takeCheckup(Connection& connection, const std::stop_token& stop);

Tone toneOf(Finding::Severity severity);

}  // namespace henge
