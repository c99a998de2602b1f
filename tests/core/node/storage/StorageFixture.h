#pragma once

#include <gmock/gmock.h>

#include <random>

#include "core/node/storage/DeepStorage.h"
#include "core/node/storage/ZipArchive.h"
#include "tests/core/node/storage/Variables.h"
#include "tests/support/Segments.h"

namespace henge {

using Files = std::map<std::string, std::string>;

/// Bytes that do not compress.
inline std::string noise(size_t size, unsigned seed = 1) {
    std::string bytes(size, '\0');
    std::ranges::generate(bytes, std::mt19937(seed));
    return bytes;
}

/// Pulls into a folder, and notes what the cache is told.
class StorageFixture : public testing::Test {
protected:
    static std::string zipOf(const Files& files) {
        const TemporaryFolder folder;
        std::filesystem::create_directory(folder.path() / "files");
        for (const auto& [name, bytes] : files) writeFile(folder.path() / "files" / name, bytes);
        zipFolder(folder.path() / "files", folder.path() / "index.zip");
        return readFile(folder.path() / "index.zip");
    }

    Result<Files> pull(DeepStorage& storage, const Json& loadSpec) {
        const TemporaryFolder staging(scratch.path());
        return attempt([&] {
            storage.pull(loadSpec, statedBytes,
                         {staging.path(), [&](int64_t numBytes) { numReserved = numBytes; },
                          [&](int64_t numDone, int64_t numBytes) {
                              if (isStopping) fail(ErrorCode::kCancelled, "The node is stopping.");
                              progress.push_back(static_cast<double>(numDone) / static_cast<double>(numBytes));
                          }});
            Files pulled;
            for (const auto& file : std::filesystem::directory_iterator(staging.path())) {
                pulled[file.path().filename()] = readFile(file.path(), SIZE_MAX);
            }
            return pulled;
        });
    }

    /// The error's sentence, or a word on whether the files are those of `segment`.
    std::string outcomeOf(const Result<Files>& pulled) const {
        return !pulled ? pulled.error().message : *pulled == segment ? "whole" : "wrong files";
    }

    Files segment{{"00000.smoosh", noise(100'000)}, {"meta.smoosh", "v1"}, {"version.bin", "nine"}};
    int64_t statedBytes = 100'006;
    int64_t numReserved = 0;
    std::vector<double> progress;
    std::atomic<bool> isStopping = false;
    TemporaryFolder scratch;
};

}  // namespace henge
