package io.onefold.core.internal.fragment;

import io.onefold.core.OnefoldException;
import io.onefold.core.internal.folders.Folders;
import java.util.HashSet;
import java.util.Set;

/** A lower bound on how many more folders every pack could lose. Only a look at all the packs can raise it. */
public final class Redundancy {
    private final Folders folders;
    private final Set<Recount> recounts = new HashSet<>();
    private Tally tally;

    /** @param failures how many folders had failed when {@code margin} held */
    private record Tally(int margin, int failures, boolean owed) {}

    Redundancy(Folders folders) {
        this.folders = folders;
        tally = best();
    }

    public static OnefoldException lostDuringWrite() {
        return new OnefoldException("a folder failed during the write, and left it too little redundancy: try again");
    }

    private Tally best() {
        int failures = folders.failures();
        return new Tally(folders.erasure().parity() - folders.lost(), failures, false);
    }

    /** Notes a pack with so many sound fragments, of which it needs {@code needed}. */
    public synchronized void note(int sound, int needed) {
        tally = with(tally, sound, needed);
        recounts.forEach(recount -> recount.counted = with(recount.counted, sound, needed));
    }

    private Tally with(Tally before, int sound, int needed) {
        int failures = folders.failures();
        boolean owed = before.owed()
                || failures != before.failures()
                || (sound >= needed && sound < folders.erasure().fragments());
        return new Tally(Math.min(before.margin() - (failures - before.failures()), sound - needed), failures, owed);
    }

    /** Starts a look at all the packs, in which each that lacks something must be noted. */
    public synchronized Recount recount() {
        Recount recount = new Recount(best());
        recounts.add(recount);
        return recount;
    }

    /** A count that holds only if it is finished before it is closed. */
    public final class Recount implements AutoCloseable {
        private Tally counted;

        private Recount(Tally start) {
            counted = start;
        }

        public void finish() {
            synchronized (Redundancy.this) {
                tally = counted;
            }
        }

        @Override
        public void close() {
            synchronized (Redundancy.this) {
                recounts.remove(this);
            }
        }
    }

    public synchronized int survivableFailures() {
        return tally.margin() - (folders.failures() - tally.failures());
    }

    public synchronized boolean owesRepairs() {
        return tally.owed() || folders.lost() > 0 || folders.failures() != tally.failures();
    }
}
