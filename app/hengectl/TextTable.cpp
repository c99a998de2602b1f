#include "app/hengectl/TextTable.h"

#include <algorithm>
#include <clocale>
#include <cwchar>

#include "app/hengectl/Output.h"
#include "core/base/Text.h"

namespace henge {

namespace {

/// A longer cell pushes its own row out of line, and not every other row wide.
constexpr size_t kMaxColumnWidth = 160;

size_t displayWidth(std::string_view text) {
    if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return text.size();
    [[maybe_unused]] static const char* const kLocale = std::setlocale(LC_CTYPE, "C.UTF-8");
    size_t width = 0;
    while (!text.empty()) {
        std::mbstate_t state{};
        wchar_t character = 0;
        const size_t numBytes = std::mbrtowc(&character, text.data(), text.size(), &state);
        const bool isValid = numBytes > 0 && numBytes <= text.size();
        const int numCells = isValid ? wcwidth(character) : 1;
        width += numCells < 0 ? 1 : numCells;
        text.remove_prefix(isValid ? numBytes : 1);
    }
    return width;
}

}  // namespace

TextTable::TextTable(const std::vector<Column>& columns) : widths_(columns.size()) {
    std::vector<std::string> titles;
    for (const Column& column : columns) {
        aligns_.push_back(column.align);
        titles.push_back(column.title);
    }
    add(titles);
}

void TextTable::add(const std::vector<std::string>& row) {
    for (size_t i = 0; i < widths_.size(); ++i) {
        const size_t width = displayWidth(cells_.emplace_back(printable(row[i])));
        if (width <= kMaxColumnWidth) widths_[i] = std::max(widths_[i], width);
    }
}

void TextTable::printOr(std::string_view whenEmpty) const {
    if (cells_.size() == widths_.size()) return print(printable(whenEmpty) + "\n");
    std::string line;
    for (size_t i = 0; i < cells_.size(); ++i) {
        const size_t column = i % widths_.size();
        const size_t padding = widths_[column] - std::min(widths_[column], displayWidth(cells_[i]));
        const size_t before = aligns_[column] == Align::kRight ? padding : 0;
        line.append(before, ' ').append(cells_[i]);
        if (column + 1 < widths_.size()) {
            line.append(padding - before + 2, ' ');
        } else {
            line.erase(line.find_last_not_of(' ') + 1);
            print(line.append("\n"));
            line.clear();
        }
    }
}

}  // namespace henge
