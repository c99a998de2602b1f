#include "core/net/ZooKeeperCensus.h"

#include "core/net/ZooKeeperSession.h"

namespace henge {

Result<std::map<std::string, int64_t>> countGrandchildren(const ZooKeeperAccess& access, const std::string& path,
                                                          const std::stop_token& stop) {
    return attempt([&] {
        ZooKeeperSession session(orThrow(access.ensemble.findServingMember(4 * kSecond, stop)),
                                 {[](const std::string&) {}, [] {}}, access.credentials);
        const std::string parent = access.ensemble.chroot + path;
        const std::vector<ZooKeeperRead> listing =
            orThrow(session.read({{ZooKeeperRead::Kind::kChildren, parent}}, stop));
        std::vector<ZooKeeperRead> reads;
        for (const std::string& name : listing.front().children)
            reads.push_back({ZooKeeperRead::Kind::kData, fmt::format("{}/{}", parent, name)});
        std::map<std::string, int64_t> counts;
        for (const ZooKeeperRead& read : orThrow(session.read(std::move(reads), stop))) {
            if (read.exists) counts[read.path.substr(parent.size() + 1)] = read.numChildren;
        }
        return counts;
    });
}

}  // namespace henge
