#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "ui/base/Subject.h"
#include "ui/models/Cell.h"

namespace henge {

struct Arrangement {
    /// -1 keeps the rows' own order.
    int sortColumn = -1;
    bool isDescending = false;
    std::string filter;

    bool operator==(const Arrangement&) const = default;
};

/// One immutable state of a table. Workers call it too.
class Rows {
public:
    virtual ~Rows() = default;

    virtual int size() const = 0;
    virtual Cell cell(int row, int column) const = 0;
    virtual Subject subject(int /*row*/) const { return {}; }

    /// The rows to show, in order. This one sorts by the cells, and does not filter.
    virtual std::vector<int> arrange(const Arrangement& arrangement, const std::stop_token& stop) const;

    /// For each row of `earlier`, which is of the same class: its position here, or -1. This one matches keys.
    virtual std::vector<int> positionsOf(const Rows& earlier) const;

protected:
    /// Tells a row from the others, and stays the same when the row changes.
    virtual std::string key(int row) const { return std::to_string(row); }
};

}  // namespace henge
