#include "core/diagnosis/search/SegmentCsv.h"

#include "core/base/Csv.h"
#include "core/base/Result.h"

namespace henge {

void writeSegmentsCsv(const SegmentSearch& search, const std::vector<int>& positions, const Path& path,
                      const std::stop_token& stop) {
    CsvFile csv(path);
    for (const char* title : {"id", "dataSource", "start", "end", "version", "partition", "state", "bytes",
                              "wantedCopies", "servers", "queue"})
        csv.text(title);
    csv.endRow();
    for (const int position : positions) {
        if (stop.stop_requested()) fail(ErrorCode::kCancelled, "The export was cancelled.");
        const SegmentRow& row = search.snapshot().segments[position];
        std::string servers;
        for (const Name server : row.servers) servers.append(servers.empty() ? "" : " ").append(server.str());
        std::string queue;
        for (const QueueEntry* entry : search.queuedFor(row.id)) {
            queue +=
                fmt::format("{}{} on {}", queue.empty() ? "" : "; ", actionName(entry->action), entry->server.str());
        }
        csv.text(row.id.str())
            .text(row.id.dataSource.str())
            .text(formatTime(row.id.interval.start))
            .text(formatTime(row.id.interval.end));
        csv.text(row.id.version.str())
            .number(row.id.partition)
            .text(stateName(search.stateOf(row)))
            .number(row.numBytes);
        row.numWantedCopies < 0 ? csv.text("") : csv.number(row.numWantedCopies);
        csv.text(servers).text(queue).endRow();
    }
    csv.finish();
}

}  // namespace henge
