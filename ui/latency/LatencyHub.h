#pragma once

#include "core/operations/metrics/LatencyCollector.h"
#include "ui/base/Job.h"

namespace henge {

/// One cluster's sources of query times, for the GUI thread. Nothing here blocks.
class LatencyHub {
public:
    /// Starts the sources that `file` remembers for `cluster`. With no file, it remembers nothing.
    LatencyHub(std::string cluster, Path file, std::shared_ptr<LatencyCollector> collector);
    LatencyHub(const LatencyHub&) = delete;
    LatencyHub& operator=(const LatencyHub&) = delete;
    ~LatencyHub();

    void add(const LatencySource& source);
    void addForThisRun(const LatencySource& source);
    void remove(const LatencySource& source);

    const std::string& cluster() const { return cluster_; }
    const std::vector<LatencySource>& sources() const { return sources_; }
    /// One for each source.
    std::vector<LatencySourceStatus> statuses() const;
    /// Why the sources could not be read from their file, or saved there.
    const std::string& problem() const { return problem_; }
    std::shared_ptr<const LatencyCollector> collector() const { return collector_; }

private:
    void apply();

    std::string cluster_;
    Path file_;
    std::shared_ptr<LatencyCollector> collector_;
    std::vector<LatencySource> sources_;
    std::vector<LatencySource> remembered_;
    bool isUnapplied_ = false;
    bool isUnsaved_ = false;
    std::string problem_;
    Job job_;
};

}  // namespace henge
