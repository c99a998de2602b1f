#pragma once

#include <absl/container/btree_map.h>

#include <map>
#include <set>

#include "core/model/ClusterEvent.h"
#include "core/model/SegmentTableEditor.h"

namespace henge {

/// The segment table and its totals by datasource, which each edit adjusts.
class SegmentLedger {
public:
    explicit SegmentLedger(MetadataStore metadataStore) : metadataStore_(metadataStore) {}

    const SegmentRow* find(const SegmentId& id) const { return table_.find(id); }

    /// Both return the bytes of the copy, or nothing if the ledger already said so.
    std::optional<int64_t> addCopy(Name server, const SegmentSummary& segment, Millis time);
    std::optional<int64_t> removeCopy(Name server, const SegmentId& id);

    /// In order of id. Walks all rows of the datasources that the server holds.
    std::vector<SegmentId> servedBy(const ServerState& server) const;

    void setUsed(UsedSegmentsListed list, Millis time);

    /// Takes a row as a history holds it.
    void restore(const SegmentRow& row) { replace(table_.find(row.id), row); }

    /// Brings the segment parts of `snapshot` up to date.
    void publishTo(ClusterSnapshot& snapshot);

private:
    struct Totals {
        DataSourceSummary summary;
        /// How many segments start and end at each time, so that the span survives a removal.
        absl::btree_map<Millis, int32_t> starts;
        absl::btree_map<Millis, int32_t> ends;
    };

    /// `old` is the table's row of that id, if it has one. A row that is neither served nor used is removed.
    void replace(const SegmentRow* old, SegmentRow row);
    void count(const SegmentRow& row, int sign);
    void markOvershadowed(Name dataSource);

    MetadataStore metadataStore_;
    SegmentTableEditor table_;
    std::map<Name, Totals> totals_;
    std::set<Name> editedDataSources_;
};

}  // namespace henge
