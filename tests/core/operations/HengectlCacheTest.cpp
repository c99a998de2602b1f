#include "tests/app/Hengectl.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

using HengectlCache = Hengectl;

TEST_F(HengectlCache, ListsWarmsAndEvicts) {
    const SegmentDescriptor segment = writeTestSegment(citiesOn("2024-01-01"), folder.path() / "files");
    writeFile(folder.path() / "segment.json", segment.jsonText());
    EXPECT_EQ(run("cache --json").output, "[]\n");
    ASSERT_EQ(run("load --yes segment.json").code, 0);

    EXPECT_THAT(run("evict --datasource cities").output, testing::StartsWith("Evicted 1 segment"));
    const Json warmed = run("warm --json " + segment.id().str()).json();
    EXPECT_GT(warmed.integer("size"), 0);
    const Json listed = run("cache --json").json().asArray().at(0);
    EXPECT_EQ(listed.text("id"), segment.id().str());
    EXPECT_EQ(listed["inRam"], warmed["size"]);
    EXPECT_THAT(run("cache " + segment.id().str()).output, testing::ContainsRegex("city .* 100%"));
    EXPECT_THAT(run("query -", totalsQuery().dump()).errors, testing::HasSubstr("from memory"));

    expectRefusal("evict nothing", "holds no segment");
    expectRefusal("warm --datasource towns", "towns");
    expectRefusal("cache --zk 127.0.0.1:1", "keeps no cache for that cluster");
}

}  // namespace

}  // namespace henge
