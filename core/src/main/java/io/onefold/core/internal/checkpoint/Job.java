package io.onefold.core.internal.checkpoint;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.ForeignFileException;
import io.onefold.core.OnefoldException;
import io.onefold.core.checkpoint.Collectives;
import io.onefold.core.internal.EngineSession;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.PlainBlock;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** One rank in one operation. Beginning it checks that the ranks belong together, and gives them all the same catalog. */
final class Job {
    /** An error that every rank finds at the same step, so that none needs to be told. */
    static final class Refusal extends IOException {
        final OnefoldException reason;

        Refusal(OnefoldException reason) {
            this.reason = reason;
        }

        Refusal(String message) {
            this(new OnefoldException(message));
        }
    }

    /** What each rank says first. Rank 0's {@code fresh} and {@code now} serve for all. */
    private record Hello(
            String request,
            String host,
            Address key,
            int storeRank,
            boolean damaged,
            Id job,
            long version,
            int ranks,
            int digest,
            Id fresh,
            long now) {
        ByteSink encode() {
            return new ByteSink()
                    .text(request)
                    .text(host)
                    .address(key)
                    .varint(storeRank)
                    .u8(damaged ? 1 : 0)
                    .id(job)
                    .varint(version)
                    .varint(ranks)
                    .i32(digest)
                    .id(fresh)
                    .fixed(now, Long.BYTES);
        }

        static Hello readFrom(ByteSource in) throws CorruptDataException {
            return new Hello(
                    in.text(),
                    in.text(),
                    in.address(),
                    in.varint(Integer.MAX_VALUE),
                    in.u8() == 1,
                    in.id(),
                    in.varint(),
                    in.varint(Integer.MAX_VALUE),
                    in.i32(),
                    in.id(),
                    in.fixed(Long.BYTES));
        }
    }

    final Team team;
    final EngineSession session;
    final BlockStore blocks;
    final RankRecord record;

    private final List<Hello> hellos = new ArrayList<>();
    private boolean droppedAShare;

    /** {@code request} says what the rank was asked to do, in words that are the same for the same arguments. */
    Job(Collectives ranks, EngineSession session, BlockStore blocks, String request) throws IOException {
        this.team = new Team(ranks);
        this.session = session;
        this.blocks = blocks;
        record = new RankRecord(session, team.rank);
        Catalog own = record.catalog();
        ByteSink encoded = new ByteSink();
        own.writeTo(encoded);
        Hello hello = new Hello(
                request,
                ranks.host(),
                fingerprint(List.of(Bytes.EMPTY)).getFirst(),
                record.rank(),
                record.isDamaged(),
                own.job(),
                own.version(),
                own.ranks(),
                encoded.view().crc32c(),
                Id.random(new SecureRandom()),
                System.currentTimeMillis());
        for (ByteSource each : team.allGather(hello.encode())) {
            hellos.add(Hello.readFrom(each));
        }
        if (!hellos.get(team.rank).fresh.equals(hello.fresh)) {
            throw new OnefoldException(
                    "the others have heard from an earlier process in its place; start all ranks again");
        }
        int latest = IntStream.range(0, team.size)
                .boxed()
                .max(Comparator.comparingLong(rank -> hellos.get(rank).version))
                .orElseThrow();
        requireOneJob(latest);
        if (hellos.stream().anyMatch(each -> each.version != hello.version || each.digest != hello.digest)) {
            Catalog winner = Catalog.readFrom(team.allReduce(
                    team.rank == latest ? encoded : new ByteSink(),
                    (lower, higher) -> lower.length > 0 ? lower : higher));
            // This must outrank an unfinished commit, whose version only a store that is away may have.
            publish(new Catalog(winner.job(), winner.version() + 2, team.size, winner.entries()));
        }
        droppedAShare |= record.dropUnlistedShares();
    }

    private void requireOneJob(int latest) throws Refusal {
        Hello first = hellos.getFirst();
        for (int rank = 0; rank < team.size; rank++) {
            Hello hello = hellos.get(rank);
            if (!hello.request.equals(first.request)) {
                throw new Refusal("rank 0 was asked to " + first.request + ", and rank " + rank + " to " + hello.request
                        + "; give all the same arguments");
            } else if (!hello.key.equals(first.key)) {
                throw new Refusal("the stores of ranks 0 and " + rank
                        + " are not encrypted with the same master key, so their chunks cannot be compared");
            } else if (hello.version > 0 && hello.ranks != team.size) {
                throw new Refusal("the store of rank " + rank + " belongs to a job of " + hello.ranks
                        + " ranks, and this one has " + team.size);
            } else if (hello.storeRank != rank) {
                throw new Refusal("rank " + rank + " was given the store of rank " + hello.storeRank);
            } else if (hello.version > 0 && !hello.job.equals(hellos.get(latest).job)) {
                throw new Refusal(new ForeignFileException(
                        "the stores of ranks " + latest + " and " + rank + " belong to different jobs"));
            } else if (hello.damaged && hellos.get(latest).version == 0) {
                throw new Refusal(new CorruptDataException(
                        "the list of checkpoints is damaged on rank " + rank + ", and no other rank has one"));
            }
        }
    }

    List<Address> fingerprint(List<Bytes> chunks) {
        return blocks.fingerprints()
                .fingerprint(chunks.stream().map(PlainBlock::data).toList());
    }

    Spread spread(int copies) {
        return new Spread(hellos.stream().map(Hello::host).toList(), copies);
    }

    /** An id for a new checkpoint, the same on all ranks. */
    Id freshId() {
        return hellos.getFirst().fresh;
    }

    Instant startTime() {
        return Instant.ofEpochMilli(hellos.getFirst().now);
    }

    boolean droppedAShare() {
        return droppedAShare;
    }

    /** Commits these as the job's checkpoints. Call it only once all ranks have their shares of them on disk. */
    void commit(List<Catalog.Entry> entries) throws IOException {
        Catalog old = record.catalog();
        try {
            // A rank that fails in this wait cannot know whether another got through it.
            team.barrier();
            publish(new Catalog(old.version() == 0 ? freshId() : old.job(), old.version() + 1, team.size, entries));
            droppedAShare |= record.dropUnlistedShares();
        } catch (IOException e) {
            throw new OnefoldException(
                    e.getMessage() + "; the change may be committed all the same, which a listing will show", e);
        }
    }

    private void publish(Catalog catalog) throws IOException {
        record.setCatalog(catalog);
        team.barrier();
    }
}
