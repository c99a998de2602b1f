#include "core/node/SegmentFinder.h"

#include "core/base/JsonParser.h"
#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/node/storage/LocalStorage.h"
#include "core/segment/SegmentReader.h"

namespace henge {

namespace {

namespace fs = std::filesystem;

constexpr int kMaxDepth = 8;
constexpr size_t kMaxEntriesSearched = 2'000'000;

bool hasExtension(const Path& path, std::string_view extension) {
    return asciiLower(path.extension().string()) == extension;
}

/// Files beside the descriptor win over the place that it names, which is often on another machine.
std::vector<SegmentSource> readDescriptors(const Path& file, const std::optional<Path>& filesBeside) {
    auto sources = attempt([&] {
        const Json root = parseTypedJson(readFile(file));
        std::vector<SegmentSource> found;
        for (Json json : root.isArray() ? root.asArray() : Json::Array(1, root)) {
            const Json& loadSpec = json.required("loadSpec");
            const bool usesFilesBeside = filesBeside && !root.isArray();
            if (usesFilesBeside || loadSpec["type"] == "local") {
                const Path path = usesFilesBeside ? *filesBeside : file.parent_path() / loadSpec.text("path");
                json.set("loadSpec", Json::Object{{"type", "local"}, {"path", path.string()}});
            }
            found.push_back({SegmentDescriptor::fromJson(json)});
        }
        if (found.empty()) fail(ErrorCode::kInvalidInput, "Its list is empty.");
        return found;
    });
    if (!sources)
        fail(ErrorCode::kInvalidInput, "{} is not a segment's descriptor. {}", file.string(), sources.error().message);
    return std::move(*sources);
}

std::optional<Path> descriptorIn(const Path& folder) {
    std::error_code unreadable;
    for (const char* name : {"segment.json", "descriptor.json"}) {
        if (fs::is_regular_file(folder / name, unreadable)) return folder / name;
    }
    return std::nullopt;
}

std::optional<Path> filesIn(const Path& folder) {
    std::error_code unreadable;
    if (isSegmentFolder(folder)) return folder;
    for (const char* name : {"index.zip", "index"}) {
        if (fs::is_regular_file(folder / name, unreadable) ? name != std::string_view("index")
                                                           : isSegmentFolder(folder / name)) {
            return folder / name;
        }
    }
    return std::nullopt;
}

/// A folder that is one segment, or holds one as deep storage does.
std::vector<SegmentSource> segmentAt(const Path& folder) {
    const auto files = filesIn(folder);
    if (const auto descriptor = descriptorIn(folder)) return readDescriptors(*descriptor, files);
    return files ? std::vector<SegmentSource>{{.barePath = *files}} : std::vector<SegmentSource>();
}

std::vector<SegmentSource> searchFolder(const Path& root) {
    std::vector<SegmentSource> found;
    size_t numSearched = 0;
    for (fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied), end; entry != end;
         ++entry) {
        if (++numSearched > kMaxEntriesSearched) {
            fail(ErrorCode::kOverBudget, "{} holds too many files to search; choose a folder inside it.",
                 root.string());
        }
        const bool isHidden = entry->path().filename().string().starts_with('.');
        std::error_code unreadable;
        std::vector<SegmentSource> here;
        if (!isHidden && entry->is_directory(unreadable)) here = segmentAt(entry->path());
        if (!isHidden && entry.depth() == 0 && hasExtension(entry->path(), ".zip"))
            here = {{.barePath = entry->path()}};
        if (isHidden || !here.empty() || entry.depth() == kMaxDepth) entry.disable_recursion_pending();
        std::ranges::move(here, std::back_inserter(found));
    }
    if (found.empty()) fail(ErrorCode::kInvalidInput, "There is no Druid segment in or below {}.", root.string());
    std::ranges::sort(found, {}, &SegmentSource::subject);
    return found;
}

/// Reads .../{dataSource}/{start}_{end}/{version}/{partition}/...
std::optional<SegmentId> idInLayout(const Path& path) {
    const std::vector<Path> parts(path.begin(), path.end());
    for (size_t last = parts.size(); last-- > 4;) {
        std::string span = parts[last - 2];
        std::ranges::replace(span, '_', '/');
        const auto partition = parseLong(parts[last].string());
        if (!partition || *partition < 0 || *partition > INT32_MAX || !span.ends_with('Z')) continue;
        if (const auto interval = attempt([&] { return parseInterval(span); })) {
            return SegmentId{Name(parts[last - 3].string()), *interval, Name(parts[last - 1].string()),
                             static_cast<int32_t>(*partition)};
        }
    }
    return std::nullopt;
}

SegmentId idFromName(const Path& path, const Interval& interval) {
    const bool isFolder = fs::is_directory(path);
    std::string name = isFolder ? path.filename() : path.stem();
    if (name == "index") name = path.parent_path().filename();
    name.erase(0, name.find_first_not_of('.'));
    const auto written = std::chrono::file_clock::to_sys(fs::last_write_time(isFolder ? path / "meta.smoosh" : path));
    const Millis version = std::chrono::duration_cast<std::chrono::milliseconds>(written.time_since_epoch()).count();
    return {Name(name.empty() ? "segment" : name), interval, Name(formatTime(version))};
}

}  // namespace

Path SegmentSource::localPath() const {
    if (!descriptor) return barePath;
    const Json loadSpec = descriptor->json().required("loadSpec");
    if (const std::string type = loadSpec.text("type"); type != "local") {
        fail(ErrorCode::kUnsupported, "{} is not in a local file, but in deep storage of the type \"{}\".", subject(),
             type);
    }
    return loadSpec.text("path");
}

std::vector<SegmentSource> findSegments(const Path& given) {
    if (!fs::exists(given)) fail(ErrorCode::kIo, "{} does not exist.", given.string());
    Path path = fs::absolute(given).lexically_normal();
    if (!path.has_filename()) path = path.parent_path();
    const Path parent = path.parent_path();
    const bool isPartOfFolder = isSegmentFolder(parent) && !fs::is_directory(path) && !hasExtension(path, ".zip");
    if (isPartOfFolder || filesIn(parent) == path || descriptorIn(parent) == path) return segmentAt(parent);
    if (!fs::is_directory(path)) {
        return hasExtension(path, ".json") ? readDescriptors(path, std::nullopt)
                                           : std::vector<SegmentSource>{{.barePath = path}};
    }
    std::vector<SegmentSource> here = segmentAt(path);
    return here.empty() ? searchFolder(path) : here;
}

bool isInDruidLayout(const Path& path) { return idInLayout(path).has_value(); }

SegmentDescriptor describeBareSegment(const Path& path, const SegmentReader& reader, int64_t numBytes) {
    const std::optional<SegmentId> id = idInLayout(path);
    return SegmentDescriptor::ofLocalFiles({id ? *id : idFromName(path, reader.interval()), numBytes}, path.string(),
                                           reader.dimensions(), reader.metrics());
}

}  // namespace henge
