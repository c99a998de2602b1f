#include <zip.h>

#include "tests/core/node/storage/StorageFixture.h"

namespace henge {

namespace {

using testing::HasSubstr;

class LocalStorageTest : public StorageFixture {
protected:
    void writeZip(const Files& files, int32_t method = ZIP_CM_DEFLATE) {
        zip_t* archive = zip_open(zip.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
        for (const auto& [name, bytes] : files) {
            zip_source_t* source = zip_source_buffer(archive, bytes.data(), bytes.size(), 0);
            ASSERT_EQ(zip_set_file_compression(archive, zip_file_add(archive, name.c_str(), source, 0), method, 1), 0);
        }
        ASSERT_EQ(zip_close(archive), 0);
    }

    std::string load(const Path& path) {
        return outcomeOf(pull(storage, Json::Object{{"type", "local"}, {"path", path.string()}}));
    }

    const Path zip = scratch.path() / "index.zip";
    DeepStorage storage{{}, environmentOf({})};
};

TEST_F(LocalStorageTest, UnzipsEntriesOfEverySize) {
    // In memory, from the file, and past what is inflated at once.
    for (const std::string& bytes : {std::string(), noise(1000), noise(3 << 20), std::string(17 << 20, 'x')}) {
        segment["00000.smoosh"] = bytes;
        writeZip(segment);
        EXPECT_EQ(load(zip), "whole") << bytes.size();
        EXPECT_EQ(numReserved, bytes.size() + 6);
        EXPECT_EQ(progress.back(), 1);
    }
    segment["00000.smoosh"] = noise(1000);
    writeZip(segment, ZIP_CM_STORE);
    EXPECT_EQ(load(zip), "whole");
}

TEST_F(LocalStorageTest, NoEntryLeavesItsFolder) {
    const std::string absolute = scratch.path() / "meta.smoosh";
    writeZip({{"../00000.smoosh", segment["00000.smoosh"]},
              {absolute, "v1"},
              {"a\\..\\..\\version.bin", "nine"},
              {"../notes.txt", "x"}});
    EXPECT_EQ(load(zip), "whole");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
}

TEST_F(LocalStorageTest, NamesEachKindOfDamage) {
    const std::string whole = zipOf({{"version.bin", noise(5000)}});
    const size_t directory = whole.rfind("PK\x01\x02");
    const auto loadWith = [&](std::initializer_list<size_t> flipped) {
        std::string bytes = whole;
        for (const size_t offset : flipped) bytes[offset] ^= 8;
        writeFile(zip, bytes);
        return load(zip);
    };
    EXPECT_THAT(loadWith({2500}), HasSubstr("damaged zip: CRC error"));
    // The stated size, in both places that hold it.
    EXPECT_THAT(loadWith({22, directory + 24}), HasSubstr("damaged zip: its compressed data is invalid"));
    writeFile(zip, whole.substr(0, 3000));
    EXPECT_THAT(load(zip), HasSubstr("is cut off"));
    writeFile(zip, "");
    EXPECT_THAT(load(zip), HasSubstr("neither a zip nor a folder"));
    writeZip({{"notes.txt", "x"}});
    EXPECT_THAT(load(zip), HasSubstr("holds no version.bin"));
    EXPECT_THAT(load(scratch.path() / "absent.zip"), HasSubstr("absent.zip does not exist"));
}

TEST_F(LocalStorageTest, AnotherTypeFailsByName) {
    const Error error = pull(storage, Json::Object{{"type", "azure"}}).error();
    EXPECT_EQ(error.code, ErrorCode::kUnsupported);
    EXPECT_THAT(error.message, HasSubstr("\"azure\""));
}

}  // namespace

}  // namespace henge
