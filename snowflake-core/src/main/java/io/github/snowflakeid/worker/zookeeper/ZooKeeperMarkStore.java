package io.github.snowflakeid.worker.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.run.OwnClient;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.imps.CuratorFrameworkState;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.OpResult.GetChildrenResult;
import org.apache.zookeeper.OpResult.GetDataResult;
import org.apache.zookeeper.OpResult.SetDataResult;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each entry in a persistent znode, {@code <root>/<namespace>/<key>}, of ZooKeeper 3.6 or later. A call gives up
 * after three seconds, whatever the client's retry policy.
 */
public final class ZooKeeperMarkStore implements MarkStore {

    /** This many entries stay well below ZooKeeper's limit of 1 MB for a packet. */
    private static final int BATCH = 512;

    private static final int ANY_VERSION = -1;
    private static final byte[] NOTHING = {};

    private final String root;
    private final Supplier<CuratorFramework> client;
    private final Supplier<String> description;
    private final @Nullable OwnClient<CuratorFramework> own;
    private volatile boolean answered;

    /**
     * Creates a store on the application's client, with its login, ACL provider, chroot and namespace.
     *
     * @param curator a started client, which the caller closes after the store
     * @param root the path under which everything is kept, such as {@code /snowflake}
     */
    public ZooKeeperMarkStore(CuratorFramework curator, String root) {
        if (curator.getState() != CuratorFrameworkState.STARTED) {
            throw new SettingException("The CuratorFramework is not started.", "Call its start() where you create it.");
        }
        this.root = ZKPaths.makePath(curator.getNamespace(), ZnodeNames.root(root));
        this.client = () -> curator;
        this.description = () -> ZooKeeperFailures.describe(curator);
        this.own = null;
    }

    /**
     * Creates a store with a client of its own, which reads ZooKeeper's system properties for TLS and SASL.
     *
     * @param connectString the servers as {@code host:port,host:port}, and an optional {@code /chroot}
     * @param root the path under which everything is kept, such as {@code /snowflake}
     */
    public ZooKeeperMarkStore(String connectString, String root) {
        this.root = ZnodeNames.root(root);
        this.own = OwnCurator.of(connectString);
        this.client = own::get;
        this.description = () -> ZooKeeperFailures.describe(connectString);
    }

    @Override
    public Map<String, String> readAll(String namespace) {
        String parent = path(namespace);
        return run(call -> {
            call.sync(parent);
            Map<String, String> entries = new HashMap<>();
            if (!(call.read(List.of(Op.getChildren(parent))).get(0) instanceof GetChildrenResult children)) {
                return entries;
            }
            List<String> names = children.getChildren().stream()
                    .filter(ZnodeNames::isEscaped)
                    .toList();
            for (int from = 0; from < names.size(); from += BATCH) {
                List<String> batch = names.subList(from, Math.min(from + BATCH, names.size()));
                List<OpResult> results = call.read(batch.stream()
                        .map(name -> Op.getData(parent + "/" + name))
                        .toList());
                for (int i = 0; i < batch.size(); i++) {
                    if (results.get(i) instanceof GetDataResult entry) {
                        entries.put(ZnodeNames.unescape(batch.get(i)), text(entry));
                    }
                }
            }
            return entries;
        });
    }

    @Override
    public @Nullable String read(String namespace, String key) {
        String path = path(namespace, key);
        OpResult result = run(call -> {
            call.sync(path);
            return call.read(List.of(Op.getData(path))).get(0);
        });
        return result instanceof GetDataResult entry ? text(entry) : null;
    }

    @Override
    public boolean compareAndSet(String namespace, String key, @Nullable String expected, String value) {
        String path = path(namespace, key);
        byte[] data = value.getBytes(UTF_8);
        return run(call -> expected == null ? call.create(path, data) : replace(call, path, expected, data));
    }

    /**
     * A znode that is deleted and made again counts its versions from 0, so a version alone would let a late write hit a
     * stranger's value. The write therefore also requires a witness: a child with a random name, which must be deleted
     * before its parent can be.
     */
    private static boolean replace(ZooKeeperCall call, String path, String expected, byte[] data) throws Exception {
        call.sync(path);
        // The call's time limit ends this loop.
        while (true) {
            List<OpResult> found = call.read(List.of(Op.getChildren(path), Op.getData(path)));
            if (!(found.get(0) instanceof GetChildrenResult witnesses
                    && found.get(1) instanceof GetDataResult entry
                    && text(entry).equals(expected))) {
                return false;
            }
            try {
                if (witnesses.getChildren().isEmpty()) {
                    call.createChild(path + "/" + UUID.randomUUID(), NOTHING);
                    continue;
                }
                call.write(
                        Op.check(path + "/" + witnesses.getChildren().get(0), ANY_VERSION),
                        Op.setData(path, data, entry.getStat().getVersion()));
                return true;
            } catch (KeeperException.BadVersionException | KeeperException.NoNodeException changed) {
                return false;
            }
        }
    }

    /** {@return the leader's time} ZooKeeper tells it only as the time of a write, so this writes an empty znode. */
    @Override
    public Optional<Instant> time() {
        String path = root + "/" + ZnodeNames.CLOCK;
        Op touch = Op.setData(path, NOTHING, ANY_VERSION);
        List<OpResult> results = run(call -> {
            try {
                return call.write(touch);
            } catch (KeeperException.NoNodeException first) {
                call.create(path, NOTHING);
                return call.write(touch);
            }
        });
        return Optional.of(
                Instant.ofEpochMilli(((SetDataResult) results.get(0)).getStat().getMtime()));
    }

    @Override
    public String description() {
        return description.get();
    }

    /** Closes the client if this store created it. */
    @Override
    public void close() {
        if (own != null) {
            own.close();
        }
    }

    private <T> T run(Requests<T> requests) {
        CuratorFramework curator = client.get();
        try {
            try {
                T result = requests.send(new ZooKeeperCall(curator));
                answered = true;
                return result;
            } catch (KeeperException.ConnectionLossException e) {
                if (!answered) {
                    CertificateCheck.check(curator);
                }
                throw e;
            }
        } catch (SettingException e) {
            throw e;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ZooKeeperFailures.explain(e, curator, root, own != null);
        } catch (Exception e) {
            if (own != null && ZooKeeperFailures.mayBeStuck(e)) {
                own.discard(curator);
            }
            throw ZooKeeperFailures.explain(e, curator, root, own != null);
        }
    }

    private String path(String namespace) {
        return root + "/" + ZnodeNames.escape(namespace);
    }

    private String path(String namespace, String key) {
        return path(namespace) + "/" + ZnodeNames.escape(key);
    }

    private static String text(GetDataResult entry) {
        return entry.getData() == null ? "" : new String(entry.getData(), UTF_8);
    }

    private interface Requests<T> {
        T send(ZooKeeperCall call) throws Exception;
    }
}
