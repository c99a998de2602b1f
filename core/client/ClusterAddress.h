#pragma once

#include <array>
#include <string>
#include "core/base/Result.h"

namespace henge {

/// How to reach a cluster, as a person gave it. It may hold secrets, so it is never printed or stored whole.
struct ClusterAddress {
    /// "HOST:PORT[,...][/CHROOT]"
    std::string zooKeeper;
    /// druid.zk.paths.base
    std::string basePath = "/druid";
    /// A Coordinator's or a Router's, in place of `zooKeeper`.
    std::string url;

    std::string user;
    std::string zooKeeperUser;
    /// PEM files.
    std::string authorityFile;
    std::string certificateFile;
    std::string keyFile;
    /// "HOST:PORT"
    std::string socksProxy;
    /// As AddressMap reads them.
    std::string mappings;

    std::string password;
    std::string zooKeeperPassword;
    std::string keyPassword;

    /// Of the saved profile that this is, if any.
    std::string profileName;
    std::string profileColor;

    bool operator==(const ClusterAddress&) const = default;
};

/// A part of an address that is no secret. Its name is the option of both programs, and the member in a profile.
struct AddressSetting {
    const char* name;
    std::string ClusterAddress::* value;
    const char* valueName;
    const char* description;

    bool isSetIn(const ClusterAddress& address) const { return address.*value != ClusterAddress().*value; }
};

inline constexpr std::array<AddressSetting, 10> kAddressSettings{{
    {"zk", &ClusterAddress::zooKeeper, "HOST:PORT[,...]", "The cluster's ZooKeeper"},
    {"base-path", &ClusterAddress::basePath, "PATH", "The cluster's druid.zk.paths.base (default /druid)"},
    {"url", &ClusterAddress::url, "URL", "A Router or Coordinator, in place of ZooKeeper"},
    {"user", &ClusterAddress::user, "NAME", "For Basic auth, with the password in HENGE_PASSWORD"},
    {"zk-user", &ClusterAddress::zooKeeperUser, "NAME", "For digest auth, with the password in HENGE_ZK_PASSWORD"},
    {"ca-file", &ClusterAddress::authorityFile, "FILE", "Trust this certificate authority (PEM)"},
    {"cert-file", &ClusterAddress::certificateFile, "FILE", "Show this client certificate (PEM)"},
    {"key-file", &ClusterAddress::keyFile, "FILE", "Its key, with any passphrase in HENGE_KEY_PASSWORD"},
    {"socks", &ClusterAddress::socksProxy, "HOST:PORT", "A SOCKS5 proxy for HTTP; it does not carry ZooKeeper"},
    {"map", &ClusterAddress::mappings, "FROM=TO", "Connect to TO in place of the address FROM; may be repeated"},
}};

struct AddressSecret {
    /// The environment variable that may hold it.
    const char* variable;
    std::string ClusterAddress::* value;
    /// It is of use only if this is set.
    std::string ClusterAddress::* owner;
    bool isRequired;
};

inline constexpr std::array<AddressSecret, 3> kAddressSecrets{{
    {"HENGE_PASSWORD", &ClusterAddress::password, &ClusterAddress::user, true},
    {"HENGE_ZK_PASSWORD", &ClusterAddress::zooKeeperPassword, &ClusterAddress::zooKeeperUser, true},
    {"HENGE_KEY_PASSWORD", &ClusterAddress::keyPassword, &ClusterAddress::certificateFile, false},
}};

/// Fills in the secrets that it lacks and has a use for.
ClusterAddress withEnvironmentSecrets(ClusterAddress address);

/// Fails if a user has no password, and names the variable to set.
Result<> checkSecrets(const ClusterAddress& address);

/// As "scheme://host:port[/prefix]". It takes the address of Druid's web console as a browser shows it.
Result<std::string> normalClusterUrl(std::string_view text);

/// The same for every way to write one address. It fails for an address that is not well formed.
Result<std::string> keyOf(const ClusterAddress& address);

}  // namespace henge
