#include <gtest/gtest.h>

#include "core/base/SmileParser.h"
#include "core/node/HistoricalNode.h"
#include "core/node/query/QueryEndpoint.h"
#include "tests/core/query/SameAnswer.h"

namespace henge {

namespace {

TEST(CapturedQueries, GetTheRepliesThatDruidGave) {
    const Path captures = HENGE_CAPTURES;
    const TemporaryFolder cache;
    HistoricalNode node({.locations = {{cache.path(), 1 << 30}}});
    for (const auto& folder : std::filesystem::directory_iterator(captures / "segments")) {
        const Millis day = parseTime(folder.path().filename().string().substr(std::string_view("shop-").size()));
        const SegmentSummary summary{{Name("shop"), {day, day + kDay}, Name("2027-01-02T17:01:45.687Z")}};
        node.load({SegmentDescriptor::ofLocalFiles(summary, folder.path(), {}, {})});
    }
    node.queue().waitUntilIdle();

    int numCases = 0;
    for (const auto& file : std::filesystem::directory_iterator(captures / "queries")) {
        if (file.path().stem().extension() != ".request") continue;
        const ServerRequest request{.method = "POST",
                                    .path = "/druid/v2/",
                                    .headers = {{"content-type", "application/x-jackson-smile"}},
                                    .body = readFile(file.path()),
                                    .isAbandoned = [] { return false; }};
        const Json answer = parseSmile(answerQueryCall(node.queries(), request).value_or(ServerReply()).body);
        const Path reply = file.path().parent_path() / file.path().stem().replace_extension(".reply.smile");
        EXPECT_TRUE(isSameAnswer(parseSmile(readFile(reply)), answer)) << file.path() << " gave " << answer.dump();
        ++numCases;
    }
    EXPECT_EQ(numCases, 8);
}

}  // namespace

}  // namespace henge
