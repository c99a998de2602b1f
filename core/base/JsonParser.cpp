#include "core/base/JsonParser.h"

#include <rapidjson/encodedstream.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>

#include "core/base/Numbers.h"
#include "core/base/Result.h"
#include "core/base/ValueWriter.h"

namespace henge {

namespace {

using Visitor = std::function<void(const Json&)>;

Json numberOf(std::string_view text) {
    const auto whole = parseLong(text);
    return whole ? Json(*whole) : Json(parseDouble(text).value_or(0));
}

// NOLINTBEGIN(readability-identifier-naming): RapidJSON names these methods.
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
public:
    explicit TreeBuilder(const Visitor* visitElement) : visitElement_(visitElement) {}

    bool Null() { return add({}); }
    bool Bool(bool value) { return add(value); }
    bool String(const char* text, size_t size, bool) { return add(std::string_view(text, size)); }
    bool RawNumber(const char* digits, size_t size, bool) { return add(numberOf({digits, size})); }
    bool Key(const char* text, size_t size, bool) {
        open_.back().members.emplace_back(std::string(text, size), Json());
        return true;
    }
    bool StartObject() { return start(true); }
    bool StartArray() { return start(false); }
    bool EndObject(size_t) { return finish(std::move(open_.back().members)); }
    bool EndArray(size_t) { return finish(std::move(open_.back().elements)); }

    Json take() { return std::move(root_); }

private:
    struct Container {
        bool isObject;
        Json::Array elements;
        Json::Object members;
    };

    bool start(bool isObject) {
        open_.push_back({isObject});
        if (isObject) open_.back().members.reserve(4);
        return open_.size() <= kMaxJsonDepth;
    }

    bool finish(Json container) {
        open_.pop_back();
        return add(std::move(container));
    }

    bool add(Json value) {
        if (open_.empty()) {
            root_ = std::move(value);
        } else if (open_.back().isObject) {
            open_.back().members.back().second = std::move(value);
        } else if (visitElement_ && open_.size() == 1) {
            (*visitElement_)(value);
        } else {
            open_.back().elements.push_back(std::move(value));
        }
        return true;
    }

    const Visitor* visitElement_;
    std::vector<Container> open_;
    Json root_;
};

class Replayer : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Replayer> {
public:
    explicit Replayer(ValueWriter& writer) : writer_(writer) {}

    bool Null() { return call(&ValueWriter::null); }
    bool Bool(bool value) { return call(&ValueWriter::boolean, value); }
    bool String(const char* text, size_t size, bool) {
        return call(&ValueWriter::string, std::string_view(text, size));
    }
    bool RawNumber(const char* digits, size_t size, bool) { return call(&ValueWriter::json, numberOf({digits, size})); }
    bool Key(const char* text, size_t size, bool) { return call(&ValueWriter::key, std::string_view(text, size)); }
    bool StartObject() { return ++depth_ <= kMaxJsonDepth && call(&ValueWriter::beginObject); }
    bool StartArray() { return ++depth_ <= kMaxJsonDepth && call(&ValueWriter::beginArray); }
    bool EndObject(size_t) { return depth_-- > 0 && call(&ValueWriter::endObject); }
    bool EndArray(size_t) { return depth_-- > 0 && call(&ValueWriter::endArray); }

private:
    template <class Method, class... Arguments>
    bool call(Method method, const Arguments&... arguments) {
        (writer_.*method)(arguments...);
        return true;
    }

    ValueWriter& writer_;
    size_t depth_ = 0;
};
// NOLINTEND(readability-identifier-naming)

template <unsigned kLeniency, class Handler>
void read(std::string_view text, Handler& handler) {
    using namespace rapidjson;
    MemoryStream bytes(text.data(), text.size());
    EncodedInputStream<UTF8<>, MemoryStream> stream(bytes);

    // RapidJSON's own conversion misreads some doubles, so numbers arrive as text.
    const ParseResult result =
        Reader().Parse < kLeniency | kParseNumbersAsStringsFlag | kParseValidateEncodingFlag > (stream, handler);
    if (!result.IsError()) return;

    if (result.Code() == kParseErrorDocumentEmpty) fail(ErrorCode::kMalformedJson, "Expected JSON, but found nothing.");
    if (result.Code() == kParseErrorTermination) {
        fail(ErrorCode::kMalformedJson, "The JSON is nested more than {} levels deep.", kMaxJsonDepth);
    }
    const std::string_view before = text.substr(0, result.Offset());
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const auto column = std::ranges::count_if(line, [](char byte) { return (byte & 0xC0) != 0x80; }) + 1;
    std::string cause = GetParseError_En(result.Code());
    cause[0] = static_cast<char>(std::tolower(cause[0]));
    if (result.Code() == kParseErrorStringInvalidEncoding) cause = "the text is not UTF-8.";
    if (result.Offset() >= text.size()) cause = "it ends before all its brackets and quotes are closed.";
    fail(ErrorCode::kMalformedJson, "The JSON is malformed at line {}, column {}: {}",
         std::ranges::count(before, '\n') + 1, column, cause);
}

template <unsigned kLeniency>
Json parse(std::string_view text, const Visitor* visitElement = nullptr) {
    TreeBuilder builder(visitElement);
    read<kLeniency>(text, builder);
    return builder.take();
}

}  // namespace

Json parseJson(std::string_view text) { return parse<rapidjson::kParseNoFlags>(text); }

Json parseTypedJson(std::string_view text) {
    return parse < rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag > (text);
}

void forEachJsonElement(std::string_view text, const Visitor& visit) {
    if (!parse<rapidjson::kParseNoFlags>(text, &visit).isArray()) {
        fail(ErrorCode::kMalformedJson, "Expected a JSON list.");
    }
}

void replayJson(std::string_view text, ValueWriter& writer) {
    Replayer replayer(writer);
    read<rapidjson::kParseNoFlags>(text, replayer);
}

}  // namespace henge
