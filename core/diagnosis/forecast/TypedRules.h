#pragma once

#include "core/model/Rule.h"

namespace henge {

inline const std::vector<std::string> kRuleTypes{
    "loadForever",    "loadByPeriod",       "loadByInterval",   "dropForever",       "dropByPeriod",
    "dropByInterval", "dropBeforeByPeriod", "broadcastForever", "broadcastByPeriod", "broadcastByInterval"};

/// Reads a list of rules, or a single rule, as a person typed it. Druid ignores a member that it does not know, so one
/// that looks misspelt or misplaced is refused here; other members and unknown types are kept. Throws kMalformedJson
/// or kInvalidInput.
std::vector<Rule> parseTypedRules(std::string_view text);

Json jsonOf(const std::vector<Rule>& rules);

/// A JSON list with a rule on each line.
std::string formatRules(const Json& rules);

/// A rule of another known type, with what still applies of the old one.
Json retyped(const Json& rule, const std::string& type, Name usualTier, Millis now);

}  // namespace henge
