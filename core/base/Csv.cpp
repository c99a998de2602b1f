#include "core/base/Csv.h"

#include <fmt/core.h>
#include <algorithm>
#include <utility>

namespace henge {

CsvFile::CsvFile(Path path)
    : path_(std::move(path)),
      scratch_(std::filesystem::absolute(path_).parent_path()),
      file_(File::create(scratch_.path() / "rows")) {}

void CsvFile::separate() {
    if (std::exchange(isRowOpen_, true)) pending_ += ',';
}

CsvFile& CsvFile::text(std::string_view value) {
    separate();
    const bool isFormula = !value.empty() && std::string_view("=+-@\t\r").find(value[0]) != std::string_view::npos;
    const auto isSpecial = [](char letter) {
        return letter == ',' || letter == ';' || letter == '"' || letter == '\n' || letter == '\r';
    };
    if (!isFormula && std::ranges::none_of(value, isSpecial)) {
        pending_ += value;
        return *this;
    }
    pending_ += isFormula ? "\"'" : "\"";
    for (const char letter : value) pending_.append(letter == '"' ? 2 : 1, letter);
    pending_ += '"';
    return *this;
}

CsvFile& CsvFile::number(int64_t value) {
    separate();
    pending_ += std::to_string(value);
    return *this;
}

CsvFile& CsvFile::decimal(double value) {
    separate();
    pending_ += fmt::format("{}", value);
    return *this;
}

void CsvFile::endRow() {
    constexpr size_t kBytesAWrite = 1 << 20;
    pending_ += "\r\n";
    isRowOpen_ = false;
    if (pending_.size() < kBytesAWrite) return;
    file_.write(pending_);
    pending_.clear();
}

void CsvFile::finish() {
    file_.write(std::exchange(pending_, {}));
    std::filesystem::rename(scratch_.path() / "rows", path_);
}

}  // namespace henge
