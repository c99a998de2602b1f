#include "core/segment/SegmentReader.h"

#include "core/base/JsonParser.h"

namespace henge {

namespace {

std::vector<std::optional<std::string>> readNames(ByteReader& reader) {
    const Indexed list(reader);
    std::vector<std::optional<std::string>> names;
    names.reserve(list.size());
    for (uint32_t i = 0; i < list.size(); ++i) names.emplace_back(list[i]);
    return names;
}

/// All-null columns stand in a list of their own, whose gaps the ordinary names fill in turn.
std::vector<std::string> interleaved(const std::vector<std::optional<std::string>>& ordinary,
                                     const std::vector<std::optional<std::string>>& allNull) {
    std::vector<std::string> names;
    size_t next = 0;
    for (const auto& name : allNull) {
        if (name || next < ordinary.size()) names.push_back(name ? *name : ordinary[next++].value_or(""));
    }
    for (; next < ordinary.size(); ++next) names.push_back(ordinary[next].value_or(""));
    return names;
}

void requireVersion9(const Path& folder, const std::string& label) {
    namespace fs = std::filesystem;
    if (fs::exists(folder / "druid.segment")) {
        fail(ErrorCode::kUnsupported, "{} is in segment format 10, which Henge cannot read.", label);
    }
    for (const char* name : {"version.bin", "meta.smoosh"}) {
        if (!fs::exists(folder / name))
            fail(ErrorCode::kCorrupt, "{} is not a Druid segment: it has no {}.", label, name);
    }
    const uint32_t version = ByteReader(readFile(folder / "version.bin")).int32();
    if (version != 9)
        fail(ErrorCode::kUnsupported, "{} is in segment format {}, which Henge cannot read.", label, version);
}

}  // namespace

SegmentReader::SegmentReader(const Path& folder, std::string label, HotBudget& budget)
    : label_(std::move(label)), budget_(budget) {
    guarded([&] {
        requireVersion9(folder, label_);
        smoosh_ = std::make_unique<Smoosh>(folder);
        readIndex();
    });
}

SegmentReader::~SegmentReader() = default;

void SegmentReader::readIndex() {
    ByteReader reader(smoosh_->file("index.drd"));
    const auto columns = readNames(reader);
    const auto dimensions = readNames(reader);
    interval_.start = reader.int64();
    interval_.end = reader.int64();
    if (interval_.end < interval_.start || !kEternity.contains(interval_)) {
        fail(ErrorCode::kCorrupt, "its interval is malformed");
    }
    if (!reader.atEnd()) reader.sized();
    const bool listsNulls = !reader.atEnd();
    metrics_ = interleaved(columns, listsNulls ? readNames(reader) : decltype(columns)());
    dimensions_ = interleaved(dimensions, listsNulls ? readNames(reader) : decltype(columns)());
    std::erase(dimensions_, kTimeColumn);
    std::erase_if(metrics_, [&](const std::string& name) {
        return name == kTimeColumn || std::ranges::find(dimensions_, name) != dimensions_.end();
    });
    smoosh_->file(kTimeColumn);

    const Json stored = metadata();
    if (const Json& ordering = stored["ordering"]; ordering.isArray()) {
        isSortedByTime_ = !ordering.asArray().empty() && ordering.asArray()[0]["columnName"] == kTimeColumn &&
                          ordering.asArray()[0]["order"] != "descending";
    }
}

const Column* SegmentReader::openColumn(std::string_view name) const {
    const std::scoped_lock lock(mutex_);
    if (const auto found = columns_.find(name); found != columns_.end()) return found->second.get();
    try {
        return columns_.emplace(name, readColumn(smoosh_->file(name), budget_)).first->second.get();
    } catch (const Failure& failure) {
        rethrowForColumn(failure, name);
    }
}

void SegmentReader::rethrowForColumn(const Failure& failure, std::string_view name) const {
    requireIntact();
    if (failure.error().code == ErrorCode::kUnsupported) {
        fail(ErrorCode::kUnsupported, "Henge cannot read {}, which the column \"{}\" of {} uses.", failure.what(), name,
             label_);
    }
    fail(ErrorCode::kCorrupt, "The column \"{}\" of {} is damaged: {}.", name, label_, failure.what());
}

const Column& SegmentReader::time() const {
    if (!isSortedByTime_) fail(ErrorCode::kUnsupported, "Henge cannot query {}, as it is not sorted by time.", label_);
    const Column* column = openColumn(kTimeColumn);
    if (!column || column->type != ValueType::kLong) fail(ErrorCode::kCorrupt, "{} has no column of times.", label_);
    return *column;
}

const Column* SegmentReader::column(std::string_view name) const {
    const Column* column = declaresColumn(name) ? openColumn(name) : nullptr;
    if (column && column->numRows() != time().numRows()) {
        fail(ErrorCode::kCorrupt, "The column \"{}\" of {} is damaged: it has the wrong number of rows.", name, label_);
    }
    return column;
}

bool SegmentReader::declaresColumn(std::string_view name) const {
    return name == kTimeColumn || std::ranges::find(dimensions_, name) != dimensions_.end() ||
           std::ranges::find(metrics_, name) != metrics_.end();
}

std::optional<std::string> SegmentReader::declaredTypeOf(std::string_view name) const {
    if (!declaresColumn(name)) return std::nullopt;
    return guarded([&] { return declaredType(smoosh_->file(name)); });
}

uint32_t SegmentReader::numRows() const {
    return guarded([&] { return countNumbers(smoosh_->file(kTimeColumn)); });
}

std::vector<std::string> SegmentReader::columnNames() const {
    std::vector<std::string> names{std::string(kTimeColumn)};
    std::ranges::copy(dimensions_, std::back_inserter(names));
    std::ranges::copy(metrics_, std::back_inserter(names));
    if (isSortedByTime_) return names;
    const Json stored = metadata();
    auto next = names.begin();
    for (const Json& key : stored.list("ordering")) {
        const auto found = std::find(next, names.end(), key.text("columnName"));
        if (found != names.end()) std::rotate(next++, found, found + 1);
    }
    return names;
}

ColumnProfile SegmentReader::profile(std::string_view name, ProfileDepth depth) const {
    try {
        return profileColumn(*smoosh_, name, depth);
    } catch (const Failure& failure) {
        rethrowForColumn(failure, name);
    }
}

Json SegmentReader::metadata() const {
    if (!smoosh_->has("metadata.drd")) return {};
    return guarded([&] {
        auto json = attempt([&] { return parseJson(smoosh_->file("metadata.drd")); });
        if (!json) fail(ErrorCode::kCorrupt, "metadata.drd is malformed");
        return std::move(*json);
    });
}

void SegmentReader::requireIntact() const {
    if (smoosh_ && isDamaged()) fail(ErrorCode::kCorrupt, "{} is damaged: a file was cut short while in use.", label_);
}

void SegmentReader::rethrowNamed(const Failure& failure) const {
    requireIntact();
    // Code that knows only bytes gives a clause; a whole sentence has named its segment already.
    if (failure.error().code != ErrorCode::kCorrupt || failure.error().message.ends_with('.')) throw Failure(failure);
    fail(ErrorCode::kCorrupt, "{} is damaged: {}.", label_, failure.what());
}

}  // namespace henge
