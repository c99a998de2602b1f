#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>
#include <csignal>
#include <random>
#include "core/base/JsonParser.h"
#include "core/monitor/SnapshotBuilder.h"
#include "core/monitor/history/HistoryReader.h"
#include "core/monitor/history/HistoryWriter.h"
#include "core/monitor/history/Redaction.h"

namespace henge {

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Kind = JournalEntry::Kind;
using Topic = Question::Topic;

const Name kFirst("first:1");
const Name kOther("other:1");
const Name kCoordinator("coordinator:1");

SegmentSummary segment(int day, const char* dataSource = "shop") {
    SegmentSummary summary;
    summary.id = {Name(dataSource), {day * kDay, (day + 1) * kDay}, Name("v1")};
    summary.numBytes = 100 + day;
    return summary;
}

std::string textOf(const ClusterSnapshot& snapshot) {
    std::string text;
    const auto add = [&](const auto&... values) { ((text += fmt::format("{} ", values)), ...); };
    const auto addPart = [&](const Freshness& part) { add(static_cast<int>(part.state), part.asOf, part.problem); };
    for (const Freshness& part : {snapshot.serverList, snapshot.usedSegments, snapshot.loadQueues}) addPart(part);
    for (const ServerState& server : snapshot.servers) {
        add(server.name.str(), server.isLeader, server.served.numBytes, server.servedByDataSource.size());
        addPart(server.inventory);
    }
    for (size_t i = 0; i < snapshot.segments.size(); ++i) {
        const SegmentRow& row = snapshot.segments[i];
        add(row.id.str(), row.numBytes, static_cast<int>(row.usage), row.numWantedCopies, row.firstSeenAt);
        for (const Name server : row.servers) add(server.str());
    }
    for (const DataSourceSummary& each : snapshot.dataSources)
        add(each.name.str(), each.span.end, each.copies.numBytes, each.numUnavailable, each.numUnderReplicated);
    for (const QueueEntry& entry : *snapshot.queue)
        add(entry.subject, entry.firstSeenAt, entry.numAttempts, static_cast<int>(entry.stage));
    for (const Activity& activity : *snapshot.activity) add(activity.serial, activity.time, activity.subject);
    for (const LoadSample& sample : *snapshot.samples) add(sample.time, sample.numToLoad, sample.copies.numBytes);
    return text;
}

class HistoryTest : public testing::Test {
protected:
    void open(int64_t maxBytes = INT32_MAX) {
        writer.emplace(path, HistoryFile::Access::kWriteAlone, "zk:2181", maxBytes);
        apply(ServersListed{{{kFirst}, {kOther}}});
        for (const Name server : {kFirst, kOther}) apply(InventoryListed{server});
    }

    std::shared_ptr<const ClusterSnapshot> apply(ClusterEvent event) {
        builder.apply(std::move(event), time += kSecond);
        auto snapshot = builder.publish();
        writer->write(snapshot, time);
        return snapshot;
    }

    void answer(const Question& question, std::string_view json) {
        writer->write(
            Evidence{{question, std::make_shared<Answer>(Answer{.json = parseJson(json), .time = time += kSecond})}},
            time);
    }

    ClusterEvent randomEvent() {
        const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
        const Name server = below(2) == 0 ? kFirst : kOther;
        const SegmentSummary some = segment(below(700), below(2) == 0 ? "shop" : "web");
        UsedSegmentsListed used{.askedAt = time};
        switch (below(12)) {
            case 0: return ServersListed{{{server}}};
            case 1:
            case 2: return ServersListed{{{kFirst}, {kOther}}};
            case 3: return InventoryListed{server, {some}};
            case 4: return InventoryLost{server, "It is silent."};
            case 5: return QueuesListed{{{.server = server, .subject = some.id.str(), .segment = some.id}}};
            case 6:
                for (int day = below(50); day < 600; ++day) used.segments.push_back({segment(day), day % 7 == 0, 2});
                return used;
            default: return InventoryChanged{server, below(4) == 0 ? SegmentAction::kDrop : SegmentAction::kLoad, some};
        }
    }

    std::vector<JournalEntry> journal() {
        writer->commit(time);
        std::vector<JournalEntry> entries;
        HistoryReader(path).readJournal(0, [&](JournalEntry entry) { entries.push_back(std::move(entry)); });
        return entries;
    }

    std::string problem() const {
        const auto snapshot = attempt([&] { return HistoryReader(path).snapshotAt(time); });
        return snapshot ? "" : snapshot.error().message;
    }

    TemporaryFolder folder;
    Path path = folder.path() / "test.henge";
    std::optional<HistoryWriter> writer;
    SnapshotBuilder builder;
    std::mt19937 random{7};
    Millis time = kDay;
};

TEST_F(HistoryTest, EveryMomentThatIsKeptComesBackAsItWas) {
    constexpr int64_t kLimit = 128 << 10;
    open(kLimit);
    std::map<Millis, std::shared_ptr<const ClusterSnapshot>> shown;
    for (int step = 0; step < 1500; ++step) {
        const auto snapshot = apply(randomEvent());
        if (step % 5 == 0) shown[time] = snapshot;
        if (step % 20 == 0) writer->commit(time);
    }
    writer->commit(time);
    EXPECT_LE(std::filesystem::file_size(path), kLimit * 5 / 4);

    const HistoryReader reader(path);
    ASSERT_EQ(reader.watchedTimes().size(), 1);
    const Millis start = reader.watchedTimes().front().start;
    EXPECT_GT(start, shown.begin()->first);
    EXPECT_GE(journal().front().recordedAt, start);
    shown.erase(shown.begin(), shown.lower_bound(start));
    EXPECT_GT(shown.size(), 20);
    for (const auto& [moment, snapshot] : shown) ASSERT_EQ(textOf(*reader.snapshotAt(moment + 1)), textOf(*snapshot));
}

TEST_F(HistoryTest, ARepeatedListTakesNoRoom) {
    open();
    UsedSegmentsListed used;
    for (int day = 0; day < 5000; ++day) used.segments.push_back({segment(day), false, 1});
    apply(used);
    writer->commit(time);
    const auto size = std::filesystem::file_size(path);
    for (int round = 0; round < 30; ++round) apply(used);
    writer->commit(time);
    EXPECT_LE(std::filesystem::file_size(path), size + 8192);
}

TEST_F(HistoryTest, TheJournalTellsMovesLeadersAndSettings) {
    open();
    apply(InventoryChanged{kFirst, SegmentAction::kLoad, segment(1)});
    apply(InventoryChanged{kOther, SegmentAction::kLoad, segment(1)});
    apply(InventoryChanged{kFirst, SegmentAction::kDrop, segment(1)});
    apply(InventoryChanged{kOther, SegmentAction::kDrop, segment(1)});
    apply(ServersListed{{{kFirst}, {kCoordinator, ServerRole::kCoordinator}}, kCoordinator});
    answer({Topic::kRules, kCoordinator}, R"({"shop": []})");
    answer({Topic::kRules, kCoordinator}, R"({"shop": [{"type": "dropForever"}]})");
    answer({Topic::kDynamicConfig, kCoordinator}, R"({"pauseCoordination": false, "nodes": [1, 2]})");
    answer({Topic::kDynamicConfig, kCoordinator}, R"({"pauseCoordination": true, "nodes": [2, 1]})");
    std::vector<std::string> lines;
    for (const JournalEntry& entry : journal())
        lines.push_back(
            fmt::format("{}|{}|{}|{}", kindName(entry.kind), entry.server.str(), entry.subject, entry.detail));
    EXPECT_THAT(lines, ElementsAre("Watching|||Henge began to watch", "Loaded|first:1||", "Loaded|other:1||",
                                   "Moved|other:1||from first:1", "Dropped|other:1||", "Left|other:1||",
                                   "Arrived|coordinator:1||", "Leader|coordinator:1||leads",
                                   R"(Rules|coordinator:1|shop|now [{"type":"dropForever"}], was [])",
                                   "Setting|coordinator:1|pauseCoordination|now true, was false"));
}

TEST_F(HistoryTest, ABurstLosesNoLoad) {
    open();
    InventoryListed inventory{kFirst};
    for (int day = 0; day < 5000; ++day) inventory.segments.push_back(segment(day));
    apply(inventory);
    EXPECT_EQ(std::ranges::count(journal(), Kind::kLoaded, &JournalEntry::kind), 5000);
}

TEST_F(HistoryTest, AnAnswerHoldsForAWhileAndForNarrowerQuestions) {
    open();
    answer({Topic::kRoutes, kFirst, Name("shop"), kEternity},
           R"([{"interval": "2024-01-01/2024-01-03"}, {"interval": "2024-02-01/2024-02-02"}])");
    writer->commit(time);
    const HistoryReader reader(path);
    const Question narrow{Topic::kRoutes, kFirst, Name("shop"), parseInterval("2024-01-02/2024-01-09")};
    EXPECT_EQ(reader.answerAt(narrow, time).value_or(Answer()).json.dump(),
              R"([{"interval":"2024-01-02T00:00:00.000Z/2024-01-03T00:00:00.000Z"}])");
    EXPECT_FALSE(reader.answerAt(narrow, time - 1));
    EXPECT_FALSE(reader.answerAt(narrow, time + kHour));
    EXPECT_FALSE(reader.answerAt({Topic::kRoutes, kOther, Name("shop"), kEternity}, time));
}

TEST_F(HistoryTest, ItHoldsNoCredentials) {
    open();
    apply(ServersListed{{{.name = kFirst, .url = "https://ana:hunter2@first:1"}}});
    apply(LoadFailureLearned{kFirst, segment(1).id, "Cannot get https://bucket/a.zip?X-Amz-Signature=hunter2&b=1"});
    apply(InventoryLost{kFirst, "It refused Authorization: Basic YW5hunter2=="});
    answer({Topic::kProperties, kFirst},
           R"({"druid.service": "historical", "druid.anything": "hunter2", "druid.zk.service.pwd": "hunter2"})");
    answer({Topic::kUsedRecord, kFirst}, R"({"loadSpec": {"type": "s3_zip", "key": "hunter2"}})");
    answer({Topic::kTasks, kFirst},
           R"([{"errorMsg": "jdbc:mysql://db/x?pass=hunter2, {\"secretKey\": \"a hunter2\"}, password=hunter2"}])");
    answer({Topic::kSupervisors, kFirst}, R"([{"spec": {"sasl.jaas.config": "hunter2"}, "apiToken": "hunter2"}])");
    answer({Topic::kLoadOrder, kFirst}, R"("hunter2")");
    answer({Topic::kDynamicConfig, kFirst}, R"({"password": "hunter2"})");
    answer({Topic::kDynamicConfig, kFirst}, R"({"password": "hunter2 anew"})");
    writer->commit(time);

    std::string everything = readFile(path);
    const HistoryFile file(path, HistoryFile::Access::kRead);
    for (auto rows =
             file.query("SELECT data FROM frames UNION ALL SELECT data FROM journal UNION ALL SELECT data FROM bodies");
         rows.step();)
        everything += rows.inflated(0);
    EXPECT_THAT(everything, HasSubstr(R"({"druid.service":"historical"})"));
    EXPECT_THAT(everything, HasSubstr("Cannot get https://bucket/a.zip"));
    EXPECT_THAT(everything, Not(HasSubstr("hunter2")));
}

TEST(RedactionTest, NamesAndProseStay) {
    for (const std::string_view text : {"token-store:8083", "It wants Basic auth.",
                                        "secrets_2024-01-01T00:00:00.000Z_v1", "http://host:8081/loadqueue?simple"})
        EXPECT_EQ(withoutSecrets(text), text);
    const Json rules =
        parseJson(R"({"tokens": [{"type": "loadForever", "tieredReplicants": {"secret": 1, "metrics": 2}}]})");
    EXPECT_EQ(withoutSecrets(rules), rules);
}

TEST_F(HistoryTest, AKillLosesOnlyWhatWasNotCommitted) {
    const pid_t child = fork();
    if (child == 0) {
        open();
        apply(InventoryChanged{kFirst, SegmentAction::kLoad, segment(1)});
        writer->commit(time);
        // Enough for SQLite to spill the open transaction into the file.
        std::string noise(8 << 20, ' ');
        for (char& letter : noise) letter = static_cast<char>('a' + random() % 26);
        apply(InventoryLost{kFirst, noise});
        raise(SIGKILL);
    }
    waitpid(child, nullptr, 0);
    EXPECT_EQ(HistoryReader(path).snapshotAt(2 * kDay)->segments.size(), 1);

    time += kHour;
    open();
    writer->commit(time);
    EXPECT_EQ(HistoryReader(path).watchedTimes().size(), 2);
}

TEST_F(HistoryTest, ABadFileIsNamedForWhatItIs) {
    EXPECT_THAT(problem(), HasSubstr("There is no recording"));
    open();
    writer->commit(time);
    writer.reset();
    const std::string sound = readFile(path);
    const auto problemAfter = [&](const char* sql) {
        writeFile(path, sound);
        HistoryFile(path, HistoryFile::Access::kWriteAlone).run(sql);
        return problem();
    };
    EXPECT_THAT(problemAfter("PRAGMA user_version = 2"), HasSubstr("newer Henge"));
    EXPECT_THAT(problemAfter("PRAGMA application_id = 5"), HasSubstr("is not a recording"));
    EXPECT_THAT(problemAfter("UPDATE frames SET data = substr(data, 1, 20)"), HasSubstr("is damaged"));
    EXPECT_THAT(problemAfter("DROP TABLE frames"), HasSubstr("is damaged"));
    writeFile(path, sound.substr(0, sound.size() / 2));
    EXPECT_THAT(problem(), HasSubstr("is damaged"));
    writeFile(path, "Dear diary, this is no database at all.");
    EXPECT_THAT(problem(), HasSubstr("is not a recording"));
}

}  // namespace

}  // namespace henge
