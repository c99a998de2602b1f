#include <algorithm>
#include <string_view>
#include <vector>

#include "core/base/Log.h"
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/node/Endpoints.h"
#include "core/node/HistoricalNode.h"
#include "core/node/cluster/Membership.h"

namespace {

using namespace henge;

constexpr std::string_view kUsage =
    "Usage: henge-node FILE.properties...\n"
    "Runs a Druid-compatible Historical from Druid's runtime.properties. Later files override earlier ones.\n";

void serve(const std::vector<std::string_view>& files) {
    Properties properties;
    for (const std::string_view file : files) {
        const std::string text = readFile(file);
        if (const auto parsed = attempt([&] { properties.parse(text); }); !parsed) {
            fail(ErrorCode::kInvalidInput, "{} is not a properties file. {}", file, parsed.error().message);
        }
    }
    const NodeSettings settings = NodeSettings::fromProperties(properties);
    std::optional<MembershipSettings> cluster = MembershipSettings::ofNode(settings);
    HistoricalNode node(settings);
    const auto server = orThrow(serveNode(node));
    const int64_t maxBytes = node.cache().maxBytes();
    logInfo("Serving {} on {}:{}. The cache holds {}; its limit is {}.", node.cache().folder().string(),
            node.settings().bindHost, server->port(), formatBytes(node.cache().numBytes()),
            maxBytes == INT64_MAX ? "not set" : formatBytes(maxBytes));
    if (!cluster) logInfo("Running alone, with no ZooKeeper to join.");
    // Declared last, so that the node leaves the cluster before its port closes.
    std::optional<Membership> membership;
    if (cluster) {
        cluster->address.port = server->port();
        membership.emplace(node, std::move(*cluster));
    }
    waitForStopSignal();
    logInfo("Stopping.");
}

}  // namespace

int main(int argc, char** argv) {
    prepareProcess();
    const std::vector<std::string_view> arguments(argv + 1, argv + argc);
    const auto has = [&](std::string_view flag) { return std::ranges::count(arguments, flag) > 0; };
    if (has("--version")) {
        fmt::print("henge-node {}\n", productVersion());
        return 0;
    }
    if (const bool wantsHelp = has("--help") || has("-h"); wantsHelp || arguments.empty()) {
        fmt::print(wantsHelp ? stdout : stderr, "{}", kUsage);
        return wantsHelp ? 0 : 2;
    }
    holdStopSignals();
    enableLog();
    const auto served = attempt([&] { serve(arguments); });
    if (!served) fmt::print(stderr, "henge-node: {}\n", printable(served.error().message));
    return served ? 0 : 2;
}
