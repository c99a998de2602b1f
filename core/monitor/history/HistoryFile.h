#pragma once

#include <memory>
#include "core/base/Files.h"
#include "core/base/Result.h"
struct sqlite3;
struct sqlite3_stmt;

namespace henge {

/// The SQLite file of a history; docs/history.md describes its tables. One thread at a time may call. All of it throws.
class HistoryFile {
public:
    static constexpr int64_t kFormatVersion = 1;

    enum class Access : uint8_t {
        kRead,
        /// All that is committed is in the one file, so it can be copied even after a kill.
        kWriteAlone,
        /// Readers never hold the writer up.
        kWriteShared,
    };

    class Query {
    public:
        /// Moves to the next row, if there is one.
        bool step();
        int64_t integer(int column) const;
        /// It lasts until the next step.
        std::string_view bytes(int column) const;
        /// For a column that was written with `compressed`.
        std::string inflated(int column) const;

    private:
        friend class HistoryFile;
        Query(const HistoryFile& file, const char* sql);
        void bind(int64_t value);
        void bind(std::string_view bytes);

        const HistoryFile* file_;
        std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
        int numBound_ = 0;
    };

    /// A writer makes the file if there is none. Refuses a foreign, newer or damaged one, and leaves it as it is.
    HistoryFile(Path path, Access access);

    template <class... Values>
    Query query(const char* sql, const Values&... values) const {
        Query query(*this, sql);
        (query.bind(values), ...);
        return query;
    }

    /// Returns the first column of the first row, or 0.
    template <class... Values>
    int64_t run(const char* sql, const Values&... values) const {
        Query rows = query(sql, values...);
        return rows.step() ? rows.integer(0) : 0;
    }

    int64_t lastRowId() const;
    /// Without the pages that are free for reuse.
    int64_t numBytesInUse() const;
    const Path& path() const { return path_; }

    /// With a checksum.
    static std::string compressed(std::string_view bytes);

private:
    void check(int status) const;
    void runScript(const char* sql) const;

    Path path_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
};

}  // namespace henge
