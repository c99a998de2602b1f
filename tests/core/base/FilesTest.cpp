#include <gmock/gmock.h>

#include "core/base/MappedFile.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

TEST(Files, ErrorsNameThePathAndTheCause) {
    const TemporaryFolder folder;
    EXPECT_THAT(errorOf([&] { readFile(folder.path() / "absent"); }).message,
                testing::HasSubstr("absent: No such file"));
    writeFile(folder.path() / "long", "12345");
    EXPECT_EQ(errorOf([&] { readFile(folder.path() / "long", 4); }).code, ErrorCode::kOverBudget);
}

TEST(MappedFile, SurvivesBeingCutShort) {
    const TemporaryFolder folder;
    writeFile(folder.path() / "file", std::string(1 << 20, 'x'));
    const MappedFile file(folder.path() / "file");
    EXPECT_FALSE(file.isDamaged());
    std::filesystem::resize_file(folder.path() / "file", 0);
    EXPECT_EQ(file.bytes().back(), '\0');
    EXPECT_TRUE(file.isDamaged());
}

}  // namespace

}  // namespace henge
