#include "tests/support/ZooKeeperServer.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <zookeeper/zookeeper.h>

#include <csignal>
#include <thread>

#include "core/base/Result.h"
#include "core/base/Time.h"
#include "core/net/HttpServer.h"
#include "core/net/ZooKeeperEnsemble.h"

namespace henge {

struct ZooKeeperServer::Session {
    explicit Session(const std::string& address)
        : handle(zookeeper_init(address.c_str(), nullptr, 120'000, nullptr, nullptr, 0)) {}
    ~Session() { zookeeper_close(handle); }

    /// Repeats `call` while the connection is down, and returns whether it gave ZOK and not `tolerated`.
    static bool run(const std::function<int()>& call, int tolerated = ZOK) {
        int code = ZOK;
        eventually([&] { return (code = call()) != ZCONNECTIONLOSS && code != ZOPERATIONTIMEOUT; });
        if (code != ZOK && code != tolerated) fail(ErrorCode::kIo, "ZooKeeper says: {}.", zerror(code));
        return code == ZOK;
    }

    zhandle_t* handle;
};

ZooKeeperServer::ZooKeeperServer() : port_(freePort()) {
    writeFile(
        folder_.path() / "zoo.cfg",
        fmt::format("tickTime=2000\nmaxSessionTimeout=120000\ndataDir={}\nclientPort={}\nclientPortAddress=127.0.0.1\n"
                    "admin.enableServer=false\nforceSync=no\npreAllocSize=1024\n",
                    folder_.path().string(), port_));
    start();
    zoo_set_debug_level(ZooLogLevel{});
    session_ = std::make_unique<Session>(address());
}

ZooKeeperServer::~ZooKeeperServer() {
    stop();
    session_.reset();
}

std::string ZooKeeperServer::address() const { return fmt::format("127.0.0.1:{}", port_); }

void ZooKeeperServer::start() {
    const Path settings = folder_.path() / "zoo.cfg";
    const Path log = folder_.path() / "log";
    process_ = fork();
    if (process_ < 0) fail(ErrorCode::kIo, "Cannot start a process.");
    if (process_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);  // A test that crashes leaves no server behind.
        const int output = open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
        dup2(output, STDOUT_FILENO);
        dup2(output, STDERR_FILENO);
        closefrom(STDERR_FILENO + 1);
        execl(HENGE_JAVA, "java", "-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp",
              HENGE_ZOOKEEPER_CLASS_PATH, "org.apache.zookeeper.server.ZooKeeperServerMain", settings.c_str(), nullptr);
        _exit(1);
    }
    const ZooKeeperEnsemble ensemble = orThrow(ZooKeeperEnsemble::parse(address()));
    if (!eventually([&] { return ensemble.findServingMember(kSecond, {}).has_value(); })) {
        stop();
        fail(ErrorCode::kIo, "ZooKeeper did not start:\n{}", readFile(log));
    }
}

void ZooKeeperServer::stop() {
    if (process_ <= 0) return;
    kill(process_, SIGKILL);
    waitpid(std::exchange(process_, 0), nullptr, 0);
}

void ZooKeeperServer::forgetEverything() { std::filesystem::remove_all(folder_.path() / "version-2"); }

void ZooKeeperServer::setFrozen(bool isFrozen) const {
    if (process_ > 0) kill(process_, isFrozen ? SIGSTOP : SIGCONT);
}

void ZooKeeperServer::put(const std::string& path, const std::string& data, bool isEphemeral) {
    const auto create = [&](const std::string& where, std::string_view bytes, int mode) {
        const auto call = [&] {
            return zoo_create(session_->handle, where.c_str(), bytes.data(), static_cast<int>(bytes.size()),
                              &ZOO_OPEN_ACL_UNSAFE, mode, nullptr, 0);
        };
        return Session::run(call, ZNODEEXISTS);
    };
    for (size_t slash = path.find('/', 1); slash != std::string::npos; slash = path.find('/', slash + 1)) {
        create(path.substr(0, slash), "", ZOO_PERSISTENT);
    }
    if (create(path, data, isEphemeral ? ZOO_EPHEMERAL : ZOO_PERSISTENT)) return;
    Session::run(
        [&] { return zoo_set(session_->handle, path.c_str(), data.data(), static_cast<int>(data.size()), -1); });
}

void ZooKeeperServer::remove(const std::string& path) {
    Session::run([&] { return zoo_delete(session_->handle, path.c_str(), -1); }, ZNONODE);
}

void ZooKeeperServer::forbidReading(const std::string& path) {
    ACL entry{ZOO_PERM_ALL & ~ZOO_PERM_READ, ZOO_ANYONE_ID_UNSAFE};
    const ACL_vector list{1, &entry};
    Session::run([&] { return zoo_set_acl(session_->handle, path.c_str(), -1, &list); });
}

uint16_t freePort() {
    // Below the ports that the system hands out, so that no connection takes it while a server restarts. Tests run side
    // by side, so a process claims a block of ports by listening on its first.
    constexpr int kBlock = 20;
    static std::vector<std::unique_ptr<HttpServer>> claims;
    static auto next = static_cast<uint16_t>(21000 + getpid() % 400 * kBlock);
    for (;; ++next) {
        auto server = HttpServer::start("127.0.0.1", next, [](const ServerRequest&) { return ServerReply{404}; });
        if (next % kBlock != 0) {
            if (server) return next++;
        } else if (server) {
            claims.push_back(std::move(*server));
        } else {
            next += kBlock - 1;
        }
    }
}

bool eventually(const std::function<bool()>& condition) {
    for (const Stopwatch stopwatch; stopwatch.elapsedMillis() < kMinute;) {
        if (condition()) return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return false;
}

}  // namespace henge
