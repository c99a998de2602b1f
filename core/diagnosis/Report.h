#pragma once

#include <functional>
#include "core/base/TimeZone.h"
#include "core/diagnosis/Doctor.h"
#include "core/diagnosis/Explanation.h"

namespace henge {

// Plain text, for a terminal or a ticket. Control characters are spelled out.

/// How the reader can take up an offer. Without one, offers are left out.
using OfferText = std::function<std::string(const Offer&)>;

std::string reportOf(const Explanation& explanation, const OfferText& offerText = {});
std::string reportOf(const RangeExplanation& range, const TimeZone& zone, const std::string& zoneName,
                     const OfferText& offerText = {});
std::string reportOf(const std::vector<Finding>& findings, const OfferText& offerText = {});

}  // namespace henge
