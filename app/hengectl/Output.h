#pragma once

#include <string_view>

#include "core/base/Json.h"

namespace henge {

/// Both throw: kCancelled if the reader has left, as `head` does, and otherwise kIo.
void print(std::string_view text);
void flushOutput();

/// One line on standard error.
void printNote(std::string_view sentence);

/// Prints a JSON list with an element on each line, holding only one at a time.
class JsonListPrinter {
public:
    void add(const Json& element);
    void finish() const { print(isEmpty_ ? "[]\n" : "\n]\n"); }

private:
    bool isEmpty_ = true;
};

}  // namespace henge
