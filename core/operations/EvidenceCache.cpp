#include "core/operations/EvidenceCache.h"

namespace henge {

std::shared_ptr<const Answer> EvidenceCache::find(const Question& question, Millis since) const {
    const std::scoped_lock lock(mutex_);
    const auto answer = answers_.find(question);
    return answer != answers_.end() && (keepsForever_ || answer->second->time > since) ? answer->second : nullptr;
}

void EvidenceCache::keep(const Evidence& evidence) {
    const std::scoped_lock lock(mutex_);
    for (const auto& [question, answer] : evidence) answers_[question] = answer;
    if (keepsForever_) return;
    const Millis since = std::max(clearedAt_, now() - kLongestAge);
    std::erase_if(answers_, [&](const auto& entry) { return entry.second->time <= since; });
}

Evidence EvidenceCache::all() const {
    const std::scoped_lock lock(mutex_);
    return answers_;
}

void EvidenceCache::keepForever() {
    const std::scoped_lock lock(mutex_);
    keepsForever_ = true;
}

void EvidenceCache::clear() {
    const std::scoped_lock lock(mutex_);
    answers_.clear();
    clearedAt_ = now();
    ++numClears_;
}

uint64_t EvidenceCache::numClears() const {
    const std::scoped_lock lock(mutex_);
    return numClears_;
}

}  // namespace henge
