#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <thread>

#include "core/net/Gzip.h"
#include "core/net/HttpClient.h"
#include "core/net/HttpServer.h"
#include "tests/support/ZooKeeperServer.h"

namespace henge {

namespace {

using testing::HasSubstr;

class HttpTest : public testing::Test {
protected:
    void serve(HttpServer::Handler handler, uint16_t port = 0) {
        server = orThrow(HttpServer::start("127.0.0.1", port, std::move(handler)));
    }

    /// Each request waits until it is abandoned.
    void serveHolding() {
        serve([this](const ServerRequest& request) {
            ++numHeld;
            eventually(request.isAbandoned);
            --numHeld;
            return ServerReply{204};
        });
    }

    std::string url(std::string_view path = "/") const {
        return fmt::format("http://127.0.0.1:{}{}", server->port(), path);
    }

    std::atomic<int> numHeld = 0;
    std::unique_ptr<HttpServer> server;
    HttpClient client;
};

TEST_F(HttpTest, CarriesEveryPartOfARequest) {
    std::promise<ServerRequest> seen;
    serve([&](const ServerRequest& request) {
        seen.set_value(request);
        return ServerReply{201, request.body};
    });
    const std::string odd = "a b/ü&=?#%+";
    const std::string body = std::string(3 << 20, 'x') + std::string("\0end", 4);
    const HttpResponse response =
        orThrow(client.fetch({.method = "POST",
                              .url = url("/p/" + urlEncoded(odd) + "?flag&q=" + urlEncoded(odd)),
                              .headers = {"X-Mixed-Case: Value"},
                              .body = body,
                              .timeout = kMinute}));
    EXPECT_EQ(response.status, 201);
    EXPECT_TRUE(response.body == body);
    const ServerRequest request = seen.get_future().get();
    EXPECT_EQ(request.method, "POST");
    EXPECT_EQ(request.path, "/p/" + odd);
    EXPECT_EQ(request.parameters, (std::map<std::string, std::string>{{"flag", ""}, {"q", odd}}));
    EXPECT_EQ(request.headers.at("x-mixed-case"), "Value");
}

TEST_F(HttpTest, KeepsItsConnectionAlive) {
    serve([](const ServerRequest&) {
        thread_local int numOnThisConnection = 0;
        return ServerReply{200, std::to_string(++numOnThisConnection)};
    });
    for (const char* expected : {"1", "2", "3"}) EXPECT_EQ(orThrow(client.fetch({.url = url()})).body, expected);
}

TEST_F(HttpTest, HoldsHundredsOfPollsAndCancelsThem) {
    serveHolding();
    std::stop_source stop;
    std::atomic<int> numCancelled = 0;
    for (int i = 0; i < 200; ++i) {
        client.send({.url = url(), .timeout = 0}, stop.get_token(), [&](const Result<HttpResponse>& result) {
            if (!result && result.error().code == ErrorCode::kCancelled) ++numCancelled;
        });
    }
    EXPECT_TRUE(eventually([&] { return numHeld == 200; }));
    stop.request_stop();
    EXPECT_TRUE(eventually([&] { return numCancelled == 200 && numHeld == 0; }));
}

TEST_F(HttpTest, AClosingClientCancelsItsCalls) {
    serveHolding();
    std::optional<ErrorCode> code;
    HttpClient().send({.url = url()}, {}, [&](const Result<HttpResponse>& result) { code = result.error().code; });
    EXPECT_EQ(code, ErrorCode::kCancelled);
}

TEST_F(HttpTest, RestartsOnItsPortWhileAPollIsHeld) {
    serveHolding();
    client.send({.url = url(), .timeout = 0}, {}, [](const Result<HttpResponse>&) {});
    ASSERT_TRUE(eventually([&] { return numHeld == 1; }));
    const uint16_t port = server->port();
    EXPECT_THAT(HttpServer::start("127.0.0.1", port, {}).error().message, HasSubstr("already in use"));
    server.reset();
    EXPECT_EQ(numHeld, 0);
    serve([](const ServerRequest&) { return ServerReply{200, "again"}; }, port);
    EXPECT_EQ(orThrow(client.fetch({.url = url()})).body, "again");
}

TEST_F(HttpTest, RefusesALargeRequestWithoutItsHandler) {
    serveHolding();
    const HttpRequest declared{.method = "POST", .url = url(), .headers = {"Content-Length: 99999999999"}};
    EXPECT_EQ(orThrow(client.fetch(declared)).status, 413);
    const HttpRequest chunked{.method = "POST",
                              .url = url(),
                              .headers = {"Transfer-Encoding: chunked"},
                              .body = std::string(HttpServer::kMaxBodyBytes + 1, 'x'),
                              .timeout = kMinute};
    EXPECT_EQ(orThrow(client.fetch(chunked)).status, 413);
}

TEST_F(HttpTest, LimitsAnAnswerAfterInflatingIt) {
    serve([](const ServerRequest&) {
        return ServerReply{.body = gzipped(std::string(2 << 20, 'x')), .headers = {{"Content-Encoding", "gzip"}}};
    });
    EXPECT_EQ(orThrow(client.fetch({.url = url(), .acceptsGzip = true})).body.size(), 2 << 20);
    EXPECT_EQ(client.fetch({.url = url(), .acceptsGzip = true, .maxBodyBytes = 1 << 20}).error().code,
              ErrorCode::kOverBudget);
}

TEST_F(HttpTest, FollowsRedirectsOnlyToHttp) {
    const TemporaryFolder folder;
    writeFile(folder.path() / "file", "private");
    const std::string fileUrl = "file://" + (folder.path() / "file").string();
    serve([&](const ServerRequest& request) {
        if (request.path == "/leader") return ServerReply{200, "here"};
        return ServerReply{.status = 307, .headers = {{"Location", request.path == "/" ? "/leader" : fileUrl}}};
    });
    std::string streamed;
    EXPECT_EQ(orThrow(client.fetch({.url = url(), .onBodyPiece = [&](auto piece) { streamed += piece; }})).body, "");
    EXPECT_EQ(streamed, "here");
    EXPECT_FALSE(client.fetch({.url = url("/to-file")}));
    EXPECT_EQ(client.fetch({.url = fileUrl}).error().code, ErrorCode::kInvalidInput);
}

TEST_F(HttpTest, NamesWhyACallFailed) {
    serveHolding();
    EXPECT_THAT(client.fetch({.url = url(), .timeout = 500}).error().message,
                testing::AnyOf(HasSubstr("did not answer in time"), HasSubstr("timed out")));
    const std::string peer = fmt::format("127.0.0.1:{}", freePort());
    EXPECT_EQ(client.fetch({.url = "http://" + peer + "/x"}).error().message,
              peer + " cannot be reached from here: connection refused.");
}

}  // namespace

}  // namespace henge
