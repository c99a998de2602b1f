#pragma once

#include <fmt/core.h>
#include <tl/expected.hpp>

#include <cstdint>
#include <exception>
#include <string>
#include <type_traits>
#include <utility>

namespace henge {

enum class ErrorCode : uint8_t {
    kInvalidInput,
    kMalformedJson,
    kInvalidContext,
    kNotAllowed,
    kCorrupt,
    kUnsupported,
    kIo,
    kUnavailable,
    kTimeout,
    kCancelled,
    kOverBudget,
};

/// Callers branch on the code. The message is one sentence for a person, and names the cause.
struct Error {
    ErrorCode code;
    std::string message;
};

template <class T = void>
using Result = tl::expected<T, Error>;

/// Ends a parse, a query or a load from any depth. It never leaves `core`: `attempt` turns it into a Result.
class Failure final : public std::exception {
public:
    explicit Failure(Error error) : error_(std::move(error)) {}
    const char* what() const noexcept override { return error_.message.c_str(); }
    const Error& error() const { return error_; }

private:
    Error error_;
};

template <class... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
    throw Failure({code, fmt::format(format, std::forward<Args>(args)...)});
}

template <class... Args>
tl::unexpected<Error> failed(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
    return tl::make_unexpected(Error{code, fmt::format(format, std::forward<Args>(args)...)});
}

/// Describes the exception in flight. Rethrows what is neither a Failure, a system error nor a lack of memory.
Error currentError();

template <class Action>
[[nodiscard]] Result<std::invoke_result_t<Action>> attempt(Action&& action) {
    try {
        if constexpr (std::is_void_v<std::invoke_result_t<Action>>) {
            action();
            return {};
        } else {
            return action();
        }
    } catch (...) {
        return tl::make_unexpected(currentError());
    }
}

template <class T>
T orThrow(Result<T> result) {
    if (!result) throw Failure(std::move(result.error()));
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace henge
