#include <gmock/gmock.h>

#include <random>
#include <set>

#include "core/model/Timeline.h"

namespace henge {

namespace {

std::vector<SegmentSummary> randomSegments(std::mt19937& random) {
    std::vector<SegmentSummary> segments;
    for (int version = 0; version < 6; ++version) {
        const Millis start = random() % 20;
        const Interval interval{start, start + 1 + static_cast<Millis>(random() % 10)};
        const auto numCore = static_cast<int32_t>(random() % 3);
        for (int32_t partition = 0; partition < 3; ++partition) {
            if (random() % 4 != 0)
                segments.push_back({{Name("t"), interval, Name(std::to_string(version)), partition}, 1, numCore});
        }
    }
    std::ranges::sort(segments, {}, &SegmentSummary::id);
    return segments;
}

std::set<size_t> answeringAt(const std::vector<SegmentSummary>& segments, Millis time, IncompleteVersions incomplete) {
    std::pair<bool, Name> best;
    std::set<size_t> answering;
    for (size_t i = 0; i < segments.size(); ++i) {
        const SegmentId& id = segments[i].id;
        const auto isCore = [&](const SegmentSummary& other) {
            return other.id.version == id.version && other.id.partition < other.numCorePartitions;
        };
        const std::pair rank(std::ranges::count_if(segments, isCore) == segments[i].numCorePartitions, id.version);
        if (!id.interval.contains({time, time + 1}) || (!rank.first && incomplete == IncompleteVersions::kHidden))
            continue;
        if (rank > best) answering.clear();
        best = std::max(best, rank);
        if (rank == best) answering.insert(i);
    }
    return answering;
}

TEST(Timeline, TheHighestCompleteVersionAnswersAtEachTime) {
    std::mt19937 random(1);
    for (int round = 0; round < 500; ++round) {
        const std::vector<SegmentSummary> segments = randomSegments(random);
        const auto incomplete = round % 2 ? IncompleteVersions::kHidden : IncompleteVersions::kShownInGaps;
        const std::vector<VisiblePart> parts = visibleParts(segments, incomplete);
        for (Millis time = 0; time < 30; ++time) {
            std::set<size_t> found;
            for (const VisiblePart& part : parts) {
                if (part.interval.contains({time, time + 1})) found.insert(part.segment);
            }
            ASSERT_EQ(found, answeringAt(segments, time, incomplete)) << "round " << round << ", time " << time;
        }
    }
}

TEST(SegmentId, OneOfItsReadingsIsTheIdThatWasPrinted) {
    const std::vector<std::string> names{"a", "a_b", "v_7", "x_2024-01-01T00:00:00.000Z_2024-01-02T00:00:00.000Z_y",
                                         "2024-01-01T00:00:00.000Z"};
    std::mt19937 random(1);
    for (int i = 0; i < 500; ++i) {
        const SegmentId id{Name(names[random() % names.size()]),
                           {-kDay, static_cast<Millis>(random())},
                           Name(names[random() % names.size()]),
                           static_cast<int32_t>(random() % 3)};
        ASSERT_EQ(std::ranges::count(readingsOfSegmentId(id.str()), id), 1) << id.str();
    }
    EXPECT_TRUE(readingsOfSegmentId("no_such_thing_here").empty());
}

}  // namespace

}  // namespace henge
