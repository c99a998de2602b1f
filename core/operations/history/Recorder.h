#pragma once

#include "core/base/Files.h"
#include "core/operations/history/Survey.h"

namespace henge {

inline constexpr int64_t kUsualHistoryBytes = int64_t{256} << 20;

struct RecorderOptions {
    enum class Purpose : uint8_t {
        /// The window's own history. It goes on in `file`, or in a temporary file if that is empty or another Henge's.
        kHistory,
        /// A new file to hand on.
        kRecording,
    };

    Purpose purpose = Purpose::kHistory;
    Path file;
    int64_t maxBytes = kUsualHistoryBytes;
};

/// The file in `folder` for the source of this key.
Path historyFileOf(const Path& folder, std::string_view key);

/// Keeps the history of a connection for as long as it lives, on threads of its own. It only looks at the snapshots
/// and the evidence, so a slow disk holds up nothing else. Making it does not block; destroying it does.
class Recorder {
public:
    Recorder(std::shared_ptr<Connection> connection, RecorderOptions options);
    ~Recorder();

    /// Waits until the present is in the file, and returns that; or the reason why nothing is recorded any more.
    Result<Path> flush();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace henge
