#include "core/node/telemetry/LossWarning.h"

#include "core/base/Log.h"
#include "core/base/Units.h"

namespace henge {

LossWarning::~LossWarning() {
    if (numUntold_ > 0) warn();
}

void LossWarning::note(int64_t numLost, std::string cause) {
    const std::scoped_lock lock(mutex_);
    numUntold_ += numLost;
    cause_ = std::move(cause);
    if (!sinceWarning_ || sinceWarning_->elapsedMillis() >= kMinute) warn();
}

void LossWarning::warn() {
    logWarning("{} lost {}. {}", subject_, countOf(std::exchange(numUntold_, 0), noun_), cause_);
    sinceWarning_.emplace();
}

}  // namespace henge
