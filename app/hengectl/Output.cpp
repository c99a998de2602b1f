#include "app/hengectl/Output.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "core/base/Result.h"
#include "core/base/Text.h"

namespace henge {

namespace {

[[noreturn]] void failToWrite() {
    const int cause = errno;
    fail(cause == EPIPE ? ErrorCode::kCancelled : ErrorCode::kIo, "Cannot write the output: {}.", std::strerror(cause));
}

}  // namespace

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) failToWrite();
}

void flushOutput() {
    if (std::fflush(stdout) != 0) failToWrite();
}

void printNote(std::string_view sentence) { std::fputs(("hengectl: " + printable(sentence) + "\n").c_str(), stderr); }

void JsonListPrinter::add(const Json& element) {
    print(std::exchange(isEmpty_, false) ? "[\n  " : ",\n  ");
    print(element.dump());
}

}  // namespace henge
