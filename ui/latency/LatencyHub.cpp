#include "ui/latency/LatencyHub.h"

namespace henge {

namespace {

void addOnce(std::vector<LatencySource>& sources, const LatencySource& source) {
    if (std::ranges::count(sources, source) == 0) sources.push_back(source);
}

}  // namespace

LatencyHub::LatencyHub(std::string cluster, Path file, std::shared_ptr<LatencyCollector> collector)
    : cluster_(std::move(cluster)), file_(std::move(file)), collector_(std::move(collector)) {
    if (file_.empty()) return;
    job_.start([file = file_, cluster = cluster_](const std::stop_token&) { return loadLatencySources(file, cluster); },
               [this](const Result<std::vector<LatencySource>>& saved) {
                   if (!saved) problem_ = saved.error().message;
                   for (const LatencySource& source : saved.value_or(std::vector<LatencySource>())) {
                       addOnce(sources_, source);
                       addOnce(remembered_, source);
                   }
                   apply();
               });
}

LatencyHub::~LatencyHub() {
    runOnWorker([collector = std::move(collector_)] { collector->setSources({}); });
}

void LatencyHub::add(const LatencySource& source) {
    addOnce(remembered_, source);
    isUnsaved_ = true;
    addForThisRun(source);
}

void LatencyHub::addForThisRun(const LatencySource& source) {
    addOnce(sources_, source);
    apply();
}

void LatencyHub::remove(const LatencySource& source) {
    if (std::erase(remembered_, source) > 0) isUnsaved_ = true;
    std::erase(sources_, source);
    apply();
}

std::vector<LatencySourceStatus> LatencyHub::statuses() const {
    const std::vector<LatencySourceStatus> known = collector_->statuses();
    std::vector<LatencySourceStatus> statuses;
    for (const LatencySource& source : sources_) {
        const auto status = std::ranges::find(known, source, &LatencySourceStatus::source);
        statuses.push_back(status == known.end() ? LatencySourceStatus{source} : *status);
    }
    return statuses;
}

void LatencyHub::apply() {
    // One change at a time, so that they take effect in order.
    isUnapplied_ = job_.isRunning();
    if (isUnapplied_) return;
    const Path file = std::exchange(isUnsaved_, false) ? file_ : Path();
    job_.start(
        [collector = collector_, sources = sources_, remembered = remembered_, file,
         cluster = cluster_](const std::stop_token&) {
            collector->setSources(sources);
            return file.empty() ? Result<>() : saveLatencySources(file, cluster, remembered);
        },
        [this, file](const Result<>& saved) {
            if (!file.empty()) problem_ = saved ? "" : saved.error().message;
            if (isUnapplied_) apply();
        });
}

}  // namespace henge
