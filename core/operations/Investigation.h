#pragma once

#include <functional>
#include "core/diagnosis/Doctor.h"
#include "core/diagnosis/Explanation.h"
#include "core/operations/Connection.h"

namespace henge {

// Everything here blocks, and may be called from any thread. It fails if it is stopped; evidence that cannot be read
// is no failure, and shows as unknown in the result.

/// Runs `judge` on the latest snapshot, fetches the evidence that it wanted, and runs it again, until it wants no
/// more. What the last run leaves behind is the result. Answers younger than `maxAge` are taken from the connection's
/// memory. It only reads: a load order that `judge` wants is refused.
Result<> investigate(Connection& connection, Millis maxAge, const std::stop_token& stop,
                     const std::function<void(Inquiry&)>& judge);

/// The `maxAge` for whatever refreshes by itself, which bounds the load on the Coordinator.
inline constexpr Millis kBackgroundEvidenceAge = 30 * kSecond;

enum class Probe : uint8_t {
    kNone,
    /// Repeats the Coordinator's own load order where a load seems to fail, even on a read-only connection. It can
    /// take 10 s.
    kRepeatOrder,
};

/// Fails with kInvalidInput for text that is no segment id.
Result<Explanation> explainSegment(Connection& connection, std::string_view id, Probe probe,
                                   const std::stop_token& stop);

Result<RangeExplanation> explainRange(Connection& connection, Name dataSource, const Interval& interval, Probe probe,
                                      const std::stop_token& stop);

Result<std::vector<Finding>> consultDoctor(Connection& connection, std::optional<Name> onlyDataSource, Millis maxAge,
                                           const std::stop_token& stop);

/// For a connection that has only just been made. One look cannot tell a load that is under way from one that fails
/// again and again, so if there is such a load, this watches the queues for some seconds.
Result<std::vector<Finding>> watchAndConsultDoctor(Connection& connection, std::optional<Name> onlyDataSource,
                                                   const std::stop_token& stop);

}  // namespace henge
