#include "core/node/storage/AwsServices.h"

#include "core/base/Files.h"
#include "core/base/JsonParser.h"
#include "core/base/Text.h"
#include "core/net/HostAndPort.h"
#include "core/node/storage/Xml.h"

namespace henge {

namespace {

constexpr size_t kMaxAnswerBytes = 1 << 20;
constexpr std::string_view kEcsAgent = "169.254.170.2";

/// A machine outside AWS waits this long to learn that it is.
constexpr Millis kInstanceTimeout = kSecond;

std::string readToken(const std::string& file) { return std::string(trimmed(readFile(file, kMaxAnswerBytes))); }

std::string headerOf(std::string_view name, std::string_view token) {
    if (printable(token) != token) fail(ErrorCode::kInvalidInput, "The token for {} holds a control character.", name);
    return fmt::format("{}: {}", name, token);
}

/// `read` gives a field by its name. The parser's own messages could quote a secret, so none is passed on.
template <class Read>
AwsCredentials credentialsIn(std::string_view url, const char* tokenName, const Read& read) {
    auto credentials = attempt([&] {
        const std::string expiration = read("Expiration");
        return AwsCredentials{read("AccessKeyId"), read("SecretAccessKey"), read(tokenName),
                              expiration.empty() ? std::nullopt : std::optional(parseTime(expiration))};
    });
    if (!credentials || credentials->accessKey.empty() || credentials->secretKey.empty()) {
        fail(ErrorCode::kCorrupt, "The answer of {} holds no credentials.", authorityOf(url));
    }
    return std::move(*credentials);
}

AwsCredentials credentialsInJson(std::string_view url, const std::optional<std::string>& body) {
    const Json json = attempt([&] { return parseJson(body.value_or("")); }).value_or(Json());
    return credentialsIn(url, "Token", [&](const char* name) { return json.optionalText(name).value_or(""); });
}

}  // namespace

bool AwsServices::isSet(const std::string& flag) const { return asciiLower(environment_(flag).value_or("")) == "true"; }

std::optional<std::string> AwsServices::ask(HttpRequest request) {
    const std::string peer(authorityOf(request.url));
    request.maxBodyBytes = kMaxAnswerBytes;
    request.trustedCertificatesFile = settings_.trustedCertificatesFile;
    HttpResponse response = orThrow(http_.fetch(std::move(request), heartbeat_));
    if (response.status == 200) return std::move(response.body);
    if (response.status == 404) return std::nullopt;
    const std::string code = shortened(xmlText(response.body, "Code"), 60);
    const bool isTransient =
        response.status >= 500 || response.status == 429 || code == "IDPCommunicationError" || code == "Throttling";
    fail(isTransient ? ErrorCode::kUnavailable : ErrorCode::kNotAllowed, "{} answered {}{}.", peer, response.status,
         code.empty() ? "" : " " + code);
}

AwsCredentials AwsServices::assumeRole(const std::string& role, const std::string& tokenFile,
                                       const std::optional<std::string>& sessionName,
                                       const std::optional<std::string>& region) {
    const std::string url =
        environment_("AWS_ENDPOINT_URL_STS")
            .value_or(
                environment_("AWS_ENDPOINT_URL").value_or("https://" + awsHostOf("sts", region.value_or("us-east-1"))));
    const std::string form = fmt::format(
        "Action=AssumeRoleWithWebIdentity&Version=2011-06-15&RoleArn={}&RoleSessionName={}&WebIdentityToken={}",
        urlEncoded(role), urlEncoded(sessionName.value_or(fmt::format("henge-{}", now()))),
        urlEncoded(readToken(tokenFile)));
    const std::string answer = ask({.method = "POST", .url = url, .body = form, .proxy = settings_.proxy}).value_or("");
    return credentialsIn(url, "SessionToken", [&](const char* name) { return xmlText(answer, name); });
}

std::optional<AwsCredentials> AwsServices::containerCredentials() {
    const auto path = environment_("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI");
    const auto url =
        path ? fmt::format("http://{}{}", kEcsAgent, *path) : environment_("AWS_CONTAINER_CREDENTIALS_FULL_URI");
    if (!url) return std::nullopt;
    if (!mayServeContainerCredentials(*url)) {
        fail(ErrorCode::kNotAllowed, "{} is another machine, so it must be called by https.", authorityOf(*url));
    }
    HttpRequest request{.url = *url, .timeout = 5 * kSecond};
    const auto file = environment_("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE");
    if (const auto token = file ? readToken(*file) : environment_("AWS_CONTAINER_AUTHORIZATION_TOKEN")) {
        request.headers = {headerOf("Authorization", *token)};
    }
    return credentialsInJson(*url, ask(std::move(request)));
}

std::optional<HttpRequest> AwsServices::openInstanceSession() {
    if (isSet("AWS_EC2_METADATA_DISABLED")) return std::nullopt;
    const bool usesIpv6 = asciiLower(environment_("AWS_EC2_METADATA_SERVICE_ENDPOINT_MODE").value_or("")) == "ipv6";
    std::string base = environment_("AWS_EC2_METADATA_SERVICE_ENDPOINT")
                           .value_or(usesIpv6 ? "http://[fd00:ec2::254]" : "http://169.254.169.254");
    if (base.ends_with('/')) base.pop_back();
    const auto token = http_.fetch({.method = "PUT",
                                    .url = base + "/latest/api/token",
                                    .headers = {"X-aws-ec2-metadata-token-ttl-seconds: 60", "Content-Length: 0"},
                                    .timeout = kInstanceTimeout,
                                    .maxBodyBytes = kMaxAnswerBytes},
                                   heartbeat_);
    if (!token && token.error().code == ErrorCode::kUnavailable) return std::nullopt;
    HttpRequest session{.url = base + "/latest/meta-data/", .timeout = kInstanceTimeout};
    // Version 1 needs no token. It serves old instances, and containers that the token's answer cannot reach.
    if (token && token->status == 200) {
        session.headers = {headerOf("X-aws-ec2-metadata-token", trimmed(token->body))};
    } else if (isSet("AWS_EC2_METADATA_V1_DISABLED")) {
        fail(ErrorCode::kNotAllowed, "{} gave no token, and AWS_EC2_METADATA_V1_DISABLED is set.", authorityOf(base));
    }
    return session;
}

std::optional<AwsCredentials> AwsServices::instanceCredentials() {
    auto request = openInstanceSession();
    if (!request) return std::nullopt;
    request->url += "iam/security-credentials/";
    const std::string roles = ask(*request).value_or("");
    const std::string_view role = trimmed(std::string_view(roles).substr(0, roles.find('\n')));
    if (role.empty()) return std::nullopt;
    request->url += role;
    return credentialsInJson(request->url, ask(*request));
}

std::optional<std::string> AwsServices::instanceRegion() {
    auto request = openInstanceSession();
    if (!request) return std::nullopt;
    request->url += "placement/region";
    const auto region = ask(*request);
    return region ? std::optional<std::string>(trimmed(*region)) : std::nullopt;
}

bool mayServeContainerCredentials(std::string_view url) {
    if (url.starts_with("https://")) return true;
    const auto address = HostAndPort::parse(authorityOf(url), 80);
    if (!url.starts_with("http://") || !address) return false;
    const std::string& host = address->host;
    const bool isLoopback = host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos;
    return isLoopback || host == "localhost" || host == "::1" || host == kEcsAgent || host == "169.254.170.23" ||
           host == "fd00:ec2::23";
}

}  // namespace henge
