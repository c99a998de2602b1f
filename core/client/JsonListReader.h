#pragma once

#include <functional>
#include <string>

#include "core/base/Json.h"

namespace henge {

/// Reads a JSON document as it arrives, and hands over the elements of its first list, so that a list of a million
/// segments is never in memory as text. Throws kMalformedJson, or kOverBudget for an element beyond all reason.
class JsonListReader {
public:
    static constexpr size_t kMaxHeldBytes = size_t{64} << 20;

    explicit JsonListReader(std::function<void(const Json&)> visit) : visit_(std::move(visit)) {}

    void feed(std::string_view piece);

    /// The rest of the document, with that list empty.
    Json finish() const;

private:
    enum class Place : uint8_t { kBeforeList, kInList, kAfterList };

    /// Where the next bracket or comma outside a string is, or the size of `text`.
    size_t nextMark(std::string_view text, size_t position);
    void visitHeld();

    std::function<void(const Json&)> visit_;
    std::string envelope_;
    /// The element that is not yet whole.
    std::string held_;
    Place place_ = Place::kBeforeList;
    int64_t depthInList_ = 0;
    bool hasSeenComma_ = false;
    bool isInString_ = false;
    bool isEscaped_ = false;
};

}  // namespace henge
