package io.onefold.server.internal.cluster.shelf;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.work.Clockwork;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Fragments that are arriving in pieces. A piece may come twice. */
final class Uploads {
    private static final int MAX_OPEN = 1024;
    private static final Duration ABANDONED = Duration.ofMinutes(1);

    private final Clockwork clock;
    private final Map<Id, Upload> open = new ConcurrentHashMap<>();

    private static final class Upload {
        final NodeDisk disk;
        final String name;
        final ReentrantLock lock = new ReentrantLock();
        Device.@Nullable OutputFile file;
        long size;
        boolean ended;
        volatile long wantedUntil;

        Upload(NodeDisk disk, Id id, long wantedUntil) {
            this.disk = disk;
            this.wantedUntil = wantedUntil;
            name = NodeDisk.DRAFTS + "/" + id;
        }
    }

    Uploads(Clockwork clock) {
        this.clock = clock;
    }

    /** Takes a piece. With the last, the fragment becomes durable. */
    void take(NodeDisk disk, Put put, Guard guard) throws IOException {
        if (put.offset() == 0 && open.size() < MAX_OPEN) {
            open.putIfAbsent(put.upload(), new Upload(disk, put.upload(), clock.after(ABANDONED)));
        }
        Upload upload = open.get(put.upload());
        if (upload == null) {
            throw unknown();
        }
        upload.wantedUntil = clock.after(ABANDONED);
        upload.lock.lock();
        try {
            if (upload.ended || put.offset() > upload.size) {
                throw unknown();
            }
            if (put.offset() == upload.size) {
                append(upload, put, guard);
            }
        } finally {
            upload.lock.unlock();
        }
    }

    private static StoreUnavailableException unknown() {
        return new StoreUnavailableException("the node has no room for the upload, or no longer knows it");
    }

    private void append(Upload upload, Put put, Guard guard) throws IOException {
        boolean goesOn = false;
        try {
            Device.OutputFile file =
                    upload.file != null ? upload.file : upload.disk.device().create(upload.name);
            upload.file = file;
            file.append(put.bytes());
            upload.size += put.bytes().length();
            if (put.last()) {
                file.sync();
                upload.disk.files.adopt(upload.name, put.fragment(), guard);
            }
            goesOn = !put.last();
        } finally {
            if (!goesOn) {
                end(put.upload(), upload);
            }
        }
    }

    private void end(Id id, Upload upload) throws IOException {
        upload.lock.lock();
        try (Device.OutputFile file = upload.ended ? null : upload.file) {
            if (file != null) {
                upload.disk.device().delete(upload.name);
            }
        } finally {
            upload.ended = true;
            open.remove(id, upload);
            upload.lock.unlock();
        }
    }

    /** Drops those whose senders have fallen silent, or all. */
    void expire(boolean all) throws IOException {
        for (Map.Entry<Id, Upload> entry : open.entrySet()) {
            if (all || clock.isPast(entry.getValue().wantedUntil)) {
                end(entry.getKey(), entry.getValue());
            }
        }
    }
}
