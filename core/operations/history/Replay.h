#pragma once

#include "core/base/Files.h"
#include "core/base/TimeZone.h"
#include "core/operations/Connection.h"

namespace henge {

// All of these block.

/// Whether the file is meant as a recording, by its name or its first bytes. It may still be damaged or foreign.
bool looksLikeRecording(const Path& path);

enum class Unwatched : uint8_t {
    kRefuse,
    /// Takes the last watched moment before it, or else the first of all.
    kTakeNearest,
};

/// A connection whose snapshot, evidence and clock are those of one moment of a history; without `moment`, of its
/// last. It reaches no network. Evidence that was not recorded is unknown, and queries are refused.
Result<std::unique_ptr<Connection>> openReplay(const Path& file, std::optional<Millis> moment,
                                               Unwatched unwatched = Unwatched::kRefuse,
                                               const std::stop_token& stop = {});

/// Reads "start", "end", "+90s" after the start, "-5m" before the end, "14:03:27" on a day that was recorded, or a date
/// and time. Times are in `zone` unless they name an offset, as `momentText` does.
Result<Millis> parseMoment(const Path& file, std::string_view text, const TimeZone& zone = {});

/// "90s", "10m", "1h30m". Throws kInvalidInput.
Millis parseTypedLength(std::string_view text);

/// "2024-01-31 14:03:27 UTC", "2024-01-31 15:03:27 UTC+01:00"
std::string momentText(Millis moment, const TimeZone& zone = {});

Result<> saveRecording(const Path& history, const Path& target);

}  // namespace henge
