package io.onefold.core.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.NoSuchBlobException;
import io.onefold.core.checkpoint.CheckpointInfo;
import io.onefold.core.checkpoint.Collectives;
import io.onefold.core.checkpoint.DumpReport;
import io.onefold.core.checkpoint.Restored;
import io.onefold.core.internal.Engine;
import io.onefold.core.internal.EngineSession;
import io.onefold.core.internal.checkpoint.Catalog.Entry;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a rank can be asked to do. A failure on one rank ends the operation on all. */
public final class Operations {
    private static final int MAX_NAME_BYTES = 255;

    private record Info(String name, Instant created, int copies, long sizeBytes, List<Integer> lostRanks)
            implements CheckpointInfo {}

    private record Result(List<ByteBuffer> buffers, long sizeBytes, long missingCopies, Optional<String> healingFailure)
            implements Restored {}

    private interface Work<T> {
        T run(Job job) throws IOException;
    }

    private Operations() {}

    public static DumpReport dump(
            Engine store, Collectives ranks, DumpSettings settings, String name, int copies, State.Source source)
            throws IOException {
        String request = "dump '%s' with %d copies, %s".formatted(name, copies, describe(settings));
        return together(store, ranks, request, job -> {
            if (name.isEmpty() || !UTF_8.newEncoder().canEncode(name) || name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
                throw new Job.Refusal("a checkpoint's name must be valid text of 1 to 255 bytes in UTF-8");
            }
            if (copies < 1 || copies > job.team.size) {
                throw new Job.Refusal("a job of " + job.team.size + " ranks can keep from 1 to " + job.team.size
                        + " copies, not " + copies);
            }
            job.team.watcher = settings.watcher();
            try (State state = source.open()) {
                return Dump.run(job, state, settings, name, copies);
            }
        });
    }

    public static Restored restore(
            Engine store, Collectives ranks, DumpSettings settings, String name, State.Target target)
            throws IOException {
        return together(store, ranks, "restore '%s' with %s".formatted(name, describe(settings)), job -> {
            Entry entry = job.record
                    .catalog()
                    .find(name)
                    .orElseThrow(
                            () -> new Job.Refusal(new NoSuchBlobException("there is no checkpoint '" + name + "'")));
            job.team.watcher = settings.watcher();
            ManifestFetch manifests = new ManifestFetch(job, entry);
            Manifest manifest = manifests.run();
            try (State state = target.create(manifest.chunks().sizes)) {
                new ChunkFetch(job, manifest, state).run();
                long missing = 0;
                String failure = null;
                try {
                    Dump again = new Dump(job, state, manifest.chunks(), entry.copies(), entry, manifest, true);
                    missing = job.team.sum(again.missingCopies() + entry.copies() - manifests.copies());
                    if (missing > 0) {
                        again.commit(settings, withFreshId(job, entry));
                    }
                } catch (IOException e) {
                    failure = Team.abort(ranks, e);
                }
                return new Result(state.finish(), manifest.chunks().sizeBytes(), missing, Optional.ofNullable(failure));
            }
        });
    }

    private static List<Entry> withFreshId(Job job, Entry old) {
        Entry healed = new Entry(job.freshId(), old.name(), old.created(), old.copies(), old.sizeBytes());
        return job.record.catalog().entries().stream()
                .map(entry -> entry.equals(old) ? healed : entry)
                .toList();
    }

    public static List<CheckpointInfo> list(Engine store, Collectives ranks) throws IOException {
        return together(store, ranks, "list the checkpoints", job -> {
            List<Entry> entries = job.record.catalog().entries();
            ByteSink own = new ByteSink();
            entries.forEach(entry -> own.u8(job.record.share(entry.id()) == null ? 0 : 1));
            List<ByteSource> shares = job.team.allGather(own);
            List<CheckpointInfo> infos = new ArrayList<>();
            for (Entry entry : entries) {
                List<Integer> lost = new ArrayList<>();
                for (int rank = 0; rank < shares.size(); rank++) {
                    if (shares.get(rank).u8() == 0) {
                        lost.add(rank);
                    }
                }
                infos.add(
                        new Info(entry.name(), entry.created(), entry.copies(), entry.sizeBytes(), List.copyOf(lost)));
            }
            return List.copyOf(infos);
        });
    }

    public static boolean delete(Engine store, Collectives ranks, String name) throws IOException {
        return together(store, ranks, "delete '" + name + "'", job -> {
            Catalog catalog = job.record.catalog();
            boolean exists = catalog.find(name).isPresent();
            if (exists) {
                job.commit(catalog.entries().stream()
                        .filter(entry -> !entry.name().equals(name))
                        .toList());
            }
            return exists;
        });
    }

    private static String describe(DumpSettings settings) {
        return "chunks of " + settings.chunkBytes() + " bytes and " + settings.frequentChunks() + " frequent ones";
    }

    private static <T> T together(Engine store, Collectives ranks, String request, Work<T> work) throws IOException {
        try (EngineSession session = store.session()) {
            return work.run(new Job(ranks, session, store.blocks(), request));
        } catch (Job.Refusal refusal) {
            throw refusal.reason;
        } catch (IOException | RuntimeException | Error e) {
            Team.abort(ranks, e);
            throw e;
        }
    }
}
