#include <absl/strings/escaping.h>

#include <thread>

#include "tests/core/node/storage/FakeS3.h"
#include "tests/core/node/storage/FaultyLink.h"
#include "tests/core/node/storage/StorageFixture.h"

namespace henge {

namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Answer = std::optional<ServerReply>;

constexpr const char* kKey = "base/../2024-01-01T00:00:00.000+01:00 ü?#%/index.zip";

class S3Test : public StorageFixture {
protected:
    S3Test() { s3.put(kKey, zipOf(segment)); }

    std::string load(std::string_view moreSettings = "", const std::string& key = kKey,
                     const std::string& bucket = "deep") {
        DeepStorage storage(
            propertiesOf(fmt::format("druid.s3.endpoint.url=http://127.0.0.1:{}\n{}", port, moreSettings)),
            environmentOf(variables));
        return outcomeOf(pull(storage, Json::Object{{"type", "s3_zip"}, {"bucket", bucket}, {"key", key}}));
    }

    void alwaysAnswer(const ServerReply& reply) {
        s3.interfere([reply](const ServerRequest&) { return reply; });
    }

    FakeS3 s3;
    uint16_t port = s3.port();
    Variables variables{
        {"AWS_ACCESS_KEY_ID", "AKID"}, {"AWS_SECRET_ACCESS_KEY", "hush"}, {"AWS_SESSION_TOKEN", "ticket"}};
};

TEST_F(S3Test, PullsAZipInOneSignedRequest) {
    EXPECT_EQ(load(), "whole");
    EXPECT_EQ(numReserved, statedBytes);
    EXPECT_TRUE(std::ranges::is_sorted(progress));
    EXPECT_EQ(progress.back(), 1);
    ASSERT_EQ(s3.requests().size(), 1);
    auto headers = s3.requests()[0].headers;
    EXPECT_EQ(headers["x-amz-security-token"], "ticket");
    EXPECT_THAT(headers["authorization"], HasSubstr("host;x-amz-content-sha256;x-amz-date;x-amz-security-token"));
}

TEST_F(S3Test, PullsAFolderOverSeveralPages) {
    for (const auto& [name, bytes] : segment) s3.put("a:b+c/index/" + name, bytes);
    s3.put("a:b+c/index/notes.txt", "other");
    s3.put("a:b+c/index/old/version.bin", "other");
    EXPECT_EQ(load("", "/a:b+c/index/", "deep/"), "whole");
    EXPECT_EQ(numReserved, statedBytes);
    EXPECT_EQ(load("", "absent/"), "The folder s3://deep/absent/ does not exist, or is empty.");
}

TEST_F(S3Test, EachLastingFaultHasItsSentenceAndIsNotRetried) {
    EXPECT_EQ(load("", "absent.zip"), "The object s3://deep/absent.zip does not exist (NoSuchKey).");
    EXPECT_EQ(load("", kKey, "other"), "The bucket \"other\" does not exist (NoSuchBucket).");
    EXPECT_THAT(load("druid.s3.endpoint.signingRegion=eu-west-1"),
                HasSubstr("is in the region us-east-1, but this node is set to eu-west-1"));
    EXPECT_THAT(load("druid.s3.accessKey=other\ndruid.s3.secretKey=x"),
                HasSubstr("from druid.s3.accessKey and secretKey: it does not know the access key"));
    alwaysAnswer(FakeS3::refusal(403, "SignatureDoesNotMatch"));
    EXPECT_THAT(load(), HasSubstr("from the environment: the secret key is wrong"));
    alwaysAnswer(FakeS3::refusal(403, "AccessDenied"));
    EXPECT_THAT(load(), HasSubstr("may not read s3://deep/base/"));
    EXPECT_THAT(load("druid.storage.sse.type=custom"), HasSubstr("druid.storage.sse.type=custom"));
    EXPECT_THAT(load("", kKey, "deep@127.0.0.1"), HasSubstr("cannot be the name of an S3 bucket"));
    variables.clear();
    EXPECT_THAT(load(), HasSubstr("There are no credentials for S3"));
    EXPECT_EQ(s3.requests().size(), 6);
}

TEST_F(S3Test, FindsTheBucketsRegionIfAllowed) {
    EXPECT_EQ(load("druid.s3.endpoint.signingRegion=eu-west-1\ndruid.s3.forceGlobalBucketAccessEnabled=true"), "whole");
}

TEST_F(S3Test, SecretsReachNoMessageAndFollowNoRedirect) {
    alwaysAnswer(FakeS3::refusal(400, "Odd", "<Message>Saw AKID, hush &amp; ticket.</Message>"));
    EXPECT_THAT(load(), HasSubstr("Saw ***, *** & *** (Odd)."));

    const FakeS3 elsewhere;
    alwaysAnswer({307, "", "text/plain", {{"Location", fmt::format("http://127.0.0.1:{}/deep/x", elsewhere.port())}}});
    EXPECT_THAT(load(), HasSubstr("redirects"));
    EXPECT_TRUE(elsewhere.requests().empty());
}

TEST_F(S3Test, RetriesWhatMayPass) {
    s3.interfere([this](const ServerRequest&) {
        return s3.requests().size() < 3 ? FakeS3::refusal(503, "SlowDown") : Answer();
    });
    const Stopwatch stopwatch;
    EXPECT_EQ(load(), "whole");
    EXPECT_GE(stopwatch.elapsedMillis(), 125 + 250);
    alwaysAnswer(FakeS3::refusal(500, "InternalError"));
    EXPECT_THAT(load("druid.s3.maxAttempts=2"), AllOf(HasSubstr("in 2 attempts"), HasSubstr("InternalError")));
    EXPECT_EQ(s3.requests().size(), 5);
}

TEST_F(S3Test, ReadsExpiredCredentialsAgain) {
    const Path file = scratch.path() / "session.properties";
    writeFile(file, "accessKey=AKID\nsecretKey=hush\nsessionToken=old");
    s3.interfere([&](const ServerRequest& request) {
        writeFile(file, "accessKey=AKID\nsecretKey=hush\nsessionToken=new");
        return request.headers.at("x-amz-security-token") == "old" ? FakeS3::refusal(400, "ExpiredToken") : Answer();
    });
    EXPECT_EQ(load("druid.s3.fileSessionCredentials=" + file.string()), "whole");
    EXPECT_EQ(s3.requests().size(), 2);
}

TEST_F(S3Test, ResumesACutDownload) {
    const FaultyLink link(s3.port(), 40'000);
    port = link.port();
    EXPECT_EQ(load(), "whole");
    ASSERT_EQ(s3.requests().size(), 3);
    EXPECT_THAT(s3.requests()[2].headers["range"], testing::StartsWith("bytes=79"));
    EXPECT_NE(s3.requests()[2].headers["if-match"], "");
    EXPECT_THAT(load("druid.s3.maxAttempts=2"), AllOf(HasSubstr("was cut off at 7"), HasSubstr("after 2 attempts")));
}

TEST_F(S3Test, NeverJoinsPartsOfTwoObjects) {
    const FaultyLink link(s3.port(), 60'000);
    port = link.port();
    segment["00000.smoosh"] = noise(100'000, 2);
    s3.interfere([this, replacement = zipOf(segment)](const ServerRequest& request) {
        if (request.headers.contains("range")) s3.put(kKey, replacement);
        return Answer();
    });
    EXPECT_EQ(load(), "whole");
    EXPECT_EQ(s3.requests().size(), 4);
}

TEST_F(S3Test, StartsOverWhereRangesAreIgnored) {
    const FaultyLink link(s3.port(), 60'000);
    port = link.port();
    segment["00000.smoosh"] = noise(1000);
    s3.interfere([replacement = zipOf(segment)](const ServerRequest& request) {
        return request.headers.contains("range") ? ServerReply{200, replacement} : Answer();
    });
    EXPECT_EQ(load(), "whole");
}

TEST_F(S3Test, ADownloadIsBoundedByTheDescriptor) {
    s3.put(kKey, noise(2 << 20));
    s3.put("index/version.bin", noise(2 << 20));
    EXPECT_THAT(load(), HasSubstr("that the segment's descriptor states"));
    EXPECT_THAT(load("", "index/"), HasSubstr("that the segment's descriptor states"));
    EXPECT_EQ(s3.requests().size(), 2);
}

TEST_F(S3Test, ADamagedObjectIsNamedAsS3HasIt) {
    s3.put("cut.zip", zipOf(segment).substr(0, 5000));
    EXPECT_THAT(load("", "cut.zip"), testing::StartsWith("s3://deep/cut.zip is cut off"));
}

TEST_F(S3Test, StopsPromptlyWhileS3IsSilent) {
    s3.interfere([this](const ServerRequest& request) {
        isStopping = true;
        while (!request.isAbandoned()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
        return Answer();
    });
    const Stopwatch stopwatch;
    EXPECT_EQ(load(), "The node is stopping.");
    EXPECT_LT(stopwatch.elapsedMillis(), 5000);
}

TEST_F(S3Test, GoesThroughTheProxy) {
    FakeS3 proxy;
    proxy.interfere([zip = zipOf(segment)](const ServerRequest& request) {
        const bool isKnown = request.headers.at("proxy-authorization") == "Basic " + absl::Base64Escape("me:pass");
        return isKnown ? ServerReply{200, zip} : ServerReply{407};
    });
    const std::string settings = fmt::format(
        "druid.s3.proxy.host=127.0.0.1\ndruid.s3.proxy.port={}\ndruid.s3.proxy.username=me\n", proxy.port());
    EXPECT_EQ(load(settings + "druid.s3.proxy.password=pass"), "whole");
    EXPECT_THAT(load(settings + "druid.s3.proxy.password=guess"),
                AllOf(HasSubstr("The proxy refused"), Not(HasSubstr("guess"))));
    EXPECT_TRUE(s3.requests().empty());
}

}  // namespace

}  // namespace henge
