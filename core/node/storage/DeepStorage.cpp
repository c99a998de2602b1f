#include "core/node/storage/DeepStorage.h"

#include "core/base/Platform.h"
#include "core/base/Result.h"
#include "core/base/Units.h"
#include "core/node/storage/LocalStorage.h"
#include "core/node/storage/S3Client.h"

namespace henge {

namespace {

/// A zip of bytes that do not compress is a little larger than they are.
int64_t mostBytesFor(int64_t statedBytes) {
    statedBytes = std::clamp<int64_t>(statedBytes, 0, INT64_MAX / 2);
    return statedBytes + statedBytes / 16 + (1 << 20);
}

Error tooLarge(const S3Location& location, int64_t statedBytes) {
    return {ErrorCode::kOverBudget, fmt::format("{} is larger than the {} that the segment's descriptor states.",
                                                location.str(), formatBytes(statedBytes))};
}

void pullLocal(const Path& path, const PullTarget& target) {
    const StoredSegment stored(path);
    target.reserve(stored.numBytes());
    stored.copyTo(target.folder, [&](int64_t numDone) { target.onProgress(numDone, stored.numBytes()); }, true);
}

/// The download counts as the first half of the progress, and unzipping as the second.
void pullZip(S3Client& s3, const S3Location& object, int64_t statedBytes, const PullTarget& target) {
    // No file of a segment starts with a dot.
    const Path zip = target.folder / ".download";
    ResumableDownload download(zip, mostBytesFor(statedBytes), tooLarge(object, statedBytes));
    s3.download(object, download, [&] {
        const auto numDone = static_cast<double>(download.numDone());
        const double share = numDone / std::max({static_cast<double>(download.numBytes()), numDone, 1.0});
        target.onProgress(static_cast<int64_t>(share * static_cast<double>(statedBytes) / 2), statedBytes);
    });

    const StoredSegment stored(zip, object.str());
    target.reserve(stored.numBytes());
    stored.copyTo(
        target.folder,
        [&](int64_t numDone) { target.onProgress((stored.numBytes() + numDone) / 2, stored.numBytes()); }, true);
    std::filesystem::remove(zip);
}

void pullFolder(S3Client& s3, const S3Location& folder, int64_t statedBytes, const PullTarget& target) {
    const std::vector<S3Client::Listed> objects = s3.list(folder, [&] { target.onProgress(0, statedBytes); });
    if (objects.empty()) fail(ErrorCode::kIo, "The folder {} does not exist, or is empty.", folder.str());
    SegmentFiles files(folder.str());
    for (const S3Client::Listed& object : objects) files.offer(object.key, object.numBytes);
    files.requireSegment();
    if (files.numBytes() > mostBytesFor(statedBytes)) throw Failure(tooLarge(folder, statedBytes));
    target.reserve(files.numBytes());

    int64_t numDone = 0;
    for (const SegmentFiles::Entry& file : files.entries()) {
        const S3Location object{folder.bucket, folder.key + file.name};
        const Error changed{ErrorCode::kCorrupt, fmt::format("{} does not have the size that S3 lists.", object.str())};
        ResumableDownload download(target.folder / file.name, file.numBytes, changed);
        s3.download(object, download, [&] { target.onProgress(numDone + download.numDone(), files.numBytes()); });
        if (download.numDone() != file.numBytes) throw Failure(changed);
        numDone += file.numBytes;
    }
    target.onProgress(numDone, numDone);
}

}  // namespace

DeepStorage::DeepStorage(const Properties& properties, const Environment& environment)
    : s3_(std::make_unique<S3Client>(S3Settings::fromProperties(properties, environment), environment)) {}

DeepStorage::~DeepStorage() = default;

void DeepStorage::expect(const SegmentDescriptor& segment) {
    // The kernel reads ahead by itself in a large file.
    constexpr int64_t kMostBytes = 1 << 20;
    if (segment.summary().numBytes > kMostBytes) return;
    readahead_.post([segment] {
        const Json loadSpec = segment.json()["loadSpec"];
        if (loadSpec["type"] == "local" && loadSpec["path"].isString())
            startReadahead(loadSpec.text("path"), kMostBytes);
    });
}

void DeepStorage::pull(const Json& loadSpec, int64_t statedBytes, const PullTarget& target) {
    const std::string type = loadSpec.text("type");
    if (type == "local") return pullLocal(loadSpec.text("path"), target);
    if (type != "s3_zip") {
        fail(ErrorCode::kUnsupported, "Henge cannot load from deep storage of the type \"{}\".", type);
    }
    const S3Location location = S3Location::fromLoadSpec(loadSpec);
    (location.key.ends_with('/') ? pullFolder : pullZip)(*s3_, location, statedBytes, target);
}

}  // namespace henge
