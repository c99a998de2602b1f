#include <gmock/gmock.h>

#include <atomic>

#include "core/net/HttpServer.h"
#include "core/node/storage/AwsIdentity.h"
#include "core/node/storage/AwsServices.h"
#include "tests/core/node/storage/Variables.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

using testing::HasSubstr;

/// One server on loopback stands in for STS, a container's agent and the instance metadata.
class AwsIdentityTest : public testing::Test {
protected:
    AwsIdentityTest() {
        std::filesystem::create_directory(home.path() / ".aws");
        writeFile(tokenFile, "a+b\n");
    }

    ServerReply issue(std::string_view key) {
        ++numIssued;
        return {200, fmt::format(
                         R"({{"AccessKeyId": "{}", "SecretAccessKey": "hush", "Token": "ticket", "Expiration": "{}"}})",
                         key, formatTime(now() + kHour))};
    }

    ServerReply answer(const ServerRequest& request) {
        auto headers = request.headers;
        if (isBroken) return {500};
        if (request.path == "/sts") {
            if (!request.body.ends_with("&WebIdentityToken=a%2Bb")) return {400, "<Code>InvalidIdentityToken</Code>"};
            return {200,
                    "<Credentials><AccessKeyId>web</AccessKeyId><SecretAccessKey>hush</SecretAccessKey>"
                    "<SessionToken>ticket</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials>"};
        }
        if (request.path == "/container")
            return headers["authorization"] == "a+b" ? issue("container") : ServerReply{401};
        if (request.path == "/latest/api/token") return {request.method == "PUT" && hasTokens ? 200 : 405, "session"};
        if (hasTokens && headers["x-aws-ec2-metadata-token"] != "session") return {401};
        if (request.path == "/latest/meta-data/placement/region") return {200, "sa-east-1"};
        if (request.path == "/latest/meta-data/iam/security-credentials/") return {200, "druid\n"};
        return request.path == "/latest/meta-data/iam/security-credentials/druid" ? issue("instance")
                                                                                  : ServerReply{404};
    }

    AwsIdentity& renewed() {
        const Environment environment = environmentOf(variables);
        settings = S3Settings::fromProperties(propertiesOf(text), environment);
        return identity.emplace(settings, environment, http);
    }

    /// The access key, or the error's sentence.
    std::string key() {
        const auto credentials = attempt([&] { return renewed().credentials([] {}); });
        return credentials ? credentials->accessKey : credentials.error().message;
    }

    std::string region() {
        return renewed().region([] {});
    }

    std::atomic<bool> isBroken = false;
    std::atomic<bool> hasTokens = true;
    std::atomic<int> numIssued = 0;
    std::unique_ptr<HttpServer> server =
        orThrow(HttpServer::start("127.0.0.1", 0, [this](const ServerRequest& request) { return answer(request); }));
    const std::string url = fmt::format("http://127.0.0.1:{}", server->port());
    TemporaryFolder home;
    const std::string tokenFile = home.path() / "token";
    Variables variables{{"HOME", home.path()}, {"AWS_ENDPOINT_URL_STS", url + "/sts"}};
    std::string text;
    S3Settings settings;
    WatchedHttp http;
    std::optional<AwsIdentity> identity;
};

TEST_F(AwsIdentityTest, EachSourceOutranksThoseAfterIt) {
    EXPECT_THAT(key(), HasSubstr("There are no credentials for S3: set druid.s3.accessKey"));
    variables["AWS_EC2_METADATA_SERVICE_ENDPOINT"] = url + "/";
    EXPECT_EQ(key(), "instance");
    variables.insert({{"AWS_CONTAINER_CREDENTIALS_FULL_URI", url + "/container"},
                      {"AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", tokenFile}});
    EXPECT_EQ(key(), "container");
    writeFile(home.path() / ".aws/credentials", "[default]\naws_access_key_id=profile\naws_secret_access_key=hush");
    EXPECT_EQ(key(), "profile");
    variables.insert({{"AWS_ROLE_ARN", "arn:aws:iam::1:role/druid"}, {"AWS_WEB_IDENTITY_TOKEN_FILE", tokenFile}});
    EXPECT_EQ(key(), "web");
    variables.insert({{"AWS_ACCESS_KEY_ID", "variable"}, {"AWS_SECRET_ACCESS_KEY", "hush\n"}});
    EXPECT_EQ(key(), "variable");
    writeFile(home.path() / "session", "accessKey=file\nsecretKey=hush\nsessionToken=ticket");
    text = "druid.s3.fileSessionCredentials=" + (home.path() / "session").string();
    EXPECT_EQ(key(), "file");
    text += "\ndruid.s3.accessKey=setting\ndruid.s3.secretKey=hush";
    EXPECT_EQ(key(), "setting");
}

TEST_F(AwsIdentityTest, ReadsProfilesAsPeopleWriteThem) {
    writeFile(home.path() / ".aws/config",
              "\xEF\xBB\xBF[profile  work ] ; mine\r\nregion = eu-west-1 # Ireland\r\ns3 =\r\n  region = other\r\n"
              "aws_access_key_id = config\r\n[profile sso]\r\nsso_session = x\r\n"
              "[profile pod]\r\nrole_arn = r\r\nweb_identity_token_file = " +
                  tokenFile);
    writeFile(home.path() / ".aws/credentials",
              "# keys\n[work]\n  AWS_ACCESS_KEY_ID = work\n  aws_secret_access_key = a#b=\n[other]\naws_access_key_id "
              "= other\n");
    variables["AWS_PROFILE"] = "work";
    EXPECT_EQ(key(), "work");
    EXPECT_EQ(identity->credentials([] {}).secretKey, "a#b=");
    EXPECT_EQ(region(), "eu-west-1");
    variables["AWS_PROFILE"] = "pod";
    EXPECT_EQ(key(), "web");
    variables["AWS_PROFILE"] = "sso";
    EXPECT_THAT(key(), HasSubstr("\"sso\" uses sso_session"));
    variables["AWS_PROFILE"] = "typo";
    EXPECT_THAT(key(), HasSubstr("\"typo\" is not there"));
}

TEST_F(AwsIdentityTest, SaysWhatIsWrongWithEachSourceThatIsSet) {
    writeFile(tokenFile, "stale");
    variables.insert({{"AWS_ACCESS_KEY_ID", "a"}, {"AWS_ROLE_ARN", "r"}, {"AWS_WEB_IDENTITY_TOKEN_FILE", tokenFile}});
    EXPECT_THAT(key(), testing::AllOf(HasSubstr("AWS_SECRET_ACCESS_KEY is empty"),
                                      HasSubstr("400 InvalidIdentityToken"), testing::Not(HasSubstr("stale"))));
    variables.insert({{"AWS_SECRET_ACCESS_KEY", "b"}, {"AWS_SESSION_TOKEN", "c\r\nX-More: d"}});
    EXPECT_THAT(key(), HasSubstr("control character"));
}

TEST_F(AwsIdentityTest, KeepsTemporaryCredentialsWhileTheyLast) {
    variables["AWS_EC2_METADATA_SERVICE_ENDPOINT"] = url;
    isBroken = true;
    EXPECT_EQ(errorOf([&] { renewed().credentials([] {}); }).code, ErrorCode::kUnavailable);
    isBroken = false;
    EXPECT_EQ(identity->credentials([] {}).sessionToken, "ticket");
    identity->credentials([] {});
    EXPECT_EQ(numIssued, 1);
    identity->forgetCredentials();
    identity->credentials([] {});
    EXPECT_EQ(numIssued, 2);
    isBroken = true;
    identity->forgetCredentials();
    EXPECT_EQ(identity->credentials([] {}).accessKey, "instance");
}

TEST_F(AwsIdentityTest, InstanceMetadataObeysItsSwitches) {
    variables["AWS_EC2_METADATA_SERVICE_ENDPOINT"] = url;
    hasTokens = false;
    EXPECT_EQ(key(), "instance");
    variables["AWS_EC2_METADATA_V1_DISABLED"] = "true";
    EXPECT_THAT(key(), HasSubstr("gave no token"));
    hasTokens = true;
    variables["AWS_EC2_METADATA_DISABLED"] = "TRUE";
    EXPECT_THAT(key(), HasSubstr("There are no credentials for S3: set"));
}

TEST_F(AwsIdentityTest, FindsTheRegion) {
    EXPECT_THAT(errorOf([&] { region(); }).message, HasSubstr("set AWS_REGION"));
    variables["AWS_EC2_METADATA_SERVICE_ENDPOINT"] = url;
    EXPECT_EQ(region(), "sa-east-1");
    text = "druid.s3.endpoint.url=" + url;
    EXPECT_EQ(region(), "us-east-1");
    variables["AWS_REGION"] = "eu-west-1";
    EXPECT_EQ(region(), "eu-west-1");
    text += "\ndruid.s3.endpoint.signingRegion=ap-south-1";
    EXPECT_EQ(region(), "ap-south-1");
}

TEST(ContainerUrlTest, PlainHttpIsForThisMachine) {
    EXPECT_TRUE(mayServeContainerCredentials("http://[::1]:80/x"));
    EXPECT_TRUE(mayServeContainerCredentials("https://agent.test/x"));
    EXPECT_FALSE(mayServeContainerCredentials("http://127.0.0.1.agent.test/x"));
    EXPECT_FALSE(mayServeContainerCredentials("http://localhost@agent.test/x"));
}

}  // namespace

}  // namespace henge
