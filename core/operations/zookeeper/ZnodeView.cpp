#include "core/operations/zookeeper/ZnodeView.h"

namespace henge {

std::string childPath(std::string_view parent, std::string_view name) {
    return std::string(parent == "/" ? "" : parent).append("/").append(name);
}

std::string parentPath(std::string_view path) {
    return std::string(path.substr(0, std::max<size_t>(path.rfind('/'), 1)));
}

void ZnodeInterest::openDownTo(std::string path) {
    for (; path.size() > 1; path = parentPath(path)) open.insert(path);
}

ZnodeOutline::ZnodeOutline(Listings listings) : listings_(std::move(listings)) {
    if (const ZnodeListing* root = listingOf("/")) addLines(*root, 0);
}

const ZnodeListing* ZnodeOutline::listingOf(std::string_view path) const {
    const auto found = listings_.find(path);
    return found == listings_.end() ? nullptr : found->second.get();
}

void ZnodeOutline::addLines(const ZnodeListing& listing, uint32_t depth) {
    for (uint32_t index = 0; index < listing.names.size(); ++index) {
        const Line& line = lines_.emplace_back(Line{&listing, index, depth});
        if (const ZnodeListing* open = listingOf(line.path())) addLines(*open, depth + 1);
    }
}

int64_t ZnodeStat::numAnswerBytes() const {
    return std::max(numListingBytes, numDataBytes + ZnodeView::kAnswerOverhead);
}

const ZnodeStat* ZnodeView::statOf(const std::string& path) const {
    const auto found = stats.find(path);
    return found == stats.end() ? nullptr : &found->second;
}

}  // namespace henge
