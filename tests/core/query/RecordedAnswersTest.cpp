#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "core/base/JsonParser.h"
#include "core/base/JsonWriter.h"
#include "core/base/Text.h"
#include "core/node/HistoricalNode.h"
#include "tests/core/query/SameAnswer.h"

namespace henge {

namespace {

struct Engine {
    int64_t maxHotBytes;
    size_t numThreads;
    uint32_t minPieceRows;
};

void expectRecordedAnswers(const Engine& engine) {
    const TemporaryFolder cache;
    HistoricalNode node({.locations = {{cache.path(), 1 << 30}}, .maxHotBytes = engine.maxHotBytes});
    node.loadAllAt(Path(HENGE_CORPUS) / "segments");
    node.queue().waitUntilIdle();
    ThreadPool pool(engine.numThreads);
    int numCases = 0;
    for (const auto& file : std::filesystem::directory_iterator(Path(HENGE_CORPUS) / "queries")) {
        const std::string lines = readFile(file.path());
        for (const std::string_view line : split(trimmed(lines), '\n')) {
            const Json recorded = parseJson(line);
            const auto query = Query::parse(recorded["query"], QueryDialect::kHistorical);
            JsonWriter writer;
            writer.beginArray();
            query->run(node.served().resolve(query->scope(), IncompleteVersions::kHidden).slices,
                       {.pool = pool, .minPieceRows = engine.minPieceRows}, writer);
            writer.endArray();
            const std::string answer = writer.take();
            EXPECT_TRUE(isSameAnswer(recorded["expect"], parseJson(answer))) << line << "\ngave " << answer;
            ++numCases;
        }
    }
    EXPECT_GT(numCases, 400);
}

TEST(RecordedAnswers, OnEveryInstructionSetOfThisCpu) {
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        expectRecordedAnswers({1 << 30, 1, 1 << 20});
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST(RecordedAnswers, InSmallPiecesOnManyThreads) { expectRecordedAnswers({1 << 30, 5, 777}); }

TEST(RecordedAnswers, WithNoHotColumns) { expectRecordedAnswers({0, 2, 5000}); }

}  // namespace

}  // namespace henge
