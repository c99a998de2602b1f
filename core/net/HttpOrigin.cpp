#include "core/net/HttpOrigin.h"

#include <algorithm>
#include "core/base/Text.h"

namespace henge {

std::optional<HttpOrigin> HttpOrigin::of(std::string_view url) {
    const std::string origin = asciiLower(url.substr(0, url.size() - targetOf(url).size()));
    const bool usesTls = origin.starts_with("https://");
    if (!usesTls && !origin.starts_with("http://")) return std::nullopt;
    const auto address = HostAndPort::parse(origin.substr(origin.find("://") + 3), usesTls ? 443 : 80);
    if (!address) return std::nullopt;
    return HttpOrigin{usesTls, *address};
}

std::string HttpOrigin::str() const { return (usesTls ? "https://" : "http://") + address.str(); }

std::string_view targetOf(std::string_view url) {
    if (const size_t scheme = url.find("://"); scheme != std::string_view::npos) url.remove_prefix(scheme + 3);
    return url.substr(std::min(url.find_first_of("/?#"), url.size()));
}

}  // namespace henge
