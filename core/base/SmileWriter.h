#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/base/SmileFormat.h"
#include "core/base/ValueWriter.h"

namespace henge {

/// Writes Smile as Druid does: with back-references to names, none to values, and raw binary.
class SmileWriter final : public ValueWriter {
public:
    SmileWriter();

    void beginObject() override { put(smile::kBeginObject); }
    void endObject() override { put(smile::kEndObject); }
    void beginArray() override { put(smile::kBeginArray); }
    void endArray() override { put(smile::kEndArray); }
    void key(std::string_view name) override;
    void null() override { put(smile::kNull); }
    void boolean(bool value) override { put(value ? smile::kTrue : smile::kFalse); }
    void integer(int64_t value) override;
    void real(double value) override;
    void real(float value) override;
    void string(std::string_view text) override;
    void binary(std::string_view bytes) override;

    size_t size() const { return size_; }
    /// The bytes since the last call. Writing may go on, as one document.
    std::string take();

private:
    char* extend(size_t numBytes);
    void put(size_t byte);
    void put(size_t token, std::string_view bytes);
    void putVarying(uint8_t token, uint64_t value);
    void putSevenBitGroups(uint8_t token, uint64_t bits, size_t numGroups);
    void putLongText(uint8_t token, std::string_view text);
    void putNewName(std::string_view name);

    /// The document is its first `size_` bytes. Growing it by hand keeps small writes inline.
    std::string bytes_;
    size_t size_ = 0;
    /// The reader's table of names, and by hash where a name was last put. After a collision it is spelled out again.
    std::vector<std::string> names_;
    std::array<uint16_t, 4096> nameByHash_{};
};

}  // namespace henge
