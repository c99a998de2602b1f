#include <sys/stat.h>
#include <set>
#include "tests/app/Hengectl.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class AuditCommand : public Hengectl {
protected:
    struct Cached {
        SegmentDescriptor descriptor;
        Path files;
        Path info;
    };

    Cached cache(int day, const std::string& location = "one", bool isFlat = false) {
        const std::string start = fmt::format("2024-01-{:02}", day);
        const SegmentDescriptor segment = writeTestSegment(citiesOn(start), folder.path() / "new");
        const std::string nested = fmt::format("cities/{}_{}/v1/0", formatTime(segment.id().interval.start),
                                               formatTime(segment.id().interval.end));
        const Cached cached{segment, folder.path() / location / (isFlat ? segment.id().str() : nested),
                            folder.path() / "one/info_dir" / segment.id().str()};
        fs::create_directories(cached.files.parent_path());
        fs::create_directories(cached.info.parent_path());
        fs::rename(folder.path() / "new", cached.files);
        writeFile(cached.info, segment.jsonText());
        return cached;
    }

    /// "orphan 03", by the segment's day.
    std::vector<std::string> findings(const std::string& arguments) {
        const CommandOutcome outcome = run("audit --json " + arguments);
        const Json audit = outcome.json();
        std::vector<std::string> found;
        for (const Json& each : audit.list("findings"))
            found.push_back(each.text("kind") + (each.has("id") ? " " + each.text("id").substr(15, 2) : ""));
        EXPECT_EQ(outcome.code, found.empty() ? 0 : 1) << outcome.errors;
        return found;
    }

    std::set<std::pair<Path, fs::file_time_type>> stateOf(const std::string& location) {
        std::set<std::pair<Path, fs::file_time_type>> state;
        for (const auto& entry : fs::recursive_directory_iterator(folder.path() / location))
            state.emplace(entry.path(), entry.last_write_time());
        return state;
    }
};

TEST_F(AuditCommand, PassesBothLayoutsInSeveralLocations) {
    cache(1);
    cache(2, "one", true);
    cache(3, "two");
    EXPECT_THAT(run("audit two one one/").output, HasSubstr("3 segment folders"));
    EXPECT_THAT(findings("one two"), testing::IsEmpty());
    EXPECT_THAT(findings("one"), UnorderedElementsAre("missing-files 03"));
    fs::rename(folder.path() / "one/info_dir", folder.path() / "elsewhere");
    EXPECT_THAT(findings("one two --info-dir elsewhere"), testing::IsEmpty());
}

TEST_F(AuditCommand, FindsEachFaultAndChangesNothing) {
    cache(1);
    const Cached orphan = cache(2);
    fs::remove(orphan.info);
    writeFile(cache(3).files / "downloadStartMarker", "");
    fs::remove_all(cache(4).files);
    fs::rename(cache(5).info, folder.path() / "one/info_dir/other");
    writeFile(cache(6).info, "{\"dataSou");
    const Cached resized = cache(7);
    writeFile(resized.info, resized.descriptor.json().set("size", 5).dump());
    fs::resize_file(cache(8).files / "00000.smoosh", 10);
    cache(9);
    cache(9, "two", true);
    writeFile(cache(10).files / "version.bin", "junk");
    const Path pipe = cache(11).files / "meta.smoosh";
    fs::remove(pipe);
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    fs::create_directories(folder.path() / "two/.staging/x");
    writeFile(folder.path() / "one/heap\x1b.hprof", "12345");

    const auto before = stateOf("one");
    EXPECT_THAT(findings("one two"),
                UnorderedElementsAre("orphan 02", "half-finished 03", "missing-files 04", "misnamed-descriptor 05",
                                     "orphan 05", "unreadable-descriptor 06", "orphan 06", "wrong-size 07", "broken 08",
                                     "duplicate 09", "broken 10", "broken 11", "half-finished", "stray"));
    const Json audit = run("audit --json one two").json();
    const auto first =
        std::ranges::find(audit.list("findings"), Json("orphan"), [](const Json& each) { return each["kind"]; });
    EXPECT_EQ(first->integer("size"), orphan.descriptor.summary().numBytes);
    EXPECT_THAT(run("audit one two").output, testing::AllOf(HasSubstr("14 findings"), testing::Not(HasSubstr("\x1b"))));
    EXPECT_EQ(stateOf("one"), before);
}

TEST_F(AuditCommand, PassesHengesOwnCache) {
    writeFile(folder.path() / "segment.json",
              writeTestSegment(citiesOn("2024-01-01"), folder.path() / "files").jsonText());
    ASSERT_EQ(run("load --yes segment.json").code, 0);
    EXPECT_THAT(run("audit \"$(dirname henge/*/info_dir)\"").output, HasSubstr("1 descriptor: nothing is wrong"));
}

TEST_F(AuditCommand, ComparesWithTheCluster) {
    FakeCluster cluster;
    cluster.coordinator.setUsed({cache(1).descriptor.json(), cache(2).descriptor.json().set("overshadowed", true),
                                 cache(3).descriptor.json().set("size", 7)});
    cache(4);
    const std::string arguments = "one --zk " + cluster.zooKeeper.address();
    EXPECT_THAT(findings(arguments), UnorderedElementsAre("overshadowed 02", "wrong-size 03", "unused 04"));

    cluster.coordinator.stop();
    const CommandOutcome blind = run("audit --json " + arguments);
    EXPECT_EQ(blind.code, 2);
    EXPECT_THAT(blind.json().list("findings"), testing::IsEmpty());
    EXPECT_THAT(blind.errors, HasSubstr("Cannot tell which segments the cluster uses"));
}

TEST_F(AuditCommand, RefusesWhatIsNoCache) {
    cache(1);
    cache(2, "two");
    fs::create_directory(folder.path() / "papers");
    writeFile(folder.path() / "papers/letter", "x");
    expectRefusal("audit nowhere", "There is no folder nowhere");
    expectRefusal("audit papers/letter", "is a file");
    expectRefusal("audit papers", "is not a segment cache");
    expectRefusal("audit one papers", "papers is not a segment cache");
    expectRefusal("audit two", "no info_dir");
    expectRefusal("audit one/info_dir", "name the cache");
    expectRefusal("audit ''", "empty");
    expectRefusal("audit one --datasource towns", "towns");
}

}  // namespace

}  // namespace henge
