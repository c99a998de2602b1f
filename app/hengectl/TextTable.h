#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace henge {

/// Aligns columns by their width on a terminal. Control characters are spelled out.
class TextTable {
public:
    enum class Align : uint8_t { kLeft, kRight };

    struct Column {
        std::string title;
        Align align = Align::kLeft;
    };

    explicit TextTable(const std::vector<Column>& columns);

    /// Takes a cell for each column.
    void add(const std::vector<std::string>& row);

    /// Prints `whenEmpty` in place of a table with no rows.
    void printOr(std::string_view whenEmpty) const;

private:
    std::vector<Align> aligns_;
    std::vector<size_t> widths_;
    /// Row after row, the titles first.
    std::vector<std::string> cells_;
};

}  // namespace henge
