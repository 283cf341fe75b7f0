package io.github.snowflakeid.worker.zookeeper;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.proto.CreateRequest;

/**
 * The requests of one call of the store, under one time limit. They go to Curator's ZooKeeper handle in the background,
 * so no retry policy can prolong a call, or send a write twice and report the copy's failure.
 */
final class ZooKeeperCall {

    static final Duration LIMIT = Duration.ofSeconds(3);

    private final long deadline = System.nanoTime() + LIMIT.toNanos();
    private final CuratorFramework curator;
    private final ZooKeeper handle;

    ZooKeeperCall(CuratorFramework curator) throws Exception {
        this.curator = curator;
        if (curator.getZookeeperClient().getZooKeeper().getState() == ZooKeeper.States.AUTH_FAILED) {
            throw KeeperException.create(Code.AUTHFAILED);
        }
        if (!curator.blockUntilConnected((int) LIMIT.toMillis(), TimeUnit.MILLISECONDS)) {
            throw KeeperException.create(Code.CONNECTIONLOSS);
        }
        this.handle = curator.getZookeeperClient().getZooKeeper();
    }

    /** Returns once our server has caught up with the leader. */
    void sync(String path) throws Exception {
        CompletableFuture<Integer> reply = new CompletableFuture<>();
        handle.sync(path, (code, ignored, context) -> reply.complete(code), null);
        require(await(reply), path);
    }

    /** Returns one result for each read, which is an {@code ErrorResult} where there is no such znode. */
    List<OpResult> read(List<Op> reads) throws Exception {
        List<OpResult> results = send(reads).results();
        for (int i = 0; i < results.size(); i++) {
            if (results.get(i) instanceof OpResult.ErrorResult error && error.getErr() != Code.NONODE.intValue()) {
                require(error.getErr(), reads.get(i).getPath());
            }
        }
        return results;
    }

    /** Does all of the writes or none. */
    List<OpResult> write(Op... writes) throws Exception {
        Reply reply = send(List.of(writes));
        require(reply.code(), writes[writes.length - 1].getPath());
        return reply.results();
    }

    /** Creates a znode and any missing parents, and returns false if it exists. */
    boolean create(String path, byte[] data) throws Exception {
        try {
            return createChild(path, data);
        } catch (KeeperException.NoNodeException e) {
            String parent = ZKPaths.getPathAndNode(path).getPath();
            if (parent.equals("/")) {
                throw ZooKeeperFailures.missingChroot(curator);
            }
            create(parent, new byte[0]);
            return createChild(path, data);
        }
    }

    /** Creates a znode with the ACL that the application's provider gives it, and returns false if it exists. */
    boolean createChild(String path, byte[] data) throws Exception {
        // The path holds Curator's namespace already, and a client that has one would block while it creates that.
        Op model = curator.usingNamespace(null)
                .transactionOp()
                .create()
                .forPath(path)
                .get();
        try {
            write(Op.create(path, data, ((CreateRequest) model.toRequestRecord()).getAcl(), CreateMode.PERSISTENT));
            return true;
        } catch (KeeperException.NodeExistsException e) {
            return false;
        }
    }

    private Reply send(List<Op> operations) throws Exception {
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        handle.multi(
                operations,
                (code, path, context, results) ->
                        reply.complete(new Reply(code, results == null ? List.of() : results)),
                null);
        Reply answer = await(reply);
        if (answer.results().isEmpty()) {
            require(answer.code(), operations.get(0).getPath());
        }
        return answer;
    }

    private <T> T await(CompletableFuture<T> reply) throws InterruptedException, ExecutionException, TimeoutException {
        return reply.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    }

    private static void require(int code, String path) throws KeeperException {
        if (code != Code.OK.intValue()) {
            throw KeeperException.create(Code.get(code), path);
        }
    }

    private record Reply(int code, List<OpResult> results) {}
}
