#include <gmock/gmock.h>

#include "core/node/storage/S3Settings.h"
#include "tests/core/node/storage/Variables.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

using testing::HasSubstr;

// These tests only read and write text; they call nobody.

S3Settings settingsOf(std::string_view text, const Variables& variables = {}) {
    return S3Settings::fromProperties(propertiesOf(text), environmentOf(variables));
}

TEST(S3SettingsTest, AddressesABucketAsTheSdkDoes) {
    const auto url = [](std::string_view settings, const std::string& bucket = "deep") {
        return settingsOf(settings).urlOf({bucket, "a:b+c d/~x.zip"}, "eu-west-1");
    };
    const std::string key = "/a%3Ab%2Bc%20d/~x.zip";
    EXPECT_EQ(url(""), "https://deep.s3.eu-west-1.amazonaws.com" + key);
    EXPECT_EQ(url("", "a.b"), "https://s3.eu-west-1.amazonaws.com/a.b" + key);
    EXPECT_EQ(url("druid.s3.endpoint.url=store.test\ndruid.s3.protocol=HTTP"), "http://deep.store.test" + key);
    EXPECT_EQ(url("druid.s3.endpoint.url=http://store.test:9000/s3/\ndruid.s3.enablePathStyleAccess=true"),
              "http://store.test:9000/s3/deep" + key);
    EXPECT_EQ(url("druid.s3.endpoint.url=127.0.0.1:9000"), "https://127.0.0.1:9000/deep" + key);
    EXPECT_EQ(url(R"(druid.s3.endpoint={"url": "http://[::1]:9000"})"), "http://[::1]:9000/deep" + key);
}

TEST(S3SettingsTest, AnEndpointOfAwsNamesItsRegion) {
    EXPECT_EQ(settingsOf("druid.s3.endpoint.url=s3.dualstack.ap-south-1.amazonaws.com").region, "ap-south-1");
    EXPECT_EQ(settingsOf("druid.s3.endpoint.url=s3-us-west-2.amazonaws.com").region, "us-west-2");
    EXPECT_EQ(settingsOf("druid.s3.endpoint.url=s3.amazonaws.com").region, std::nullopt);
}

TEST(S3SettingsTest, ReadsPasswordProviders) {
    for (const char* text :
         {"druid.s3.secretKey={hush", R"(druid.s3.secretKey={"type": "default", "password": "{hush"})",
          R"(druid.s3.secretKey={"type": "environment", "variable": "S"})",
          "druid.s3.secretKey.type=environment\ndruid.s3.secretKey.variable=S"}) {
        EXPECT_EQ(settingsOf(text, {{"S", "{hush"}}).secretKey, "{hush") << text;
    }
}

TEST(S3SettingsTest, AWrongSettingIsNamedWithoutItsSecret) {
    for (const std::string line :
         {"druid.s3.endpoint.url=http://me:hush@store.test", "druid.s3.endpoint.url=ftp://store.test",
          "druid.s3.protocol=s3", "druid.s3.endpoint.signingRegion=a/b", "druid.s3.enablePathStyleAccess=yes",
          "druid.s3.proxy.host=me:hush@proxy.test", R"(druid.s3.secretKey={"type": "vault", "password": "hush"})"}) {
        const std::string message = errorOf([&] { settingsOf(line); }).message;
        EXPECT_THAT(message, HasSubstr(line.substr(0, line.find('='))));
        EXPECT_THAT(message, testing::Not(HasSubstr("hush")));
    }
}

}  // namespace

}  // namespace henge
