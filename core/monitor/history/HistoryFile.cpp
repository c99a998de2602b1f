#include "core/monitor/history/HistoryFile.h"

#include <sqlite3.h>
#include "core/net/Gzip.h"

namespace henge {

namespace {

/// "Heng"
constexpr int64_t kApplicationId = 0x48656e67;
constexpr int kBusyMillis = 30'000;
constexpr size_t kMaxRecordBytes = size_t{256} << 20;

constexpr const char* kSchema = R"(
    CREATE TABLE source(title BLOB NOT NULL);
    CREATE TABLE epochs(id INTEGER PRIMARY KEY, start INTEGER NOT NULL, last INTEGER NOT NULL, firstFrame INTEGER NOT NULL);
    CREATE TABLE frames(id INTEGER PRIMARY KEY, epoch INTEGER NOT NULL, time INTEGER NOT NULL, data BLOB NOT NULL);
    CREATE TABLE journal(id INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER NOT NULL, data BLOB NOT NULL);
    CREATE TABLE bodies(id INTEGER PRIMARY KEY AUTOINCREMENT, data BLOB NOT NULL);
    CREATE TABLE answers(question BLOB, time INTEGER, since INTEGER, until INTEGER, clockLead INTEGER NOT NULL,
        body INTEGER NOT NULL, PRIMARY KEY(question, time, since, until)) WITHOUT ROWID;
)";

}  // namespace

HistoryFile::HistoryFile(Path path, Access access) : path_(std::move(path)), database_(nullptr, sqlite3_close_v2) {
    const bool isWriter = access != Access::kRead;
    if (!isWriter && !std::filesystem::is_regular_file(path_))
        fail(ErrorCode::kIo, "There is no recording {}.", path_.string());
    // A reader asks for writing too, where it may: that lets SQLite undo the half commit of a killed writer.
    const int flags = SQLITE_OPEN_READWRITE | (isWriter ? SQLITE_OPEN_CREATE : 0);
    sqlite3* database = nullptr;
    // An absolute path is never taken for a URI or for ":memory:".
    const int status = sqlite3_open_v2(std::filesystem::absolute(path_).c_str(), &database, flags, nullptr);
    database_.reset(database);
    check(status);
    sqlite3_busy_timeout(database, kBusyMillis);
    // A recording comes from someone else, and must not bring code of its own.
    for (const int option :
         {SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_TRUSTED_SCHEMA})
        check(sqlite3_db_config(database, option, 0, nullptr));

    if (isWriter && run("PRAGMA page_count") == 0) {
        runScript(fmt::format("BEGIN; PRAGMA application_id = {}; PRAGMA user_version = {}; {} COMMIT", kApplicationId,
                              kFormatVersion, kSchema)
                      .c_str());
    }
    if (run("PRAGMA application_id") != kApplicationId) check(SQLITE_NOTADB);
    if (const int64_t version = run("PRAGMA user_version"); version != kFormatVersion) {
        fail(ErrorCode::kUnsupported, "{} is a recording of format {}, and this Henge reads format {}.{}",
             path_.string(), version, kFormatVersion, version > kFormatVersion ? " Open it with a newer Henge." : "");
    }
    if (access == Access::kWriteShared)
        runScript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304");
}

void HistoryFile::check(int status) const {
    switch (status) {
        case SQLITE_OK:
        case SQLITE_ROW:
        case SQLITE_DONE: return;
        case SQLITE_NOTADB: fail(ErrorCode::kInvalidInput, "{} is not a recording of Henge.", path_.string());
        case SQLITE_ERROR:
        case SQLITE_CORRUPT:
            fail(ErrorCode::kCorrupt, "{} is damaged: {}.", path_.string(), sqlite3_errmsg(database_.get()));
        default: fail(ErrorCode::kIo, "Cannot use {}: {}.", path_.string(), sqlite3_errstr(status));
    }
}

void HistoryFile::runScript(const char* sql) const {
    check(sqlite3_exec(database_.get(), sql, nullptr, nullptr, nullptr));
}

int64_t HistoryFile::lastRowId() const { return sqlite3_last_insert_rowid(database_.get()); }

int64_t HistoryFile::numBytesInUse() const {
    return (run("PRAGMA page_count") - run("PRAGMA freelist_count")) * run("PRAGMA page_size");
}

std::string HistoryFile::compressed(std::string_view bytes) { return gzipped(bytes); }

HistoryFile::Query::Query(const HistoryFile& file, const char* sql)
    : file_(&file), statement_(nullptr, sqlite3_finalize) {
    sqlite3_stmt* statement = nullptr;
    file.check(sqlite3_prepare_v2(file.database_.get(), sql, -1, &statement, nullptr));
    statement_.reset(statement);
}

void HistoryFile::Query::bind(int64_t value) { file_->check(sqlite3_bind_int64(statement_.get(), ++numBound_, value)); }

void HistoryFile::Query::bind(std::string_view bytes) {
    file_->check(sqlite3_bind_blob64(statement_.get(), ++numBound_, bytes.data(), bytes.size(), SQLITE_TRANSIENT));
}

bool HistoryFile::Query::step() {
    const int status = sqlite3_step(statement_.get());
    file_->check(status);
    return status == SQLITE_ROW;
}

int64_t HistoryFile::Query::integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }

std::string_view HistoryFile::Query::bytes(int column) const {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
    return {data, static_cast<size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

std::string HistoryFile::Query::inflated(int column) const {
    const std::string_view stored = bytes(column);
    Result<std::string> result = inflatedIfGzip(std::string(stored), kMaxRecordBytes);
    if (!stored.starts_with("\x1f\x8b") || !result) fail(ErrorCode::kCorrupt, "a record in it fails its checksum");
    return std::move(*result);
}

}  // namespace henge
