#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <vector>

#include "core/base/Files.h"
#include "core/base/Properties.h"

namespace henge {

/// Appends lines to files that are named by date, and deletes the old ones. For one thread.
class DatedFiles {
public:
    /// Reads dir, filePattern, rollPeriod and durationToRetain after `prefix`, and makes the folder.
    /// Throws kInvalidInput, naming the setting.
    DatedFiles(const Properties& settings, const std::string& prefix);

    /// Throws kIo. A later call tries afresh.
    void append(std::string line, Millis time);

    /// Deletes only files whose names the pattern could have given.
    void deleteOld(Millis time) const;

private:
    /// Literal text, or a run of one of Joda-Time's pattern letters.
    struct Part {
        std::string text;
        bool isField = false;
    };

    void parsePattern(std::string_view pattern, const std::string& key);
    std::string nameAt(Millis time) const;
    void open(Millis time);

    Path folder_;
    std::vector<Part> pattern_;
    Millis rollPeriod_;
    /// Not 0 if files roll by the calendar.
    int64_t rollMonths_ = 0;
    std::optional<Millis> retention_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
    std::string name_;
    Millis openedInSecond_ = 0;
};

}  // namespace henge
