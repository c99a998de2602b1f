#pragma once

#include "core/diagnosis/Doctor.h"
#include "core/diagnosis/Explanation.h"
#include "core/base/TimeZone.h"

namespace henge {

// For a terminal. `connection` is what a suggested command needs to reach the same cluster, such as "--zk zk1".

void printExplanation(const Explanation& explanation, const std::string& connection);
void printRange(const RangeExplanation& range, const TimeZone& zone, const std::string& zoneName, const std::string& connection);
void printFindings(const std::vector<Finding>& findings, const std::string& connection);

/// The command that takes up an offer.
std::string commandOf(const Offer& offer, const std::string& connection);

}  // namespace henge
