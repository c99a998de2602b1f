#include "core/node/storage/ResumableDownload.h"

#include "core/base/Numbers.h"

namespace henge {

namespace {

constexpr size_t kWriteBytes = 256 << 10;

}  // namespace

ResumableDownload::ResumableDownload(Path file, int64_t maxBytes, Error whenTooLarge)
    : path_(std::move(file)), maxBytes_(maxBytes), whenTooLarge_(std::move(whenTooLarge)), file_(File::create(path_)) {}

void ResumableDownload::attachTo(HttpRequest& request) {
    // Without a strong tag, nothing shows that two parts are of the same object.
    if (!entityTag_.empty() && !entityTag_.starts_with("W/") && numDone_ > 0) {
        request.headers.push_back(fmt::format("Range: bytes={}-", numDone()));
        request.headers.push_back("If-Match: " + entityTag_);
    }
    request.onBodyStart = [this](const HttpResponse& head) { begin(head); };
    request.onBodyPiece = [this](std::string_view piece) { take(piece); };
}

void ResumableDownload::startOver() {
    if (numDone_.exchange(0) == 0) return;
    unwritten_.clear();
    file_.emplace(File::create(path_));
}

void ResumableDownload::begin(const HttpResponse& head) {
    if (head.status == 200) {
        startOver();
        entityTag_ = head.header("etag");
        numBytes_ = parseLong(head.header("content-length")).value_or(0);
        if (numBytes_ > maxBytes_) throw Failure(whenTooLarge_);
    } else if (!head.header("content-range").starts_with(fmt::format("bytes {}-", numDone())) ||
               head.header("etag") != entityTag_) {
        startOver();
        fail(ErrorCode::kUnavailable, "S3 sent another part than was asked for.");
    }
}

void ResumableDownload::take(std::string_view piece) {
    if (std::ssize(piece) > maxBytes_ - numDone_) throw Failure(whenTooLarge_);
    numDone_ += std::ssize(piece);
    unwritten_.append(piece);
    if (unwritten_.size() >= kWriteBytes) flush();
}

void ResumableDownload::flush() {
    file_->write(unwritten_);
    unwritten_.clear();
}

}  // namespace henge
