#include <gmock/gmock.h>
#include "core/operations/PageCacheUse.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

class PageCacheUseTest : public testing::Test {
protected:
    SegmentId load(const std::string& day) {
        const SegmentDescriptor segment = writeTestSegment(citiesOn(day, 1000), folder.path() / day);
        node->load({segment});
        node->waitUntilIdle();
        return segment.id();
    }

    /// Not in the system's temporary folder, which may be in RAM.
    TemporaryFolder folder{std::filesystem::current_path()};
    std::unique_ptr<EmbeddedConnection> node = orThrow(EmbeddedConnection::open({folder.path() / "node"}));
};

TEST_F(PageCacheUseTest, ATimingShowsWhereTheBytesCameFrom) {
    const std::vector ids{load("2024-01-01")};
    if (orThrow(changePageCache(*node, PageCacheChange::kEvict, ids, {})).residency.numResidentBytes > 0)
        GTEST_SKIP() << "This file system keeps its files in RAM";
    const TimedQuery cold = orThrow(timeSegment(*node, ids[0], {}));
    EXPECT_EQ(cold.residency.numResidentBytes, 0);
    EXPECT_GT(cold.reads.diskBytes, 0);

    orThrow(changePageCache(*node, PageCacheChange::kEvict, ids, {}));
    const Residency warmed = orThrow(changePageCache(*node, PageCacheChange::kWarm, ids, {})).residency;
    EXPECT_EQ(warmed.numResidentBytes, warmed.numBytes);
    const TimedQuery warm = orThrow(timeSegment(*node, ids[0], {}));
    EXPECT_EQ(warm.residency.numResidentBytes, warmed.numBytes);
    EXPECT_GT(warm.reads.memoryBytes(), 0);
}

TEST_F(PageCacheUseTest, ASurveyWithNoTimeMeasuresWhatIsWatchedAndKeepsTheRest) {
    const std::vector watched{load("2024-01-02")};
    load("2024-01-03");
    ResidencySurvey survey = continueSurvey(*node, {}, watched, 0);
    EXPECT_EQ(survey.numMeasured, 1);
    EXPECT_EQ(survey.numOverdue, 2U);

    load("2024-01-01");
    survey = continueSurvey(*node, survey, {}, 0);
    EXPECT_EQ(survey.numMeasured, 1);
    EXPECT_TRUE(survey.bySegment.at(1));
    survey = continueSurvey(*node, survey, {}, kMinute);
    EXPECT_EQ(survey.numMeasured, 3);
    EXPECT_EQ(survey.numOverdue, 0U);

    const int64_t numBytesOfThree = survey.total.numBytes;
    node->drop(watched);
    node->waitUntilIdle();
    survey = continueSurvey(*node, survey, watched, 0);
    EXPECT_EQ(survey.numMeasured, 2);
    EXPECT_LT(survey.total.numBytes, numBytesOfThree);
    EXPECT_THAT(measureColumns(*node, watched[0]).error().message, testing::HasSubstr("does not hold"));
}

}  // namespace

}  // namespace henge
