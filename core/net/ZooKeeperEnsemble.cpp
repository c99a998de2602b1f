#include "core/net/ZooKeeperEnsemble.h"

#include <fmt/format.h>
#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <condition_variable>
#include <cstring>
#include <memory>
#include <mutex>
#include <thread>

#include "core/base/Text.h"

namespace henge {

namespace {

constexpr uint16_t kDefaultPort = 2181;

struct Survey {
    std::mutex mutex;
    std::condition_variable_any changed;
    std::optional<HostAndPort> found;
    /// For each member, the verdict if it gets no further.
    std::vector<std::string> faults;
    size_t numEnded = 0;
};

/// Empty if it is serving. Every ZooKeeper answers "srvr", if only to say that the command is not allowed.
std::string faultOfPeer(int socket) {
    std::array<char, 256> bytes{};
    send(socket, "srvr", 4, MSG_NOSIGNAL);
    const ssize_t size = recv(socket, bytes.data(), bytes.size(), MSG_WAITALL);
    if (size < 0 && errno == EAGAIN) return "accepts connections but does not answer as a ZooKeeper does";
    if (size <= 0) return "hangs up without an answer, so it is not a ZooKeeper, wants TLS or has too many clients";
    const std::string reply = asciiLower({bytes.data(), static_cast<size_t>(size)});
    if (reply.find("not currently serving") != std::string::npos)
        return "is a ZooKeeper that is starting or has no quorum";
    const bool isZooKeeper = reply.find("keeper version") != std::string::npos || reply.starts_with("srvr is not");
    return isZooKeeper ? "" : "answers, but is not a ZooKeeper";
}

template <class Note>
std::optional<HostAndPort> probe(const HostAndPort& member, Millis patience, Note noteFault) {
    const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* first = nullptr;
    if (getaddrinfo(member.host.c_str(), std::to_string(member.port).c_str(), &hints, &first) != 0) return std::nullopt;
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> addresses(first, freeaddrinfo);

    for (const addrinfo* address = first; address; address = address->ai_next) {
        noteFault("does not answer");
        const int peer = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
        // Half, so that a name's next address gets its turn.
        const timeval limit{.tv_sec = patience / 2 / kSecond, .tv_usec = patience / 2 % kSecond * 1000};
        for (const int option : {SO_SNDTIMEO, SO_RCVTIMEO}) setsockopt(peer, SOL_SOCKET, option, &limit, sizeof limit);
        std::string fault = "does not answer";
        if (connect(peer, address->ai_addr, address->ai_addrlen) == 0) {
            fault = faultOfPeer(peer);
        } else if (errno == ECONNREFUSED) {
            fault = "has nothing listening";
        } else if (errno != EINPROGRESS) {
            fault = fmt::format("cannot be reached ({})", asciiLower(std::strerror(errno)));
        }
        close(peer);
        if (fault.empty()) {
            std::array<char, NI_MAXHOST> host{};
            getnameinfo(address->ai_addr, address->ai_addrlen, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
            return HostAndPort{host.data(), member.port};
        }
        noteFault(std::move(fault));
    }
    return std::nullopt;
}

}  // namespace

Result<std::string> normalZooKeeperPath(std::string_view text) {
    std::string path;
    for (const std::string_view part : split(text, '/')) {
        if (part == "." || part == ".." || printable(part) != part) {
            return failed(ErrorCode::kInvalidInput, "\"{}\" is not a ZooKeeper path.", printable(text));
        }
        if (!part.empty()) path.append("/").append(part);
    }
    return path;
}

Result<ZooKeeperEnsemble> ZooKeeperEnsemble::parse(std::string_view text) {
    text = trimmed(text);
    const auto malformed = failed(ErrorCode::kInvalidInput,
                                  "\"{}\" is not a ZooKeeper address; write HOST:PORT, or several with commas between.",
                                  printable(shortened(text, 200)));
    const std::string_view hosts = text.substr(0, text.find('/'));
    ZooKeeperEnsemble ensemble;
    for (const std::string_view part : split(hosts, ',')) {
        const auto member = HostAndPort::parse(trimmed(part), kDefaultPort);
        if (!member) return malformed;
        ensemble.members.push_back(*member);
    }
    const Result<std::string> chroot = normalZooKeeperPath(text.substr(hosts.size()));
    if (ensemble.members.empty() || !chroot) return malformed;
    ensemble.chroot = *chroot;
    return ensemble;
}

Result<HostAndPort> ZooKeeperEnsemble::findServingMember(Millis patience, const std::stop_token& stop) const {
    const auto survey = std::make_shared<Survey>();
    survey->faults.assign(members.size(), "has a name that does not resolve");
    for (size_t i = 0; i < members.size(); ++i) {
        // Detached, because a name lookup cannot be interrupted.
        std::thread([survey, i, patience, member = members[i]] {
            auto found = probe(member, patience, [&](std::string fault) {
                const std::scoped_lock lock(survey->mutex);
                survey->faults[i] = std::move(fault);
            });
            const std::scoped_lock lock(survey->mutex);
            if (!survey->found) survey->found = std::move(found);
            ++survey->numEnded;
            survey->changed.notify_one();
        }).detach();
    }
    std::unique_lock lock(survey->mutex);
    survey->changed.wait_for(lock, stop, std::chrono::milliseconds(patience),
                             [&] { return survey->found || survey->numEnded == members.size(); });
    if (survey->found) return *survey->found;

    std::vector<std::string> clauses(members.size());
    for (size_t i = 0; i < members.size(); ++i) clauses[i] = members[i].str() + " " + survey->faults[i];
    return failed(ErrorCode::kUnavailable, "Cannot connect to ZooKeeper: {}.", fmt::join(clauses, "; "));
}

}  // namespace henge
