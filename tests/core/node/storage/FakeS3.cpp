#include "tests/core/node/storage/FakeS3.h"

namespace henge {

FakeS3::FakeS3() : server_(orThrow(HttpServer::start("127.0.0.1", 0, std::bind_front(&FakeS3::answer, this)))) {}

void FakeS3::put(const std::string& key, std::string bytes) {
    const std::scoped_lock lock(mutex_);
    objects_[key] = std::move(bytes);
}

void FakeS3::interfere(Interference interference) {
    const std::scoped_lock lock(mutex_);
    interference_ = std::move(interference);
}

std::vector<ServerRequest> FakeS3::requests() const {
    const std::scoped_lock lock(mutex_);
    return requests_;
}

ServerReply FakeS3::refusal(int status, std::string_view code, std::string_view more) {
    return {status, fmt::format("<?xml version=\"1.0\"?>\n<Error><Code>{}</Code>{}</Error>", code, more),
            "application/xml"};
}

ServerReply FakeS3::answer(const ServerRequest& request) {
    std::unique_lock lock(mutex_);
    requests_.push_back(request);
    const Interference interference = interference_;
    lock.unlock();
    if (const auto reply = interference ? interference(request) : std::nullopt) return *reply;
    lock.lock();

    auto headers = request.headers;
    if (!headers["authorization"].starts_with("AWS4-HMAC-SHA256 Credential=AKID/"))
        return refusal(403, "InvalidAccessKeyId");
    if (headers["authorization"].find("/us-east-1/s3/") == std::string::npos) {
        return refusal(400, "AuthorizationHeaderMalformed", "<Region>us-east-1</Region>");
    }
    if (!request.path.starts_with("/deep/")) return refusal(404, "NoSuchBucket");
    if (request.parameters.contains("list-type")) return listing(request);
    const auto object = objects_.find(request.path.substr(6));
    if (object == objects_.end()) return refusal(404, "NoSuchKey");

    const std::string& bytes = object->second;
    const std::string tag = fmt::format("\"{}\"", std::hash<std::string>()(bytes));
    if (headers.contains("if-match") && headers["if-match"] != tag) return refusal(412, "PreconditionFailed");
    if (!headers.contains("range")) return {200, bytes, "application/zip", {{"ETag", tag}}};
    const size_t start = std::stoul(headers["range"].substr(6));
    return {206,
            bytes.substr(start),
            "application/zip",
            {{"ETag", tag}, {"Content-Range", fmt::format("bytes {}-{}/{}", start, bytes.size() - 1, bytes.size())}}};
}

/// Two objects a page.
ServerReply FakeS3::listing(const ServerRequest& request) const {
    auto parameters = request.parameters;
    std::string xml = R"(<ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/">)";
    int numListed = 0;
    for (const auto& [key, bytes] : objects_) {
        if (!key.starts_with(parameters["prefix"]) || key < parameters["continuation-token"]) continue;
        if (key.find(parameters["delimiter"], parameters["prefix"].size()) != std::string::npos) continue;
        if (++numListed > 2) {
            xml += fmt::format("<IsTruncated>true</IsTruncated><NextContinuationToken>{}</NextContinuationToken>", key);
            break;
        }
        xml += fmt::format("<Contents><Key>{}</Key><Size>{}</Size></Contents>", key, bytes.size());
    }
    return {200, xml + "</ListBucketResult>", "application/xml"};
}

}  // namespace henge
