#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/Result.h"
#include "core/model/ClusterSnapshot.h"
#include "core/model/QueryProfile.h"
#include "core/operations/EvidenceCache.h"
#include "core/operations/QueryLog.h"

namespace henge {

struct QueryTarget {
    Name server;
    ServerRole role = ServerRole::kHistorical;

    bool operator==(const QueryTarget&) const = default;
};

struct QueryAnswer {
    /// In Druid's own shape.
    std::string json;
    double millis = 0;
    /// Only the embedded node tells these two.
    std::optional<QueryReads> reads;
    std::optional<QueryProfile> profile;
};

/// "12.0 MiB from memory, 0 B from disk"
std::string describeReads(const QueryReads& reads);

struct ColumnSummary {
    std::string name;
    /// As Druid spells it: "STRING", "LONG", "COMPLEX<hyperUnique>".
    std::string type;
    /// False if the source cannot query it.
    bool isReadable = true;
};

/// Druid's SQL API answers in the format that it is asked for.
enum class SqlFormat : uint8_t { kForTable, kAsTyped };

/// One source of snapshots and answers, as the window and `hengectl` see it. Any thread may call.
class Connection {
public:
    virtual ~Connection() = default;

    /// "Embedded node", or the ZooKeeper address.
    virtual std::string title() const = 0;

    /// Never null, and never blocks.
    virtual std::shared_ptr<const ClusterSnapshot> snapshot() const = 0;

    /// Set if it shows one moment of a history, and so can be neither queried nor changed.
    virtual std::optional<Millis> pastMoment() const { return std::nullopt; }
    /// What "now" is for its snapshot and evidence.
    Millis clock() const { return pastMoment().value_or(now()); }

    /// Brokers first, then Historicals.
    std::vector<QueryTarget> queryTargets() const;

    /// Runs a query as a person typed it, and records it in the log. Blocks until it ends or is stopped.
    /// A failure carries one sentence for the user; text that is no JSON gives kMalformedJson, and is not logged.
    Result<QueryAnswer> runQuery(const std::string& text, const QueryTarget& target, const std::stop_token& stop,
                                 SqlFormat format = SqlFormat::kForTable);
    /// The same for a parsed one, which it neither times nor logs.
    virtual Result<QueryAnswer> answer(const Json& query, const QueryTarget& target, const std::stop_token& stop) = 0;

    /// The columns of a datasource's newest served segment, without `__time`. Blocks.
    virtual Result<std::vector<ColumnSummary>> columnsOf(Name dataSource, const std::stop_token& stop) = 0;

    const QueryLog& queryLog() const { return queryLog_; }

    /// Gives each question an answer of some outcome. Blocks. `investigate` is the way to call it.
    virtual Evidence gather(const std::vector<Question>& questions, const std::stop_token& stop) = 0;
    EvidenceCache& evidence() { return evidence_; }

    /// Adds what an order from here has shown to the snapshot.
    virtual void learn(LoadFailureLearned failure) = 0;

private:
    QueryLog queryLog_;
    EvidenceCache evidence_;
};

}  // namespace henge
