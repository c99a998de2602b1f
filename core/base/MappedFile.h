#pragma once

#include <string_view>

#include "core/base/Files.h"

namespace henge {

/// A read-only mapping of a whole file. If the file is cut short while mapped, the lost part reads as zeros and
/// `isDamaged` turns true, where the process would otherwise die of SIGBUS.
class MappedFile {
public:
    /// Throws kIo.
    explicit MappedFile(const Path& path);
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile();

    std::string_view bytes() const { return bytes_; }
    bool isDamaged() const;

private:
    std::string_view bytes_;
    size_t slot_ = 0;
};

}  // namespace henge
