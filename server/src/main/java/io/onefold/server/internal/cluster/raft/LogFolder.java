package io.onefold.server.internal.cluster.raft;

import io.onefold.core.OnefoldException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.device.FolderDevice;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.server.storage.RaftStorageDirectory;
import org.apache.ratis.util.SizeInBytes;

/** The files of one node's log: ours at the top, and Ratis's in a folder named for the group. Ratis syncs no directory, so we do. */
final class LogFolder implements Closeable {
    static final String IDENTITY = "identity";
    private static final String SNAPSHOT = "snapshot";
    /** A leader's snapshot, which is to replace the whole log. */
    private static final String RECEIVED = "snapshot-received";
    /** Exists while it is no loss that there is no segment. */
    private static final String EMPTY = "log-is-empty";

    private static final Pattern SEGMENT = Pattern.compile("log_(?:inprogress_)?([0-9]+)(?:-[0-9]+)?");

    private final Path path;
    private final Device device;
    private final Closeable lock;
    private final String home;
    private final String current;
    private Set<String> syncedNames = Set.of();

    LogFolder(Path path, RaftGroupId group) throws IOException {
        this.path = path;
        this.device = new FolderDevice(path);
        this.home = group.getUuid().toString();
        this.current = home + "/" + RaftStorageDirectory.CURRENT_DIR_NAME;
        this.lock = device.lock();
    }

    Path path() {
        return path;
    }

    Path snapshotFile() {
        return path.resolve(SNAPSHOT);
    }

    /** The identity is written last, so a crash leaves a folder that can be formatted again. */
    Identity format(Identity identity) throws IOException {
        if (exists(IDENTITY) || exists(SNAPSHOT) || !segments().isEmpty()) {
            throw new OnefoldException(path + " already holds a cluster's log");
        }
        try (RaftStorage storage = RaftStorage.newBuilder()
                .setDirectory(path.resolve(home).toFile())
                .setOption(RaftStorage.StartupOption.FORMAT)
                .setStorageFreeSpaceMin(SizeInBytes.ZERO)
                .build()) {
            storage.initialize();
        }
        device.sync(current);
        device.sync(home);
        write(EMPTY, Bytes.EMPTY);
        write(IDENTITY, identity.encode());
        return identity;
    }

    Identity reopen(Id group, String self) throws IOException {
        Identity found = Identity.decode(read(IDENTITY), device.describe(IDENTITY));
        if (!found.group().equals(group)) {
            throw new OnefoldException(
                    path + " holds the log of another cluster, " + found.group() + ", not of " + group);
        }
        if (!found.self().equals(self)) {
            throw new OnefoldException(path + " holds the log of another node, " + found.self() + ", not of " + self);
        }
        Identity next = found.nextRun();
        write(IDENTITY, next.encode());
        return next;
    }

    /** Makes the files ready for Ratis, which would take a missing log for an empty one, and returns the snapshot. */
    Optional<Snapshot> recover() throws IOException {
        if (exists(RECEIVED)) {
            write(EMPTY, Bytes.EMPTY);
            for (String segment : segments().values()) {
                device.delete(segment);
            }
            device.sync(current);
            device.rename(RECEIVED, SNAPSHOT);
            device.sync("");
        }
        Optional<Snapshot> snapshot = exists(SNAPSHOT)
                ? Optional.of(Snapshot.decode(read(SNAPSHOT), device.describe(SNAPSHOT)))
                : Optional.empty();
        NavigableMap<Long, String> segments = segments();
        long firstNeeded = snapshot.map(each -> each.last().getIndex() + 1).orElse(0L);
        if (!exists(current + "/raft-meta")
                || (segments.isEmpty() ? !exists(EMPTY) : segments.firstKey() > firstNeeded)) {
            throw gone(path);
        }
        for (String segment : segments.values()) {
            SegmentCheck.mend(path.resolve(segment), segment.contains("inprogress"));
        }
        if (!segments.isEmpty()) {
            // Ratis takes all that it can read for durable.
            device.sync(segments.lastEntry().getValue());
        }
        // Ratis's own copy of the group has no checksum, and a failure to write it is ignored.
        if (snapshot.isPresent()) {
            write(current + "/raft-meta.conf", snapshot.get().group());
        } else {
            device.delete(current + "/raft-meta.conf");
        }
        device.sync(current);
        return snapshot;
    }

    static OnefoldException gone(Path path) {
        return new OnefoldException(
                "The cluster's log in " + path
                        + " is missing, wholly or in part. This node has forgotten what it promised, and must be replaced:"
                        + " empty its folders and start it again. If most nodes have lost their logs, see 'onefold cluster recover'");
    }

    void save(Bytes snapshot) throws IOException {
        write(SNAPSHOT, snapshot);
    }

    /** Takes effect in {@link #recover}, so Ratis must be stopped. */
    void replaceLogBy(Bytes snapshot) throws IOException {
        write(RECEIVED, snapshot);
    }

    /** Called once an entry is committed, and so will never be truncated. */
    void logIsNotEmpty() throws IOException {
        if (device.delete(EMPTY)) {
            device.sync("");
        }
    }

    /** Makes the term and the vote durable, which Ratis stores by renaming a file. */
    void syncVote() throws IOException {
        device.sync(current);
    }

    synchronized void syncNewSegments() throws IOException {
        Set<String> names = Set.copyOf(device.list(current));
        if (!names.equals(syncedNames)) {
            // A segment that was truncated has a new name too, and Ratis has not synced it.
            for (String name : names) {
                if (!syncedNames.contains(name) && SEGMENT.matcher(name).matches()) {
                    device.sync(current + "/" + name);
                }
            }
            device.sync(current);
            syncedNames = names;
        }
    }

    long logBytes() throws IOException {
        return segments().values().stream()
                .mapToLong(name -> path.resolve(name).toFile().length())
                .sum();
    }

    private NavigableMap<Long, String> segments() throws IOException {
        NavigableMap<Long, String> byFirstIndex = new TreeMap<>();
        for (String name : device.list(current)) {
            Matcher matcher = SEGMENT.matcher(name);
            if (matcher.matches()) {
                byFirstIndex.put(Long.parseLong(matcher.group(1)), current + "/" + name);
            }
        }
        return byFirstIndex;
    }

    private boolean exists(String name) {
        return Files.exists(path.resolve(name));
    }

    private Bytes read(String name) throws IOException {
        return Bytes.of(Files.readAllBytes(path.resolve(name)));
    }

    private void write(String name, Bytes bytes) throws IOException {
        String draft = name + ".new";
        device.delete(draft);
        try (Device.OutputFile file = device.create(draft)) {
            file.append(bytes);
            file.sync();
        }
        device.rename(draft, name);
        device.sync("");
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
