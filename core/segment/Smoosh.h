#pragma once

#include <map>
#include <memory>
#include <vector>

#include "core/base/MappedFile.h"
#include "core/segment/Bytes.h"

namespace henge {

/// The named files packed into a segment's .smoosh files, mapped.
class Smoosh {
public:
    /// Throws kIo or kCorrupt.
    explicit Smoosh(const Path& folder);

    bool has(std::string_view name) const { return files_.contains(name); }
    /// Throws kCorrupt if it is absent.
    Bytes file(std::string_view name) const;

    const std::map<std::string, Bytes, std::less<>>& files() const { return files_; }

    int64_t numMappedBytes() const;
    bool isDamaged() const;

    static void write(const Path& folder, const std::map<std::string, std::string>& files);

private:
    std::vector<std::unique_ptr<MappedFile>> chunks_;
    std::map<std::string, Bytes, std::less<>> files_;
};

}  // namespace henge
