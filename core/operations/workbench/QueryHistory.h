#pragma once

#include <vector>
#include "core/base/Files.h"
#include "core/base/Result.h"
#include "core/base/Time.h"

namespace henge {

struct PastQuery {
    std::string text;
    Millis time = 0;
    /// The title of the connection that it last ran on.
    std::string source;

    bool operator==(const PastQuery&) const = default;
};

/// The queries that a user ran, each text once, in a file that several windows may share. Every call blocks, and gives
/// the list as it then is, oldest first.
class QueryHistory {
public:
    static constexpr size_t kCapacity = 200;
    /// A longer one is not kept.
    static constexpr size_t kMaxTextBytes = 100'000;

    explicit QueryHistory(Path file) : file_(std::move(file)) {}

    Result<std::vector<PastQuery>> list() const;
    /// A file that cannot be read is left as it is.
    Result<std::vector<PastQuery>> add(const PastQuery& query) const;
    Result<std::vector<PastQuery>> clear() const;

private:
    Path file_;
};

}  // namespace henge
