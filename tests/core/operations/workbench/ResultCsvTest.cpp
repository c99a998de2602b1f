#include <gtest/gtest.h>
#include "core/operations/workbench/ResultCsv.h"

namespace henge {

namespace {

TEST(ResultCsv, WritesTheTableOfASqlAnswer) {
    const ResultTable table =
        orThrow(tabulate("SELECT 1", R"([["a", "t", "a", "x"], ["VARCHAR", "TIMESTAMP", "DOUBLE", "ARRAY"],
        ["=1+1", "2024-01-01T01:00:00.000+01:00", -0.25, [1, "b"]], ["é,", null, -3, null]])"));
    const TemporaryFolder folder;
    writeResultCsv(table, folder.path() / "out.csv", {});
    EXPECT_EQ(readFile(folder.path() / "out.csv"),
              "a,t,a,x\r\n\"'=1+1\",2024-01-01T00:00:00.000Z,-0.25,\"[1,\"\"b\"\"]\"\r\n\"é,\",,-3,\r\n");
}

}  // namespace

}  // namespace henge
