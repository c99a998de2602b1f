#include "core/base/Result.h"

#include <filesystem>
#include <new>
#include <stdexcept>

namespace henge {

Error currentError() {
    try {
        throw;
    } catch (const Failure& failure) {
        return failure.error();
    } catch (const std::filesystem::filesystem_error& error) {
        return {ErrorCode::kIo, fmt::format("Cannot use {}: {}.", error.path1().string(), error.code().message())};
    } catch (const std::system_error& error) {
        return {ErrorCode::kIo, fmt::format("{}.", error.what())};
    } catch (const std::bad_alloc&) {
        return {ErrorCode::kOverBudget, "There is not enough memory."};
    } catch (const std::length_error&) {
        return {ErrorCode::kOverBudget, "There is not enough memory."};
    }
}

}  // namespace henge
