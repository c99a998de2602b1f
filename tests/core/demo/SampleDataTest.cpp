#include <gtest/gtest.h>

#include <set>

#include "core/demo/SampleData.h"

namespace henge {

namespace {

const SampleOptions kSmall{.until = parseTime("2024-05-03T10:00"), .numDays = 2, .numRowsPerDay = 500};

std::set<std::pair<std::string, int64_t>> written(const Path& folder) {
    std::set<std::pair<std::string, int64_t>> segments;
    orThrow(writeSampleData(folder, kSmall, {}, [&](const SegmentDescriptor& segment, int numDone, int numTotal) {
        segments.emplace(segment.id().str(), segment.summary().numBytes);
        EXPECT_EQ(numDone, std::ssize(segments));
        EXPECT_EQ(numTotal, 4);
        EXPECT_TRUE(std::filesystem::exists(segment.json()["loadSpec"].text("path")));
    }));
    return segments;
}

TEST(SampleData, CoversTheDaysBeforeAndIsTheSameEachTime) {
    const TemporaryFolder folder;
    const auto segments = written(folder.path());
    ASSERT_EQ(segments.size(), 4U);
    EXPECT_TRUE(segments.begin()->first.starts_with("orders_2024-05-01T00:00:00.000Z_2024-05-02"));
    EXPECT_TRUE(segments.rbegin()->first.starts_with("web_requests_2024-05-02T00:00:00.000Z_2024-05-03"));
    EXPECT_EQ(written(folder.path()), segments);
}

TEST(SampleData, StopsWhenAsked) {
    const TemporaryFolder folder;
    std::stop_source stop;
    stop.request_stop();
    EXPECT_EQ(writeSampleData(folder.path(), kSmall, stop.get_token(), {}).error().code, ErrorCode::kCancelled);
}

}  // namespace

}  // namespace henge
