#pragma once

#include "core/diagnosis/Inquiry.h"
#include "core/operations/Connection.h"

namespace henge {

struct DrainStatus {
    enum class State : uint8_t {
        kDraining,
        /// Nothing that it still holds can move.
        kStuck,
        kUnknown,
        // These three are final.
        kSafeToTerminate,
        kCancelled,
        kGone,
    };

    Name server;
    State state = State::kUnknown;
    /// Nothing while it cannot be read.
    std::optional<Holding> left;
    /// The most that it was seen to hold.
    int64_t numAtStart = 0;
    /// One or two sentences.
    std::string text;

    bool isFinal() const { return state >= State::kSafeToTerminate; }
};

/// "safe-to-terminate"
std::string_view slugOf(DrainStatus::State state);

/// Follows the drain of some servers. It only reads, and serves one thread at a time.
class DrainWatch {
public:
    explicit DrainWatch(std::vector<Name> servers) : servers_(std::move(servers)) {}

    /// A fair time between looks.
    static constexpr Millis kPause = kSecond;

    /// Blocks. A server is safe to terminate only once two looks in a row have found it so.
    Result<std::vector<DrainStatus>> look(Connection& connection, const std::stop_token& stop);

    /// From the start of one run of the Coordinator to the next, as of the last look.
    Millis runPeriod() const { return runPeriod_; }

private:
    std::vector<DrainStatus> judge(Inquiry& inquiry);
    bool mayBeGivenMore(Inquiry& inquiry);
    void findObstacles(Inquiry& inquiry);

    std::vector<Name> servers_;
    Stopwatch sinceStart_;
    Millis runPeriod_ = kMinute;
    /// The start of the first run seen, which may have begun before the drain.
    std::optional<Millis> firstRun_;
    std::map<Name, int64_t> numAtStart_;
    std::set<Name> seemedSafe_;
    /// Why nothing more leaves a server. The forecast is costly, so it is consulted only while nothing moves.
    std::map<Name, std::string> obstacles_;
    int64_t numLeft_ = -1;
    Stopwatch sinceNews_;
};

}  // namespace henge
