package io.onefold.core.checkpoint;

import io.onefold.core.internal.checkpoint.TreeCollectives;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * How the ranks of one job work together, as seen by one of them. Implement it to run checkpoints over a job's own transport.
 * No call waits for longer than a timeout, which must be some seconds at least. Arrays are never changed once they are passed.
 */
public interface Collectives extends AutoCloseable {
    /** Combines the values of two runs of consecutive ranks. */
    interface Merge {
        /** The value for both runs together. */
        byte[] apply(byte[] lowerRanks, byte[] higherRanks) throws IOException;
    }

    /** What other ranks reach on this one without its taking part. Many threads may call it at once. */
    interface Window {
        /** The reply to another rank's request. */
        byte[] answer(byte[] request) throws IOException;
    }

    /** Ranks for the threads of this process, one for each of {@code hosts}, which name where their stores are. */
    static List<Collectives> inProcess(List<String> hosts, Duration timeout) {
        return TreeCollectives.inProcess(hosts, timeout);
    }

    /** This rank, counted from 0. */
    int rank();

    /** The number of ranks. */
    int size();

    /** A name that ranks share if they may fail together. */
    String host();

    /** Waits for all ranks to call this, and gives each the same merge of their values. */
    byte[] allReduce(byte[] own, Merge merge) throws IOException;

    /** Replaces this rank's window. */
    void expose(Window window);

    /** Has a rank's window answer a request. Either has at most 8 MiB. */
    byte[] access(int rank, byte[] request) throws IOException;

    /** Makes all calls fail with this reason from now on, on every rank that can be reached. */
    void abort(String reason);

    /** Lets go of what this rank holds open. */
    @Override
    void close();
}
