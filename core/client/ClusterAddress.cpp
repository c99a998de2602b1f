#include "core/client/ClusterAddress.h"

#include <fmt/format.h>
#include <cstdlib>
#include <set>
#include "core/base/Text.h"
#include "core/net/HttpOrigin.h"
#include "core/net/ZooKeeperEnsemble.h"

namespace henge {

ClusterAddress withEnvironmentSecrets(ClusterAddress address) {
    for (const AddressSecret& secret : kAddressSecrets) {
        const char* value = std::getenv(secret.variable);
        if (value && !(address.*secret.owner).empty() && (address.*secret.value).empty()) address.*secret.value = value;
    }
    return address;
}

Result<> checkSecrets(const ClusterAddress& address) {
    for (const AddressSecret& secret : kAddressSecrets) {
        if (secret.isRequired && !(address.*secret.owner).empty() && (address.*secret.value).empty()) {
            return failed(ErrorCode::kInvalidInput, "The user \"{}\" needs a password; set {}.", address.*secret.owner,
                          secret.variable);
        }
    }
    return {};
}

Result<std::string> normalClusterUrl(std::string_view text) {
    text = trimmed(text);
    // The message must not repeat it.
    if (text.find('@') != std::string_view::npos) {
        return failed(ErrorCode::kInvalidInput,
                      "The URL must not hold a user or a password; give the user apart, and set HENGE_PASSWORD.");
    }
    text = text.substr(0, text.find_first_of("?#"));
    const std::optional<HttpOrigin> origin = HttpOrigin::of(text);
    std::string_view prefix = targetOf(text);
    if (!origin || printable(prefix) != prefix || prefix.find(' ') != std::string_view::npos) {
        return failed(ErrorCode::kInvalidInput,
                      "\"{}\" is not a cluster's URL; write http://HOST:PORT or https://HOST:PORT.",
                      printable(shortened(text, 200)));
    }
    if (prefix.ends_with(".html")) prefix = prefix.substr(0, prefix.rfind('/'));
    while (prefix.ends_with('/')) prefix.remove_suffix(1);
    return origin->str() + std::string(prefix);
}

Result<std::string> keyOf(const ClusterAddress& address) {
    return attempt([&] {
        if (!address.url.empty()) {
            if (!address.zooKeeper.empty())
                fail(ErrorCode::kInvalidInput, "Give either a ZooKeeper address or a URL, not both.");
            return orThrow(normalClusterUrl(address.url));
        }
        const ZooKeeperEnsemble ensemble = orThrow(ZooKeeperEnsemble::parse(address.zooKeeper));
        std::set<std::string> members;
        for (const HostAndPort& member : ensemble.members) members.insert(asciiLower(member.str()));
        return fmt::format("{}{}{}", fmt::join(members, ","), ensemble.chroot,
                           orThrow(normalZooKeeperPath(address.basePath)));
    });
}

}  // namespace henge
