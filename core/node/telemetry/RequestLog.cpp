#include "core/node/telemetry/RequestLog.h"

#include "core/base/Log.h"
#include "core/base/NestedProperties.h"
#include "core/node/telemetry/QueryDimensions.h"

namespace henge {

namespace {

Json statsOf(const QueryReport& report) {
    Json stats = Json::Object{{"query/time", static_cast<int64_t>(report.millis)},
                              {"query/bytes", report.numBytes},
                              {"success", !report.failure},
                              // What Druid calls every user where there is no authentication.
                              {"identity", "allowAll"}};
    if (!report.failure) return stats;
    const auto& [code, message] = *report.failure;
    stats.set("exception", message);
    if (code == ErrorCode::kCancelled || code == ErrorCode::kTimeout)
        stats.set("interrupted", true).set("reason", message);
    return stats;
}

}  // namespace

/// One query, in the forms that outlets want.
class RequestLog::Entry {
public:
    explicit Entry(QueryReport report) : report_(std::move(report)) {
        report_.query = inLoggedForm(std::move(report_.query));
    }

    bool passes(const Filter& filter) const {
        const Json& type = report_.query["queryType"];
        return static_cast<int64_t>(report_.millis) >= filter.minMillis &&
               !(type.isString() && filter.mutedTypes.contains(type.asString()));
    }

    const std::string& line() {
        if (line_.empty()) {
            line_ = fmt::format("{}\t{}\t{}\t{}", formatTime(report_.startedAt), report_.remoteAddress,
                                statsOf(report_).dump(), report_.query.dump());
        }
        return line_;
    }

    void emitTo(ServiceEmitter& emitter, std::string_view feed) const {
        emitter.event(feed, report_.startedAt,
                      ServiceEmitter::Dimensions({{"query", report_.query},
                                                  {"sql", Json()},
                                                  {"sqlQueryContext", Json::Object()},
                                                  {"remoteAddr", report_.remoteAddress},
                                                  {"queryStats", statsOf(report_)}}));
    }

private:
    QueryReport report_;
    std::string line_;
};

RequestLog::RequestLog(const Properties& properties, ServiceEmitter& emitter) : emitter_(emitter) {
    addOutlets(unfolded(properties, "druid.request.logging."), "druid.request.logging", {});
}

void RequestLog::addOutlets(const Properties& settings, const std::string& key, Filter filter) {
    const std::string prefix = key + ".";
    const auto addInner = [&](const std::string& inner) {
        if (!settings.find(inner + ".type")) {
            fail(ErrorCode::kInvalidInput, R"({} must be a logger with a type, such as {{"type": "slf4j"}}.)", inner);
        }
        addOutlets(settings, inner, filter);
    };
    const std::string type = settings.find(prefix + "type").value_or("noop");
    if (type == "file") {
        DatedFiles& files = files_.emplace_back(settings, prefix);
        outlets_.push_back({filter, [&files](Entry& entry) { files.append(entry.line(), now()); }});
    } else if (type == "slf4j") {
        outlets_.push_back({filter, [](Entry& entry) { writeJsonLog("INFO", "LoggingRequestLogger", entry.line()); }});
    } else if (type == "emitter") {
        const auto feed = settings.find(prefix + "feed");
        if (!feed) fail(ErrorCode::kInvalidInput, "{}feed must name the feed for requests.", prefix);
        if (emitter_.isWanted())
            outlets_.push_back({filter, [this, feed](Entry& entry) { entry.emitTo(emitter_, *feed); }});
    } else if (type == "filtered") {
        filter.minMillis =
            std::max(filter.minMillis, settings.integerOr(prefix + "queryTimeThresholdMs", 0, INT64_MIN, INT64_MAX));
        for (std::string& muted : readNames(settings, prefix + "mutedQueryTypes"))
            filter.mutedTypes.insert(std::move(muted));
        addInner(prefix + "delegate");
    } else if (type == "composing") {
        const Json loggers = settings.json(prefix + "loggerProviders");
        if (!loggers.isArray() && !loggers.isNull())
            fail(ErrorCode::kInvalidInput, "{}loggerProviders must be a list.", prefix);
        for (size_t i = 0; i < loggers.asArray().size(); ++i) addInner(fmt::format("{}loggerProviders[{}]", prefix, i));
    } else if (type == "switching") {
        // A Historical is never sent SQL.
        addInner(prefix + "nativeQueryLogger");
    } else if (type != "noop") {
        logWarning("Henge lacks the request log \"{}\" of {}type, and writes nothing to it.", type, prefix);
    }
}

void RequestLog::write(QueryReport report) {
    if (!isWanted()) return;
    Entry entry(std::move(report));
    for (const Outlet& outlet : outlets_) {
        if (!entry.passes(outlet.filter)) continue;
        if (const Result<> written = attempt([&] { outlet.write(entry); }); !written)
            losses_.note(1, written.error().message);
    }
}

void RequestLog::deleteOldFiles() {
    for (const DatedFiles& files : files_) {
        if (const Result<> deleted = attempt([&] { files.deleteOld(now()); }); !deleted) {
            logWarning("Cannot delete old request logs. {}", deleted.error().message);
        }
    }
}

}  // namespace henge
