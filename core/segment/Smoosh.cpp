#include "core/segment/Smoosh.h"

#include <span>

#include "core/base/Numbers.h"
#include "core/base/Text.h"

namespace henge {

namespace {

std::string chunkName(int64_t index) { return fmt::format("{:05}.smoosh", index); }

/// Takes numbers from the right, because a column's name may hold commas.
size_t takeLastNumber(std::string_view& line) {
    const size_t comma = line.rfind(',');
    const auto number = comma == std::string_view::npos ? std::nullopt : parseLong(line.substr(comma + 1));
    if (!number || *number < 0) fail(ErrorCode::kCorrupt, "meta.smoosh is malformed");
    line = line.substr(0, comma);
    return *number;
}

}  // namespace

Smoosh::Smoosh(const Path& folder) {
    const std::string index = readFile(folder / "meta.smoosh");
    if (!index.starts_with("v1,")) fail(ErrorCode::kCorrupt, "meta.smoosh is malformed");
    std::vector<std::string_view> lines = split(index, '\n');
    for (size_t i = 0, numChunks = takeLastNumber(lines[0]); i < numChunks; ++i) {
        const Path path = folder / chunkName(static_cast<int64_t>(i));
        if (!std::filesystem::exists(path)) fail(ErrorCode::kCorrupt, "{} is missing", path.filename().string());
        chunks_.push_back(std::make_unique<MappedFile>(path));
    }
    for (std::string_view line : std::span(lines).subspan(1)) {
        if (line.empty()) continue;
        const size_t end = takeLastNumber(line);
        const size_t begin = takeLastNumber(line);
        const size_t chunk = takeLastNumber(line);
        if (chunk >= chunks_.size() || end < begin) fail(ErrorCode::kCorrupt, "meta.smoosh is malformed");
        const Bytes bytes = chunks_[chunk]->bytes();
        if (end > bytes.size()) fail(ErrorCode::kCorrupt, "{} is cut short", chunkName(static_cast<int64_t>(chunk)));
        files_.emplace(line, bytes.substr(begin, end - begin));
    }
}

Bytes Smoosh::file(std::string_view name) const {
    const auto found = files_.find(name);
    if (found == files_.end()) fail(ErrorCode::kCorrupt, "meta.smoosh does not list {}", name);
    return found->second;
}

int64_t Smoosh::numMappedBytes() const {
    int64_t total = 0;
    for (const auto& chunk : chunks_) total += std::ssize(chunk->bytes());
    return total;
}

bool Smoosh::isDamaged() const {
    return std::ranges::any_of(chunks_, [](const auto& chunk) { return chunk->isDamaged(); });
}

void Smoosh::write(const Path& folder, const std::map<std::string, std::string>& files) {
    File chunk = File::create(folder / chunkName(0));
    std::string index = fmt::format("v1,{},1\n", INT32_MAX);
    size_t offset = 0;
    for (const auto& [name, bytes] : files) {
        if (offset + bytes.size() > INT32_MAX) fail(ErrorCode::kOverBudget, "Cannot write a segment of over 2 GiB.");
        index += fmt::format("{},0,{},{}\n", name, offset, offset + bytes.size());
        chunk.write(bytes);
        offset += bytes.size();
    }
    writeFile(folder / "meta.smoosh", index);
}

}  // namespace henge
