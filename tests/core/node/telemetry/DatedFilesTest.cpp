#include <gmock/gmock.h>

#include <set>

#include "core/node/telemetry/DatedFiles.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

class DatedFilesTest : public testing::Test {
protected:
    DatedFiles filesWith(std::string_view settings) const {
        Properties properties;
        properties.parse(settings);
        properties.set("dir", folder.path());
        return {properties, ""};
    }

    std::set<std::string> names() const {
        std::set<std::string> found;
        for (const auto& file : fs::directory_iterator(folder.path())) found.insert(file.path().filename());
        return found;
    }

    const Millis time = parseTime("2024-03-07T23:59:59Z");
    TemporaryFolder folder;
};

TEST_F(DatedFilesTest, RollsAtMidnightAndAppends) {
    writeFile(folder.path() / "2024-03-07.log", "half a li");
    DatedFiles files = filesWith("");
    files.append("a", time);
    files.append("b", time + 999);
    files.append("c", time + kSecond);
    EXPECT_EQ(readFile(folder.path() / "2024-03-07.log"), "half a li\na\nb\n");
    EXPECT_EQ(readFile(folder.path() / "2024-03-08.log"), "c\n");
}

TEST_F(DatedFilesTest, NamesAFileByTheStartOfItsPeriod) {
    filesWith("filePattern=yyyy-MM-dd-HH'h.log'\nrollPeriod=PT6H").append("a", time);
    filesWith("filePattern='it''s' d.M.yy\nrollPeriod=P1W").append("a", time);
    filesWith("filePattern=yyyyMMMdd\nrollPeriod=P1M").append("a", time);
    EXPECT_THAT(names(), ElementsAre("2024-03-07-18h.log", "2024Mar01", "it's 4.3.24"));
}

TEST_F(DatedFilesTest, DeletesOnlyItsOwnOldFiles) {
    for (const char* name : {"2020-01-01.log", "historical.log"}) {
        writeFile(folder.path() / name, "");
        fs::last_write_time(folder.path() / name, fs::file_time_type::clock::now() - std::chrono::days(3));
    }
    writeFile(folder.path() / "2020-01-02.log", "");
    filesWith("").deleteOld(now());
    EXPECT_EQ(names().size(), 3);
    filesWith("durationToRetain=P2D").deleteOld(now());
    EXPECT_THAT(names(), ElementsAre("2020-01-02.log", "historical.log"));
}

TEST_F(DatedFilesTest, RecoversOnceItCanWriteAgain) {
    const Path file = folder.path() / "2024-03-07.log";
    fs::create_directory(file);
    DatedFiles files = filesWith("");
    EXPECT_THAT(errorOf([&] { files.append("lost", time); }).message,
                testing::HasSubstr("Cannot write " + file.string()));
    fs::remove(file);
    files.append("kept", time);
    EXPECT_EQ(readFile(file), "kept\n");
}

}  // namespace

}  // namespace henge
