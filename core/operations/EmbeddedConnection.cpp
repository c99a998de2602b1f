#include "core/operations/EmbeddedConnection.h"

#include <future>

#include "core/base/EventLoop.h"
#include "core/monitor/SnapshotStore.h"
#include "core/node/Endpoints.h"
#include "core/node/HistoricalNode.h"
#include "core/node/storage/LocalStorage.h"
#include "core/operations/EmbeddedSettings.h"
#include "core/operations/workbench/TypedQuery.h"
#include "core/segment/SegmentReader.h"

namespace henge {

namespace {

constexpr Millis kMillisBetweenQueueListings = 20;

SegmentDescriptor describeBare(const Path& path) {
    const StoredSegment stored(path);
    std::optional<TemporaryFolder> unzipped;
    if (!std::filesystem::is_directory(path)) stored.copyTo(unzipped.emplace().path(), [](int64_t) {});
    ReaderPool readers(0);
    const SegmentReader reader(unzipped ? unzipped->path() : path, path.string(), readers.budget());
    return describeBareSegment(path, reader, stored.numBytes());
}

}  // namespace

struct EmbeddedConnection::State {
    explicit State(const EmbeddedOptions& options) : folder(options.folder), member(options.member) {
        const auto onSegmentChange = [this](const SegmentChange& change) {
            store.post(InventoryChanged{name, change.action, change.segment.summary()});
        };
        node.emplace(nodeSettingsOf(options), NodeListeners{onSegmentChange, [this] { listQueueSoon(); }});
        listServer();
        InventoryListed inventory{name};
        for (const SegmentChange& change : node->served().listAll().changes) {
            inventory.segments.push_back(change.segment.summary());
        }
        store.post(std::move(inventory));
        store.post(QueuesListed{});
        store.flush();
        if (options.port) server = orThrow(serveNode(*node));
    }

    ~State() { loop.stop(); }

    void listServer() {
        const Server self{.name = name,
                          .tier = Name(node->settings().tier),
                          .priority = node->settings().priority,
                          .maxBytes = node->cache().maxBytes(),
                          .startedAt = startedAt};
        store.post(ServersListed{{self}});
    }

    void listQueue() {
        isQueueListingDue = false;
        std::vector<QueueEntry> entries = node->queue().entries();
        for (QueueEntry& entry : entries) entry.server = name;
        store.post(QueuesListed{std::move(entries)});
    }

    /// Progress changes far more often than anyone can look.
    void listQueueSoon() {
        if (!isQueueListingDue.exchange(true)) loop.postAfter(kMillisBetweenQueueListings, [this] { listQueue(); });
    }

    const Path folder;
    const std::optional<MemberTerms> member;
    const Name name = member ? member->server() : Name("embedded");
    const Millis startedAt = now();
    SnapshotStore store{MetadataStore::kNone};
    std::atomic<bool> isQueueListingDue = false;
    EventLoop loop;
    std::optional<HistoricalNode> node;
    std::unique_ptr<HttpServer> server;
};

Result<std::unique_ptr<EmbeddedConnection>> EmbeddedConnection::open(const EmbeddedOptions& options) {
    return attempt(
        [&] { return std::unique_ptr<EmbeddedConnection>(new EmbeddedConnection(std::make_unique<State>(options))); });
}

EmbeddedConnection::EmbeddedConnection(std::unique_ptr<State> state) : state_(std::move(state)) {}

EmbeddedConnection::~EmbeddedConnection() = default;

std::string EmbeddedConnection::title() const { return "Embedded node"; }

std::shared_ptr<const ClusterSnapshot> EmbeddedConnection::snapshot() const { return state_->store.latest(); }

Result<std::vector<ColumnSummary>> EmbeddedConnection::columnsOf(Name dataSource, const std::stop_token&) {
    return attempt([&] {
        const auto segment = state_->node->served().newest(dataSource.str());
        if (!segment) fail(ErrorCode::kUnavailable, "No segment of the datasource \"{}\" is loaded.", dataSource.str());
        const auto reader = segment->open();
        std::vector<ColumnSummary> columns;
        for (const auto* names : {&reader->dimensions(), &reader->metrics()}) {
            for (const std::string& name : *names) {
                const bool isReadable = attempt([&] { reader->column(name); }).has_value();
                columns.push_back({name, reader->declaredTypeOf(name).value_or(""), isReadable});
            }
        }
        return columns;
    });
}

Evidence EmbeddedConnection::gather(const std::vector<Question>& questions, const std::stop_token&) {
    Evidence evidence;
    for (const Question& question : questions)
        evidence[question] = std::make_shared<Answer>(Answer{Answer::Outcome::kAbsent});
    return evidence;
}

void EmbeddedConnection::loadFiles(const std::vector<Path>& paths) {
    requireOwnCache();
    for (const Path& path : paths) state_->node->loadAllAt(path);
}

void EmbeddedConnection::load(const std::vector<SegmentDescriptor>& segments) {
    requireOwnCache();
    for (const SegmentDescriptor& segment : segments) state_->node->load({segment});
}

void EmbeddedConnection::drop(const std::vector<SegmentId>& segments) {
    for (const SegmentId& id : segments) state_->node->drop(id);
}

bool EmbeddedConnection::isReadOnly() const { return state_->node->settings().isReadOnly; }

void EmbeddedConnection::requireOwnCache() const {
    if (state_->member) fail(ErrorCode::kNotAllowed, "{}", kServesOnlyTheCluster);
}

std::vector<SegmentDescriptor> EmbeddedConnection::recordsOf(const std::set<SegmentId>& ids) const {
    std::vector<SegmentDescriptor> records;
    for (const SegmentId& id : ids) {
        if (const auto segment = state_->node->served().find(id)) records.push_back(segment->descriptor());
    }
    return records;
}

void EmbeddedConnection::retryFailures() { state_->node->queue().retryFailures(); }

void EmbeddedConnection::clearFailures() { state_->node->queue().clearFailures(); }

void EmbeddedConnection::waitUntilIdle() {
    state_->node->queue().waitUntilIdle();
    std::promise<void> listed;
    state_->loop.post([&] {
        state_->listQueue();
        listed.set_value();
    });
    listed.get_future().wait();
    state_->store.flush();
}

MemoryUse EmbeddedConnection::memoryUse() const {
    const ReaderPool& readers = state_->node->readers();
    const HotBudget::Use hot = readers.budget().use();
    return {readers.numMappedBytes(), hot.numBytes, hot.maxBytes, hot.numHits, hot.numMisses};
}

Path EmbeddedConnection::cacheFolder() const { return state_->node->cache().folder(); }

HistoricalNode& EmbeddedConnection::historical() { return *state_->node; }

Result<> EmbeddedConnection::setMaxCacheBytes(int64_t maxBytes) {
    return attempt([&] {
        if (maxBytes < 0) fail(ErrorCode::kInvalidInput, "The cache's size limit cannot be negative.");
        if (state_->member)
            fail(ErrorCode::kNotAllowed, "The cluster plans by this size. Leave and join again to change it.");
        saveCacheLimit(state_->folder, maxBytes);
        state_->node->cache().setMaxBytes(maxBytes);
        state_->listServer();
    });
}

Result<QueryAnswer> EmbeddedConnection::answer(const Json& query, const QueryTarget&, const std::stop_token& stop) {
    if (isSqlRequest(query)) return failed(ErrorCode::kUnsupported, "{}", kSqlNeedsABroker);
    auto result = state_->node->queries().query(query, QueryDialect::kConsole, [&] { return stop.stop_requested(); });
    if (!result) return tl::make_unexpected(result.error());
    if (!result->missing.empty()) {
        return failed(ErrorCode::kUnavailable, "The query lists a segment that is not loaded: {}.",
                      result->missing[0].toJson().dump());
    }
    return QueryAnswer{.json = std::move(result->json), .reads = result->reads, .profile = std::move(result->profile)};
}

Result<std::vector<SegmentDescriptor>> describeFiles(const std::vector<Path>& paths) {
    return attempt([&] {
        std::vector<SegmentDescriptor> segments;
        for (const Path& path : paths) {
            for (const SegmentSource& source : findSegments(path))
                segments.push_back(source.descriptor ? *source.descriptor : describeBare(source.barePath));
        }
        std::ranges::sort(segments, {}, &SegmentDescriptor::id);
        segments.erase(std::ranges::unique(segments, {}, &SegmentDescriptor::id).begin(), segments.end());
        return segments;
    });
}

}  // namespace henge
