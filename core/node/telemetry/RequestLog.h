#pragma once

#include <functional>
#include <list>
#include <set>

#include "core/node/telemetry/DatedFiles.h"
#include "core/node/telemetry/LossWarning.h"
#include "core/node/telemetry/QueryReport.h"
#include "core/node/telemetry/ServiceEmitter.h"

namespace henge {

/// Druid's request log, as druid.request.logging.* sets it up. For one thread.
class RequestLog {
public:
    /// `emitter` must outlive this. It warns of a type that Henge lacks, and throws kInvalidInput for a wrong setting.
    RequestLog(const Properties& properties, ServiceEmitter& emitter);

    bool isWanted() const { return !outlets_.empty(); }
    void write(QueryReport report);
    void deleteOldFiles();

private:
    class Entry;

    struct Filter {
        int64_t minMillis = 0;
        std::set<std::string> mutedTypes;
    };

    /// A leaf of Druid's tree of loggers, with the filters on the way to it.
    struct Outlet {
        Filter filter;
        std::function<void(Entry&)> write;
    };

    void addOutlets(const Properties& settings, const std::string& key, Filter filter);

    ServiceEmitter& emitter_;
    std::list<DatedFiles> files_;
    std::vector<Outlet> outlets_;
    LossWarning losses_{"The request log", "line"};
};

}  // namespace henge
