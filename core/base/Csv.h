#pragma once

#include <cstdint>
#include "core/base/Files.h"

namespace henge {

/// Writes RFC 4180 text in UTF-8. It replaces `path` only in `finish`. Methods throw kIo.
class CsvFile {
public:
    explicit CsvFile(Path path);

    /// Text that a spreadsheet would run as a formula gets an apostrophe before it.
    CsvFile& text(std::string_view value);
    CsvFile& number(int64_t value);
    CsvFile& decimal(double value);
    void endRow();
    void finish();

private:
    void separate();

    Path path_;
    TemporaryFolder scratch_;
    File file_;
    std::string pending_;
    bool isRowOpen_ = false;
};

}  // namespace henge
