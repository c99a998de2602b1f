#include <gmock/gmock.h>

#include <mutex>
#include <random>

#include "core/net/Gzip.h"
#include "core/net/HttpServer.h"
#include "core/net/ZooKeeperMirror.h"
#include "tests/support/ZooKeeperServer.h"

namespace henge {

namespace {

using testing::HasSubstr;
using Tree = std::map<std::string, std::string>;

/// Keeps what a mirror tells.
class Copy {
public:
    Copy(const std::string& address, const std::vector<ZooKeeperSubtree>& subtrees)
        : mirror_(ZooKeeperAccess{orThrow(ZooKeeperEnsemble::parse(address))}) {
        mirror_.follow(subtrees, {}, [this](const Result<ZooKeeperChanges>& changes) {
            const std::scoped_lock lock(mutex_);
            isLive_ = changes.has_value();
            problem_ = changes ? "" : changes.error().message;
            if (!changes) return;
            for (const auto& [path, node] : changes->nodes) {
                tree_.erase(path);
                if (node) tree_[path] = node->data ? *node->data : node->data.error().message;
            }
        });
    }

    bool becomes(const Tree& expected) {
        return eventually([&] {
            const std::scoped_lock lock(mutex_);
            return isLive_ && tree_ == expected;
        });
    }

    std::string nextProblem() {
        std::string problem;
        eventually([&] {
            const std::scoped_lock lock(mutex_);
            return !(problem = problem_).empty();
        });
        return problem;
    }

private:
    std::mutex mutex_;
    Tree tree_;
    bool isLive_ = false;
    std::string problem_;
    ZooKeeperMirror mirror_;
};

TEST(ZooKeeperEnsemble, ReadsAddressesAsPeopleWriteThem) {
    const ZooKeeperEnsemble ensemble = orThrow(ZooKeeperEnsemble::parse(" zk-1.lan:2182, zk_2 ,[::1]:7/prod/a/ "));
    ASSERT_EQ(ensemble.members.size(), 3);
    EXPECT_EQ(ensemble.members[0].str(), "zk-1.lan:2182");
    EXPECT_EQ(ensemble.members[1].str(), "zk_2:2181");
    EXPECT_EQ(ensemble.members[2].host, "::1");
    EXPECT_EQ(ensemble.members[2].str(), "[::1]:7");
    EXPECT_EQ(ensemble.chroot, "/prod/a");
    for (const char* text :
         {"", ":2181", "a:", "a:0", "a:65536", "a:x", "a,,b", "a b:1", "http://a:1", "u@a:1", "::1", "/a", "a/.."}) {
        const auto result = ZooKeeperEnsemble::parse(text);
        ASSERT_FALSE(result) << text;
        EXPECT_THAT(result.error().message, HasSubstr("is not a ZooKeeper address"));
    }
    EXPECT_EQ(orThrow(normalZooKeeperPath("druid//x/")), "/druid/x");
    EXPECT_EQ(orThrow(normalZooKeeperPath("/")), "");
}

TEST(HostAndPort, WhatItAcceptsIsSafeInAUrlAndReadsBack) {
    std::mt19937 random(1);
    const std::string_view letters = "aa11::[].-/@?# \n%";
    int numAccepted = 0;
    for (int round = 0; round < 50000; ++round) {
        std::string text(random() % 8, ' ');
        for (char& letter : text) letter = letters[random() % letters.size()];
        const auto address = HostAndPort::parse(text);
        if (!address) continue;
        ++numAccepted;
        EXPECT_EQ(address->str().find_first_of("/@?# \n%"), std::string::npos) << text;
        EXPECT_EQ(HostAndPort::parse(address->str()).value().host, address->host) << text;
    }
    EXPECT_GT(numAccepted, 50);
}

TEST(Gzip, InflatesWithinItsLimitAndRefusesEveryCut) {
    const std::string text(100'000, 'z');
    const std::string bytes = gzipped(text);
    EXPECT_EQ(orThrow(inflatedIfGzip(bytes, text.size())), text);
    EXPECT_EQ(orThrow(inflatedIfGzip("plain", 10)), "plain");
    EXPECT_EQ(inflatedIfGzip(bytes, text.size() - 1).error().code, ErrorCode::kOverBudget);
    for (size_t size = 2; size < bytes.size(); ++size) EXPECT_FALSE(inflatedIfGzip(bytes.substr(0, size), text.size()));
}

TEST(ZooKeeperMirror, SaysWhatIsWrongWithEachMember) {
    const auto web = orThrow(HttpServer::start("127.0.0.1", 0, [](const ServerRequest&) { return ServerReply(); }));
    const uint16_t closed = freePort();
    // A label this long is refused before any name server is asked.
    const std::string name = std::string(70, 'x') + ".invalid";
    EXPECT_EQ(
        Copy(fmt::format("127.0.0.1:{},127.0.0.1:{},{}", closed, web->port(), name), {{"/a"}}).nextProblem(),
        fmt::format("Cannot connect to ZooKeeper: 127.0.0.1:{} has nothing listening; 127.0.0.1:{} accepts "
                    "connections but does not answer as a ZooKeeper does; {}:2181 has a name that does not resolve.",
                    closed, web->port(), name));
}

TEST(ZooKeeperMirror, FollowsRandomEditsUnderAChrootPastADeadMember) {
    ZooKeeperServer zooKeeper;
    Copy copy(fmt::format("127.0.0.1:{},{}/chroot", freePort(), zooKeeper.address()), {{"/root", 2}});
    Tree truth;
    ASSERT_TRUE(copy.becomes(truth));
    std::mt19937 random(2);
    const auto remove = [&](const std::string& path) {
        zooKeeper.remove("/chroot" + path);
        truth.erase(path);
    };
    for (int step = 1; step <= 600; ++step) {
        const std::string path = fmt::format("/root/{}/{}", random() % 2, random() % 3);
        if (step % 37 == 0) {
            for (const auto& [leaf, data] : Tree(truth)) remove(leaf);
            for (const char* parent : {"/root/0", "/root/1", "/root"}) remove(parent);
        } else if (random() % 2 == 0) {
            remove(path);
        } else {
            truth[path] = std::to_string(step);
            zooKeeper.put("/chroot" + path, step % 3 == 0 ? gzipped(truth[path]) : truth[path]);
        }
        if (step % 20 == 0) {
            ASSERT_TRUE(copy.becomes(truth)) << "step " << step;
        }
    }
}

TEST(ZooKeeperMirror, CatchesUpAfterARestart) {
    ZooKeeperServer zooKeeper;
    zooKeeper.put("/root/kept", "1");
    zooKeeper.put("/root/gone", "2");
    Copy copy(zooKeeper.address(), {{"/root"}});
    ASSERT_TRUE(copy.becomes({{"/root/kept", "1"}, {"/root/gone", "2"}}));
    zooKeeper.stop();
    EXPECT_THAT(copy.nextProblem(), HasSubstr(zooKeeper.address()));
    zooKeeper.start();
    zooKeeper.remove("/root/gone");
    zooKeeper.put("/root/new", "3");
    EXPECT_TRUE(copy.becomes({{"/root/kept", "1"}, {"/root/new", "3"}}));
}

TEST(ZooKeeperMirror, NoticesASilentServerAndStartsANewSession) {
    ZooKeeperServer zooKeeper;
    zooKeeper.put("/root/a", "1");
    Copy copy(zooKeeper.address(), {{"/root"}});
    ASSERT_TRUE(copy.becomes({{"/root/a", "1"}}));
    zooKeeper.setFrozen(true);
    EXPECT_THAT(copy.nextProblem(), HasSubstr(zooKeeper.address()));
    zooKeeper.setFrozen(false);
    zooKeeper.put("/root/a", "2");
    EXPECT_TRUE(copy.becomes({{"/root/a", "2"}}));
}

TEST(ZooKeeperMirror, ReportsNodesThatItCannotRead) {
    ZooKeeperServer zooKeeper;
    zooKeeper.put("/root/huge", gzipped(std::string(ZooKeeperMirror::kMaxNodeBytes + 1, ' ')));
    zooKeeper.put("/closed", "", false);
    zooKeeper.forbidReading("/closed");
    EXPECT_TRUE(Copy(zooKeeper.address(), {{"/root"}}).becomes({{"/root/huge", "It inflates to more than 16.0 MiB."}}));
    EXPECT_EQ(Copy(zooKeeper.address(), {{"/closed"}}).nextProblem(),
              "ZooKeeper does not let /closed be read without credentials.");
}

}  // namespace

}  // namespace henge
