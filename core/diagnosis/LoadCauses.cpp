#include "core/diagnosis/LoadCauses.h"

#include <algorithm>
#include <ranges>
#include "core/base/Properties.h"
#include "core/base/Text.h"
#include "core/diagnosis/Sentences.h"

namespace henge {

namespace {

using enum CauseKind;
using enum Certainty;

Offer probeOffer(const SegmentId& id) { return {"Probe the load", ExplainSegment{id, true}}; }

bool mentionsAny(std::string_view text, std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases,
                               [&](std::string_view phrase) { return text.find(phrase) != std::string_view::npos; });
}

const QueueEntry* lastAttempt(const ClusterSnapshot& snapshot, Name server, const SegmentId& id) {
    const auto entries = std::ranges::equal_range(*snapshot.queue, server, {}, &QueueEntry::server);
    const auto entry = std::ranges::find(entries, id.str(), &QueueEntry::subject);
    return entry == entries.end() || entry->action != SegmentAction::kLoad ? nullptr : &*entry;
}

struct CacheSize {
    int64_t total = 0;
    int64_t largest = 0;
};

std::optional<CacheSize> cacheSizeOf(Inquiry& inquiry, Name server) {
    const std::optional<ProcessProperties> settings = inquiry.properties(server);
    const Json locations = settings ? settings->parsed("druid.segmentCache.locations") : Json();
    if (!locations.isArray()) return std::nullopt;
    CacheSize size;
    for (const Json& location : locations.asArray()) {
        const auto numBytes = attempt([&] { return parseByteSize(location.text("maxSize")); }).value_or(std::nullopt);
        if (!numBytes || __builtin_add_overflow(size.total, *numBytes, &size.total)) return std::nullopt;
        size.largest = std::max(size.largest, *numBytes);
    }
    return size;
}

/// Adds the cache's figures to the evidence, and makes it the cause if it lacks room. Nothing if they are unknown.
std::optional<bool> blameCache(Inquiry& inquiry, const Candidate& candidate, const Historical& server, Cause& cause) {
    const std::optional<CacheSize> cache = cacheSizeOf(inquiry, server.name);
    if (!cache || !server.servedBytes) return std::nullopt;
    const int64_t room = std::clamp<int64_t>(cache->total - *server.servedBytes, 0, cache->largest);
    const int64_t numBytes = candidate.segment.numBytes;
    cause.evidence +=
        fmt::format(" Its druid.segmentCache.locations hold {}, of which {} is free, and the segment takes {}.",
                    formatBytes(cache->total), formatBytes(room), formatBytes(numBytes));
    if (room >= numBytes) return false;
    cause.kind = kCacheFull;
    cause.certainty = kDerived;
    cause.evidence += fmt::format(" The Coordinator trusts druid.server.maxSize ({}), and keeps ordering.",
                                  formatBytes(server.maxBytes));
    cause.fix =
        "Raise the sizes in druid.segmentCache.locations, or lower druid.server.maxSize to their sum; and remove "
        "orphan files.";
    return true;
}

/// Adds what the archive's path shows on this machine. True if it is missing or damaged here.
bool blameArchive(const ProbeOutcome& probe, const Historical& server, Cause& cause) {
    if (!probe.openedHere) return false;
    if (*probe.openedHere) {
        cause.evidence +=
            " The file at the same path on this machine opens, so the fault is likely the server's disk or its way to "
            "deep storage.";
        cause.fix = fmt::format("Check the free space and permissions of the cache on {}, and read its log.",
                                server.name.str());
        return false;
    }
    cause.evidence += " From this machine it does not open either: " + probe.openedHere->error().message;
    cause.fix = "Restore the archive, or re-ingest the interval.";
    return true;
}

/// Druid has the same words for a cache without room and for any download that fails.
void explainAllLocations(Inquiry& inquiry, const Candidate& candidate, const Historical& server,
                         const ProbeOutcome& probe, Cause& cause) {
    const std::optional<bool> isFull = blameCache(inquiry, candidate, server, cause);
    if (!isFull) cause.evidence += " That means a full cache or a failed download, and the cache's size is unknown.";
    if (isFull != false) return;
    cause.kind = kDownloadFailed;
    cause.certainty = kDerived;
    cause.fix = fmt::format(
        "Read the log of {} for the error, and check the object in the segment's loadSpec. If it is corrupt, restore "
        "or re-ingest it.",
        server.name.str());
    if (!probe.openedHere) cause.evidence += " So the archive is corrupt or refused, or the disk itself is full.";
    blameArchive(probe, server, cause);
}

/// Druid 28 has the same words for every failure.
void explainWithoutReason(Inquiry& inquiry, const Candidate& candidate, const Historical& server,
                          const ProbeOutcome& probe, Cause& cause) {
    cause.evidence += " This release gives no reason.";
    if (blameCache(inquiry, candidate, server, cause) == true || !blameArchive(probe, server, cause)) return;
    cause.kind = probe.openedHere->error().code == ErrorCode::kUnavailable ? kDeepStorageMissing : kDownloadFailed;
    cause.certainty = kSuspected;
}

void classify(Inquiry& inquiry, const Candidate& candidate, const Historical& server, const ProbeOutcome& probe,
              Cause& cause) {
    const auto conclude = [&](CauseKind kind, std::string fix) {
        cause.kind = kind;
        cause.fix = std::move(fix);
    };
    const std::string_view text = probe.text;
    if (mentionsAny(text, {"InvalidTypeIdException"})) {
        conclude(
            kExtensionMissing,
            fmt::format("Add the extension that provides that type to druid.extensions.loadList on {}, and restart it.",
                        server.name.str()));
    } else if (mentionsAny(text, {"] does not exist", "NoSuchKey"})) {
        conclude(kDeepStorageMissing,
                 "Restore the files, or share the volume that holds them with every Historical. Otherwise re-ingest "
                 "the interval.");
    } else if (mentionsAny(text, {"OutOfMemoryError", "Map failed", "Too many open files"})) {
        conclude(
            kProcessLimits,
            fmt::format(
                "Raise vm.max_map_count, the limit on open files or the heap of {}; or compact into fewer segments.",
                server.name.str()));
    } else if (mentionsAny(text, {"Exception loading segment["})) {
        explainWithoutReason(inquiry, candidate, server, probe, cause);
    } else if (mentionsAny(text, {"in all locations"})) {
        explainAllLocations(inquiry, candidate, server, probe, cause);
    } else if (mentionsAny(text, {"index version", "Expected version", "Unknown version", "version.bin", ".smoosh",
                                  "index.drd", "factory.json", "java.nio.Buffer", "newLimit", "newPosition",
                                  "IndexOutOfBounds", "com.fasterxml.jackson.core"})) {
        conclude(kSegmentUnreadable, fmt::format("If a newer Druid wrote the segment, upgrade {}. Otherwise restore "
                                                 "the archive or re-ingest the interval.",
                                                 server.name.str()));
    }
}

}  // namespace

Cause queueCause(PlacementModel& model, const Candidate& candidate, const QueuePlace& place,
                 const ProbeOutcome* probe) {
    const std::vector<RankedEntry>& queue = model.queueOf(place.server->name);
    const Millis age = model.inquiry().now() - place.entry->firstSeenAt;
    std::string evidence =
        fmt::format("It is number {} of {} in the queue of {}{}.", place.position + 1, formatCount(std::ssize(queue)),
                    place.server->name.str(),
                    age >= 2 * kProbePatience ? ", and was first seen there " + formatAge(age) + " ago" : "");
    if (!place.isWorkedOn()) {
        const auto heads = queue | std::views::take(place.numThreads.value_or(1));
        evidence += fmt::format(" The server works on {} at a time, so by Druid's order now on {}.",
                                place.numThreads ? formatCount(*place.numThreads) : "one or a few",
                                listOf(heads, [](const RankedEntry& head) { return head.entry->subject; }));
        Cause cause{kWaitingInQueue,
                    kDerived,
                    evidence,
                    "See to the head of the queue: one hung download holds up all behind it. To load faster, raise "
                    "druid.segmentCache.numLoadingThreads, or list the server in turboLoadingNodes.",
                    {},
                    place.server->tier};
        if (const auto& head = queue.front().entry->segment)
            cause.offers.push_back({"Explain the head", ExplainSegment{*head}});
        return cause;
    }
    evidence += fmt::format(" It takes {}, and is being worked on.", formatBytes(candidate.segment.numBytes));

    Cause cause{
        kLoadInProgress,
        kSuspected,
        evidence,
        fmt::format("If that takes longer than its size explains, check deep storage and the network from {}, or "
                    "restart that server. The Coordinator gives up after druid.coordinator.load.timeout (15 min).",
                    place.server->name.str()),
        {},
        place.server->tier};
    if (!probe) {
        cause.offers.push_back(probeOffer(candidate.segment.id));
    } else if (probe->kind == ProbeOutcome::Kind::kNoOutcome) {
        cause.certainty = kObserved;
        cause.evidence += fmt::format(" A repeat of the order got no outcome in {}.", formatAge(kProbePatience));
    } else {
        cause.evidence += " The probe could not be sent. " + probe->text;
    }
    return cause;
}

Cause loadFailureCause(Inquiry& inquiry, const Candidate& candidate, const Historical& server,
                       const ProbeOutcome* probe) {
    const std::string& name = server.name.str();
    const QueueEntry* seen = lastAttempt(inquiry.snapshot(), server.name, candidate.segment.id);
    const int32_t numAttempts = seen ? seen->numAttempts : 0;
    const std::string sign =
        seen ? fmt::format("It was seen {} to enter the queue of {}, and was never served.",
                           numAttempts > 1 ? countOf(numAttempts, "time") : "once", name)
             : fmt::format("{} is eligible and the Coordinator is running, yet the copy is neither served nor queued.",
                           name);
    Cause cause{kLoadFailing,
                numAttempts > 1 ? kDerived : kSuspected,
                fmt::format("{}. {} A load that fails is ordered again on every run, and Druid keeps no reason.",
                            candidate.demand.describe(server.tier), sign),
                fmt::format("Search the logs of {} and of the Coordinator for the segment's id.", name),
                {},
                server.tier};
    if (!probe && seen && !seen->failure.empty())
        cause.evidence += fmt::format(" For {}, its last known answer was {}", seen->subject, quotation(seen->failure));
    if (!probe) {
        cause.fix =
            "Probe the load: that repeats the Coordinator's order, and quotes the server's answer. Or search the "
            "Coordinator's log for the segment's id.";
        cause.offers.push_back(probeOffer(candidate.segment.id));
        return cause;
    }
    switch (probe->kind) {
        case ProbeOutcome::Kind::kNotSent: cause.evidence += " The probe could not be sent. " + probe->text; break;
        case ProbeOutcome::Kind::kNoOutcome:
            cause.evidence += fmt::format(" A repeat of the order got no outcome in {}.", formatAge(kProbePatience));
            break;
        case ProbeOutcome::Kind::kSucceeded:
            cause.evidence +=
                " A repeat of the order was answered with SUCCESS, but the server does not announce the segment.";
            break;
        case ProbeOutcome::Kind::kFailed:
            cause.certainty = kObserved;
            cause.evidence = fmt::format("{}. Ordered to load it, {} answers {}",
                                         candidate.demand.describe(server.tier), name, quotation(probe->text));
            classify(inquiry, candidate, server, *probe, cause);
    }
    return cause;
}

}  // namespace henge
