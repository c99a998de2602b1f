#include <gmock/gmock.h>
#include <thread>
#include "core/client/DruidOrders.h"
#include "core/operations/actions/ActionLog.h"
#include "tests/support/ObedientCluster.h"

namespace henge {

namespace {

using State = ActionOutcome::State;

TEST(ActionLog, GivesWritersTheirOwnNumbers) {
    const TemporaryFolder folder;
    {
        std::vector<std::jthread> writers(4);
        for (std::jthread& writer : writers) {
            writer = std::jthread([&] {
                for (int count = 0; count < 5; ++count)
                    ActionLog(folder.path()).begin({}, PauseCoordination()).finish({State::kDone});
            });
        }
    }
    const std::vector<LogEntry> entries = ActionLog(folder.path()).entries();
    EXPECT_EQ(std::ranges::count(entries, State::kDone, &LogEntry::state), 20);
    EXPECT_EQ(entries.back().number, 20);
}

TEST(ActionLog, KeepsWhatAnInterruptedActionSetOutToDo) {
    const TemporaryFolder folder;
    const ActionLog log(folder.path());
    const Json segment = segmentJson("a_2024-01-01T00:00:00.000Z \"b\"", 0, "v_1");
    for (const Change& change :
         {Change(MarkSegments{Name("a"), false, {segmentIdOf(segment)}}),
          Change(CopyChange{SegmentAction::kDrop, {{Name("h:1"), {SegmentDescriptor::fromJson(segment)}}}})}) {
        {
            const ActionLog::Writer writer = log.begin({}, change);
            EXPECT_EQ(log.entries().back().state, State::kRunning);
        }
        const LogEntry entry = log.entries().back();
        EXPECT_EQ(entry.state, State::kInterrupted);
        EXPECT_TRUE(entry.hasInverse);
        EXPECT_EQ(segmentsOf(log.changeOf(entry.number)), std::vector{segmentIdOf(segment)});
    }
}

TEST(ActionLog, NamesEntriesThatItCannotRead) {
    const TemporaryFolder folder;
    const ActionLog log(folder.path());
    for (int count = 0; count < 3; ++count) log.begin({}, PauseCoordination()).finish({State::kDone});
    writeFile(folder.path() / "000001/entry.json", R"({"format":2})");
    writeFile(folder.path() / "000002/entry.json", "{");
    std::filesystem::create_directory(folder.path() / "000004");
    writeFile(folder.path() / "notes.txt", "");

    const std::vector<LogEntry> entries = log.entries();
    ASSERT_EQ(entries.size(), 3);
    EXPECT_THAT(entries[0].outcome, testing::HasSubstr("needs a newer Henge"));
    EXPECT_FALSE(entries[1].hasInverse);
    EXPECT_EQ(entries[2].state, State::kDone);
    EXPECT_EQ(log.begin({}, PauseCoordination()).number(), 5);
}

TEST(AuditHeaders, HoldAnyTextOnOneShortLine) {
    EXPECT_EQ(headerValueOf(std::string_view("a\0b\nc\x7f", 6)), "a b c");
    EXPECT_EQ(headerValueOf("a\xC0\x8A"
                            "b"),
              "a b")
        << "a line feed in too many bytes";
    EXPECT_LT(headerValueOf(std::string(100'000, '\xFF')).size(), 4000);
}

}  // namespace

}  // namespace henge
