#include "app/hengectl/Output.h"
#include "app/hengectl/TextTable.h"
#include "app/hengectl/actions/ActionRun.h"
#include "core/base/Platform.h"
#include "core/base/Text.h"
#include "core/base/Units.h"

namespace henge {

namespace {

Json jsonOf(const LogEntry& entry) {
    const auto numberOrNull = [](int64_t number) { return number > 0 ? Json(number) : Json(); };
    return Json::Object{{"number", entry.number},
                        {"time", entry.time != 0 ? formatTime(entry.time) : Json()},
                        {"cluster", entry.cluster},
                        {"author", entry.author},
                        {"comment", entry.comment},
                        {"title", entry.title},
                        {"state", slugOf(entry.state)},
                        {"outcome", entry.outcome},
                        {"undoDeadline", entry.undoDeadline ? formatTime(*entry.undoDeadline) : Json()},
                        {"undoes", numberOrNull(entry.undoes)},
                        {"undoneBy", numberOrNull(entry.undoneBy)}};
}

}  // namespace

ExitCode showLog(const Options& options, int64_t limit) {
    if (options.dataSource)
        fail(ErrorCode::kInvalidInput, "The log is not kept by datasource; leave out --datasource.");
    std::vector<LogEntry> entries = ActionPath::logIn(userDataFolder()).entries();
    if (options.cluster) {
        const std::string key = orThrow(keyOf(*options.cluster));
        std::erase_if(entries,
                      [&](const LogEntry& entry) { return !entry.clusterKey.empty() && entry.clusterKey != key; });
    }
    if (std::ssize(entries) > limit) entries.erase(entries.begin(), entries.end() - limit);

    JsonListPrinter list;
    TextTable table({{"NUMBER", TextTable::Align::kRight},
                     {"TIME (UTC)"},
                     {"CLUSTER"},
                     {"ACTION"},
                     {"STATE"},
                     {"UNDO"},
                     {"COMMENT"}});
    for (const LogEntry& entry : entries) {
        if (options.isJson) {
            list.add(jsonOf(entry));
        } else {
            table.add({std::to_string(entry.number),
                       entry.time != 0 ? formatBriefTime(entry.time - entry.time % kSecond) : "", entry.cluster,
                       entry.title, std::string(slugOf(entry.state)), entry.undoNote(),
                       shortened(entry.clusterKey.empty() ? entry.outcome : entry.comment, 200)});
        }
    }
    options.isJson ? list.finish() : table.printOr("No action has been logged.");
    return ExitCode::kAllWell;
}

}  // namespace henge
