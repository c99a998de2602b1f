#include <gmock/gmock.h>
#include "core/node/NodeSettings.h"
#include "core/operations/EmbeddedConnection.h"
#include "core/operations/EmbeddedSettings.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

namespace fs = std::filesystem;

class EmbeddedSettingsTest : public testing::Test {
protected:
    std::string afterSaving(std::string_view text) {
        writeFile(file, text);
        saveCacheLimit(folder.path(), 7);
        EXPECT_EQ(cacheLimitIn(readEmbeddedSettings(folder.path())), 7);
        return readFile(file);
    }

    TemporaryFolder folder;
    const Path file = embeddedSettingsFile(folder.path());
};

TEST_F(EmbeddedSettingsTest, SavingTheLimitKeepsEveryOtherLine) {
    EXPECT_EQ(afterSaving("# mine \\\ndruid.server.maxSize : 5\\\n  g\na=b\n"),
              "# mine \\\ndruid.server.maxSize=7\na=b\n");
    EXPECT_EQ(afterSaving("\xEF\xBB\xBF"
                          "druid.server.maxSize=1\r\na=b"),
              "\xEF\xBB\xBF"
              "druid.server.maxSize=7\r\na=b");
    EXPECT_EQ(afterSaving("#druid.server.maxSize=1"), "#druid.server.maxSize=1\ndruid.server.maxSize=7\n");
    EXPECT_EQ(afterSaving("a=\\\r\ndruid.server.maxSize=1\r\n"),
              "a=\\\r\ndruid.server.maxSize=1\r\ndruid.server.maxSize=7\r\n");
    EXPECT_EQ(afterSaving("a=b\\"), "a=b\\\n\ndruid.server.maxSize=7\n");
}

TEST_F(EmbeddedSettingsTest, SavingKeepsTheFilesModeAndItsLink) {
    const Path target = folder.path() / "dotfile";
    writeFile(target, "a=b\n");
    fs::permissions(target, fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink(target, file);
    saveCacheLimit(folder.path(), 7);
    EXPECT_EQ(readFile(target), "a=b\ndruid.server.maxSize=7\n");
    EXPECT_EQ(fs::status(target).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(EmbeddedSettingsTest, AHistoricalsOwnFileMovesNeitherTheCacheNorThePort) {
    writeFile(file,
              "druid.host=hist7:8083\ndruid.bindOnHost=false\ndruid.zk.service.host=zk1\ndruid.s3.accessKey=me\n"
              "druid.segmentCache.locations=[{\"path\":\"/var/druid\"}]\ndruid.segmentCache.infoDir=/var/info\n");
    const NodeSettings own = nodeSettingsOf({folder.path()});
    EXPECT_EQ(own.properties.find("druid.s3.accessKey"), "me");
    EXPECT_EQ(own.locations.at(0).folder, folder.path() / "segment-cache");
    EXPECT_FALSE(own.infoFolder);
    EXPECT_EQ(own.bindHost, "127.0.0.1");
    EXPECT_EQ(own.dropDelay, 0);
    EXPECT_TRUE(own.trustsCache);
    const NodeSettings member = nodeSettingsOf({.folder = folder.path(), .member = {{"::1", 9000, Name("mine"), 5}}});
    EXPECT_EQ(member.bindHost, "::1");
    EXPECT_EQ(member.tier, "mine");
    EXPECT_EQ(member.dropDelay, 30 * kSecond);
}

TEST_F(EmbeddedSettingsTest, AWrongSettingNamesItselfAndTheFile) {
    writeFile(file, "druid.processing.numThreads=many");
    EXPECT_THAT(EmbeddedConnection::open({folder.path()}).error().message,
                testing::HasSubstr("embedded.properties: druid.processing.numThreads"));
}

}  // namespace

}  // namespace henge
