#pragma once

#include <compare>
#include <string>
#include <string_view>

namespace henge {

/// Interned text, for the names that a million segments share. It is one pointer, and is never freed.
class Name {
public:
    Name();
    explicit Name(std::string_view text);

    const std::string& str() const { return *text_; }
    bool isEmpty() const { return text_->empty(); }

    bool operator==(const Name&) const = default;
    std::strong_ordering operator<=>(const Name& other) const {
        return text_ == other.text_ ? std::strong_ordering::equal : *text_ <=> *other.text_;
    }

private:
    const std::string* text_;
};

}  // namespace henge
