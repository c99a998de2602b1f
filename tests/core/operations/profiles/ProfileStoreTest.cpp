#include <gmock/gmock.h>
#include "core/operations/profiles/ProfileStore.h"

namespace henge {

namespace {

using testing::HasSubstr;

class Profiles : public testing::Test {
protected:
    template <class Action>
    static std::string faultOf(Action action) {
        const auto result = attempt(action);
        return result ? "" : result.error().message;
    }

    TemporaryFolder folder;
    const Path file = folder.path() / "profiles.json";
    const ProfileStore store{file};
};

TEST_F(Profiles, KeepEverySettingAndNoSecret) {
    const ClusterAddress saved = store.save({.zooKeeper = "zk1,zk2/a",
                                             .basePath = "/prod",
                                             .user = "ann",
                                             .authorityFile = "ca.pem",
                                             .mappings = "a=b",
                                             .password = "sesame",
                                             .zooKeeperPassword = "sesame",
                                             .keyPassword = "sesame",
                                             .profileName = "Prod",
                                             .profileColor = "red"});
    EXPECT_EQ(store.find("Prod"), saved);
    EXPECT_TRUE(Path(saved.authorityFile).is_absolute());
    EXPECT_THAT(readFile(file), testing::Not(HasSubstr("sesame")));

    store.save({.url = "http://a:1", .profileName = "Dev"});
    store.save({.url = "http://b:1", .profileName = "Dev"});
    store.remove("Prod");
    ASSERT_EQ(store.list().size(), 1);
    EXPECT_EQ(store.find("Dev").url, "http://b:1");
    EXPECT_THAT(faultOf([&] { store.find("Prod"); }), HasSubstr("has Dev"));
}

TEST_F(Profiles, AreReadAsPeopleTypeThem) {
    writeFile(file, "\xEF\xBB\xBF{\"version\": 1, // mine\r\n\"profiles\": [{\"name\": \"a\", \"ca-file\": \"c\"},]}");
    EXPECT_EQ(store.find("a").authorityFile, folder.path() / "c");
}

TEST_F(Profiles, NeverOverwriteAFileThatCannotBeRead) {
    for (const auto& [text, cause] : std::map<std::string, std::string>{
             {R"({"version":2})", "format 2"},
             {R"({"version":1,"profiles":[{"name":"a","password":"b"}]})", "holds no secrets"}}) {
        writeFile(file, text);
        EXPECT_THAT(faultOf([&] { store.save({.url = "http://a:1", .profileName = "b"}); }), HasSubstr(cause));
        EXPECT_EQ(readFile(file), text);
    }
}

TEST_F(Profiles, DoNotMixWithOtherOptions) {
    EXPECT_THAT(faultOf([] { addressFromOptions({{"profile", {"a"}}, {"url", {"http://b"}}}); }),
                HasSubstr("leave --url out"));
    EXPECT_THAT(faultOf([] { addressFromOptions({{"user", {"ann"}}}); }), HasSubstr("needs --zk or --url"));
    EXPECT_THAT(faultOf([] { addressFromOptions({{"url", {"http://b"}}, {"zk", {"c"}}}); }), HasSubstr("not both"));
}

}  // namespace

}  // namespace henge
