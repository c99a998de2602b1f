#include "core/operations/zookeeper/BufferLimit.h"

#include <cstdlib>
#include "core/operations/Investigation.h"

namespace henge {

Result<BufferLimit> BufferLimit::ask(Connection& connection, const std::stop_token& stop) {
    BufferLimit limit;
    return investigate(connection, EvidenceCache::kLongestAge, stop,
                       [&](Inquiry& inquiry) {
                           const std::optional<ProcessProperties> properties =
                               inquiry.properties(inquiry.coordinator());
                           const std::string text = properties ? properties->textOr("jute.maxbuffer", "") : "";
                           // Java takes hexadecimal here too, as in the usual "0xfffff".
                           char* end = nullptr;
                           const int64_t numBytes = std::strtoll(text.c_str(), &end, 0);
                           if (numBytes > 0 && *end == '\0') limit = {numBytes, true};
                       })
        .map([&] { return limit; });
}

}  // namespace henge
