#pragma once

#include <string>

#include "core/base/ValueWriter.h"

namespace henge {

/// Writes JSON text as Jackson does: NaN and infinities as strings, binary as base64.
class JsonWriter final : public ValueWriter {
public:
    enum class Layout : uint8_t { kCompact, kIndented };

    explicit JsonWriter(Layout layout = Layout::kCompact) : layout_(layout) {}

    void beginObject() override { open('{'); }
    void endObject() override { close('}'); }
    void beginArray() override { open('['); }
    void endArray() override { close(']'); }
    void key(std::string_view name) override;
    void null() override { token("null"); }
    void boolean(bool value) override { token(value ? "true" : "false"); }
    void integer(int64_t value) override;
    void real(double value) override;
    void real(float value) override;
    void string(std::string_view text) override;
    void binary(std::string_view bytes) override;

    size_t size() const { return size_; }
    std::string take();

private:
    enum class After : uint8_t { kOpening, kKey, kValue };

    char* extend(size_t numBytes);
    void append(std::string_view text);
    void separate();
    void breakLine();
    void token(std::string_view text);
    void open(char bracket);
    void close(char bracket);

    Layout layout_;
    After after_ = After::kKey;
    size_t depth_ = 0;
    /// The text is its first `size_` bytes. Growing it by hand keeps small writes inline.
    std::string text_;
    size_t size_ = 0;
};

std::string indented(const Json& value);

}  // namespace henge
