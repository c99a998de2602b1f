#include "core/node/telemetry/Emitter.h"

#include <algorithm>

#include "core/base/Log.h"
#include "core/base/NestedProperties.h"
#include "core/base/Text.h"
#include "core/node/telemetry/HttpEmitter.h"

namespace henge {

namespace {

class LoggingEmitter final : public Emitter {
public:
    explicit LoggingEmitter(std::string_view level) : level_(level) {}

    void emit(std::string_view, std::string_view event) override { writeJsonLog(level_, "LoggingEmitter", event); }

private:
    std::string_view level_;
};

std::unique_ptr<Emitter> makeLoggingEmitter(const Properties& settings) {
    constexpr std::string_view kKey = "druid.emitter.logging.logLevel";
    const std::string level = asciiLower(settings.find(kKey).value_or("info"));
    for (const std::string_view shown : {"INFO", "WARN", "ERROR"}) {
        if (level == asciiLower(shown)) return std::make_unique<LoggingEmitter>(shown);
    }
    if (level != "debug" && level != "trace") {
        fail(ErrorCode::kInvalidInput, "{} is \"{}\", but must be trace, debug, info, warn or error.", kKey, level);
    }
    logWarning("{} is {}, and the log starts at info, so it shows no events.", kKey, level);
    return nullptr;
}

/// Druid's composing and switching emitters, which may name each other. Each emitter exists once.
class RoutingEmitter final : public Emitter {
public:
    explicit RoutingEmitter(const Properties& settings) {
        const std::vector<std::string> root{settings.find("druid.emitter").value_or("noop")};
        addTargets(settings, root, "", 0, usual_);
        for (const auto& [key, value] : settings.withPrefix(kFeedPrefix)) {
            const std::string feed = key.substr(kFeedPrefix.size());
            if (!feed.ends_with(']')) addTargets(settings, root, feed, 0, byFeed_[feed]);
        }
    }

    bool isEmpty() const {
        return std::ranges::none_of(byName_, [](const auto& entry) { return entry.second != nullptr; });
    }

    void emit(std::string_view feed, std::string_view event) override {
        const auto special = byFeed_.find(feed);
        for (Emitter* target : special == byFeed_.end() ? usual_ : special->second) target->emit(feed, event);
    }

private:
    static constexpr std::string_view kFeedPrefix = "druid.emitter.switching.emitters.";

    void addTargets(const Properties& settings, const std::vector<std::string>& names, const std::string& feed,
                    int depth, std::vector<Emitter*>& targets) {
        for (const std::string& name : names) {
            if (name != "composing" && name != "switching") {
                if (!byName_.contains(name)) byName_[name] = make(settings, name);
                if (byName_[name]) targets.push_back(byName_[name].get());
                continue;
            }
            if (depth == 2) fail(ErrorCode::kInvalidInput, "druid.emitter.{} leads back to itself.", name);
            std::string key =
                name == "composing" ? "druid.emitter.composing.emitters" : std::string(kFeedPrefix) + feed;
            if (name == "switching" && !settings.find(key)) key = "druid.emitter.switching.defaultEmitters";
            addTargets(settings, readNames(settings, key), feed, depth + 1, targets);
        }
    }

    static std::unique_ptr<Emitter> make(const Properties& settings, const std::string& name) {
        if (name == "logging") return makeLoggingEmitter(settings);
        if (name == "http") return std::make_unique<HttpEmitter>(HttpEmitterSettings::fromProperties(settings));
        if (name != "noop") logWarning("Henge lacks the emitter \"{}\" of druid.emitter, and sends it nothing.", name);
        return nullptr;
    }

    std::map<std::string, std::unique_ptr<Emitter>> byName_;
    std::vector<Emitter*> usual_;
    std::map<std::string, std::vector<Emitter*>, std::less<>> byFeed_;
};

}  // namespace

std::unique_ptr<Emitter> makeEmitter(const Properties& properties) {
    auto emitter = std::make_unique<RoutingEmitter>(unfolded(properties, "druid.emitter"));
    return emitter->isEmpty() ? nullptr : std::move(emitter);
}

}  // namespace henge
