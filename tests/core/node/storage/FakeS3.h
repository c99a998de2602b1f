#pragma once

#include <mutex>
#include <optional>

#include "core/net/HttpServer.h"

namespace henge {

/// One bucket, "deep", addressed by path. It reads a signature's access key and region, but cannot check the signature.
class FakeS3 {
public:
    /// Answers in the bucket's place, unless it returns nothing.
    using Interference = std::function<std::optional<ServerReply>(const ServerRequest&)>;

    FakeS3();

    uint16_t port() const { return server_->port(); }
    void put(const std::string& key, std::string bytes);
    void interfere(Interference interference);
    std::vector<ServerRequest> requests() const;

    static ServerReply refusal(int status, std::string_view code, std::string_view more = "");

private:
    ServerReply answer(const ServerRequest& request);
    ServerReply listing(const ServerRequest& request) const;

    mutable std::mutex mutex_;
    std::map<std::string, std::string> objects_;
    Interference interference_;
    std::vector<ServerRequest> requests_;
    std::unique_ptr<HttpServer> server_;
};

}  // namespace henge
