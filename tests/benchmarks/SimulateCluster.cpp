// simulated_cluster NUM_SEGMENTS prints its ZooKeeper's address, and runs until its input ends. Each line of input is
// a number of changes a second, and is answered by a line with the requests that the Coordinator got since the last.

#include <iostream>
#include "core/base/Platform.h"
#include "tests/benchmarks/SimulatedCluster.h"

int main(int argc, char** argv) {
    using namespace henge;
    prepareProcess();
    const Result<> outcome = attempt([&] {
        SimulatedCluster cluster(argc > 1 ? std::stoi(argv[1]) : 1'000'000);
        std::cout << cluster.address() << '\n' << std::flush;
        for (int rate = 0; std::cin >> rate;) {
            cluster.setChangesPerSecond(rate);
            const auto counts = cluster.takeCoordinatorRequests();
            std::cout << Json(Json::Object(counts.begin(), counts.end())).dump() << '\n' << std::flush;
        }
    });
    if (!outcome) std::cerr << outcome.error().message << '\n';
    return outcome ? 0 : 2;
}
