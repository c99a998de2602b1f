#include "core/operations/workbench/ResultCsv.h"

#include "core/base/Csv.h"
#include "core/base/Time.h"

namespace henge {

void writeResultCsv(const ResultTable& table, const Path& path, const std::stop_token& stop) {
    CsvFile csv(path);
    for (const std::string& name : table.columns) csv.text(name);
    csv.endRow();
    for (const std::vector<Json>& row : table.rows) {
        if (stop.stop_requested()) fail(ErrorCode::kCancelled, "The export was cancelled.");
        for (size_t column = 0; column < row.size(); ++column) {
            const Json& value = row[column];
            if (value.isInteger()) {
                column == table.timeColumn ? csv.text(formatTime(value.asInteger())) : csv.number(value.asInteger());
            } else if (value.isNumber()) {
                csv.decimal(value.asDouble());
            } else {
                csv.text(value.isNull() ? "" : value.isString() ? value.asString() : value.dump());
            }
        }
        csv.endRow();
    }
    csv.finish();
}

}  // namespace henge
