#include "core/node/CacheIndex.h"

#include "core/base/Numbers.h"
#include "core/base/Result.h"
#include "core/base/Text.h"

namespace henge {

namespace {

/// Each line starts with its format's number, and one of another format is passed over.
constexpr std::string_view kFormat = "1";
constexpr size_t kMostSpareLines = 1000;

}  // namespace

CacheIndex::Contents::Contents(const Path& file) {
    if (!attempt([&] { mapped_.emplace(file); })) return;
    for (const std::string_view line : split(mapped_->bytes(), '\n')) {
        numLines_ += line.empty() ? 0 : 1;
        const std::vector<std::string_view> fields = split(line, '\t');
        const auto location = fields.size() == 5 && fields[0] == kFormat ? parseLong(fields[2]) : std::nullopt;
        if (location) byName_[fields[1]] = {fields[1], static_cast<size_t>(*location), fields[3] == "flat", fields[4]};
    }
}

const CacheIndex::Record* CacheIndex::Contents::find(std::string_view name) const {
    const auto found = byName_.find(name);
    return found == byName_.end() ? nullptr : &found->second;
}

void CacheIndex::add(const Record& record) {
    if (!out_.is_open()) out_.open(file_, std::ios::app | std::ios::binary);
    out_ << fmt::format("{}\t{}\t{}\t{}\t{}\n", kFormat, record.name, record.location,
                        record.isFlat ? "flat" : "nested", record.descriptor)
         << std::flush;
    ++numLines_;
    ++numLive_;
}

void CacheIndex::noteRemoval() {
    if (numLive_ > 0) --numLive_;
    if (numLive_ == 0 || numLines_ > 2 * numLive_ + kMostSpareLines) clear();
}

void CacheIndex::clear() {
    out_ = {};
    std::error_code ignored;
    std::filesystem::remove(file_, ignored);
    numLines_ = numLive_ = 0;
}

}  // namespace henge
