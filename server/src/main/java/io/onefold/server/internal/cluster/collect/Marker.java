package io.onefold.server.internal.cluster.collect;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.block.BlockReader;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.internal.storage.IndexEntry;
import io.onefold.core.internal.work.Task;
import io.onefold.server.internal.cluster.index.Copies;
import io.onefold.server.internal.cluster.pack.PackParts;
import io.onefold.server.internal.cluster.rpc.Jobs;
import io.onefold.server.internal.cluster.rpc.Wire;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.ReentrantLock;

/** Marks the addresses of this steward's groups, and offers what they refer to to theirs. */
final class Marker {
    /** What a block that cannot be followed means. */
    enum Mode {
        /** Under the roots it ends the collection. */
        ROOTS,
        /** Under a pin, one that is not indexed belongs to a write that is unfinished or has failed. */
        PINS,
        /** It is reported, as is any block that cannot be read. */
        CHECK
    }

    /** @param handled how many offers it has dealt with so far */
    record Progress(long handled, long liveBlocks, Report findings) {}

    private final Marks marks;
    private final Scratch scratch;
    private final PackParts parts;
    private final BlockReader reader;
    private final Spool offers;
    private final ReentrantLock working = new ReentrantLock();
    private long handled;
    private long liveBlocks;
    private Report findings = Report.NONE;
    private boolean failed;

    Marker(Marks marks, Scratch scratch, PackParts parts, BlockReader reader) {
        this.marks = marks;
        this.scratch = scratch;
        this.parts = parts;
        this.reader = reader;
        offers = new Spool(scratch, 'o');
    }

    void take(Bytes offered) throws IOException {
        offers.push(offered);
    }

    void answer(ByteSource keys, ByteSink reply) throws IOException {
        List<byte[]> asked = new ArrayList<>();
        while (keys.remaining() > 0) {
            asked.add(Wire.sized(keys).toArray());
        }
        scratch.getAll(asked).forEach(value -> reply.u8(value.length == 0 ? 0 : value[0]));
    }

    /** What has been popped is lost if the work fails, so no later step may then succeed. */
    private <T> T step(Task.Work<T> work) throws IOException {
        working.lock();
        try {
            if (failed) {
                throw Steward.ended();
            }
            failed = true;
            T result = work.call();
            failed = false;
            return result;
        } finally {
            working.unlock();
        }
    }

    void handIn(PinLog log) throws IOException {
        step(() -> {
            Spool pins = log.take();
            for (ByteSource page = pins.pop(); page.remaining() > 0; page = pins.pop()) {
                marks.offer(Mark.readAll(page));
            }
            return true;
        });
    }

    /** Works until no offer waits. */
    Progress work(Mode mode, Jobs.Pause pause) throws IOException {
        return step(() -> {
            for (ByteSource page = offers.pop(); page.remaining() > 0; page = offers.pop()) {
                List<Mark> offered = Mark.readAll(page);
                follow(note(offered), mode);
                handled += offered.size();
                pause.rest();
            }
            return new Progress(handled, liveBlocks, findings);
        });
    }

    /** Records the marks, and returns those that say something new. */
    private List<Mark> note(List<Mark> offered) throws IOException {
        Map<Address, Integer> wanted = new LinkedHashMap<>();
        offered.forEach(mark -> wanted.merge(mark.address(), mark.reasons(), (one, other) -> one | other));
        Iterator<byte[]> known = scratch.getAll(
                        wanted.keySet().stream().map(Address::toBytes).toList())
                .iterator();
        List<Mark> news = new ArrayList<>();
        for (Map.Entry<Address, Integer> each : wanted.entrySet()) {
            byte[] stored = known.next();
            int before = stored.length == 0 ? 0 : stored[0];
            if ((each.getValue() & ~before) != 0) {
                scratch.put(each.getKey().toBytes(), new byte[] {(byte) (before | each.getValue())});
                news.add(new Mark(each.getKey(), each.getValue()));
                liveBlocks += (each.getValue() & ~before & Mark.KEPT);
            }
        }
        return news;
    }

    private void follow(List<Mark> news, Mode mode) throws IOException {
        Iterator<Copies> found = parts.index()
                .copiesOf(news.stream().map(Mark::address).toList())
                .iterator();
        List<Mark> next = new ArrayList<>();
        Map<Address, IndexEntry> toRead = new LinkedHashMap<>();
        Set<Id> neededPacks = new TreeSet<>();
        for (Mark mark : news) {
            List<IndexEntry> copies = found.next().entries();
            if (copies.isEmpty()) {
                missing(mark, mode);
                continue;
            }
            IndexEntry best = parts.index().best(copies);
            neededPacks.add(best.place().pack());
            for (IndexEntry copy : copies) {
                Address base = copy.base();
                if (base != null && (mark.reasons() & Mark.KEPT) != 0 && (mode != Mode.CHECK || copy.equals(best))) {
                    next.add(new Mark(base, Mark.BASE));
                }
            }
            if (((mark.reasons() & Mark.TRACED) == Mark.TRACED && best.hasReferences())
                    || (mode == Mode.CHECK && isSuspect(best))) {
                toRead.put(mark.address(), best);
            }
        }
        for (Id pack : neededPacks) {
            scratch.put(new ByteSink().id(pack).toArray(), new byte[] {Mark.KEPT});
        }
        for (Map.Entry<Address, IndexEntry> block : toRead.entrySet()) {
            next.addAll(referencesOf(block.getKey(), block.getValue(), mode));
        }
        marks.offer(next);
    }

    private boolean isSuspect(IndexEntry copy) throws IOException {
        Id pack = copy.place().pack();
        return parts.control().state().damaged().contains(pack)
                || !parts.surveyor().quick(pack).isReadable();
    }

    /** Only a check asks for just the base that a read would use. A collection asks for every copy's, and some may be gone. */
    private void missing(Mark mark, Mode mode) throws CorruptDataException {
        if (mode == Mode.CHECK || (mode == Mode.ROOTS && (mark.reasons() & Mark.KEPT) != 0)) {
            cannotFollow(new CorruptDataException("block " + mark.address() + " is missing from the store"), mode);
        }
    }

    /** By the entry in hand, since another copy of the index may not yet have that of an unfinished write. */
    private List<Mark> referencesOf(Address block, IndexEntry entry, Mode mode) throws IOException {
        try {
            PlainBlock read = entry.base() == null ? reader.read(reader.locate(block, entry)) : reader.read(block);
            return read.references().stream()
                    .map(each -> new Mark(each, Mark.TRACED))
                    .toList();
        } catch (CorruptDataException e) {
            cannotFollow(e, mode);
            return List.of();
        }
    }

    private void cannotFollow(CorruptDataException cause, Mode mode) throws CorruptDataException {
        if (mode != Mode.CHECK) {
            throw new CorruptDataException(
                    "nothing more is collected, because " + cause.getMessage()
                            + ": verify the store, and delete or store again what is damaged",
                    cause);
        }
        findings = findings.plus(Report.problem(String.valueOf(cause.getMessage()), false));
    }
}
