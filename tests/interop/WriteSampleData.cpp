#include <cstdio>

#include "core/demo/SampleData.h"

/// Writes three days of sample data into the folder that it is given, and prints each descriptor on a line.
int main(int argc, char** argv) {
    using namespace henge;
    if (argc != 2) return 2;
    const auto print = [](const SegmentDescriptor& segment, int, int) { fmt::print("{}\n", segment.jsonText()); };
    const Result<> written = writeSampleData(argv[1], {.numDays = 3}, {}, print);
    if (!written) fmt::print(stderr, "{}\n", written.error().message);
    return written ? 0 : 1;
}
