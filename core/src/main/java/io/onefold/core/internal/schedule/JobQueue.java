package io.onefold.core.internal.schedule;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Jobs that wait for a resource, oldest first. */
final class JobQueue {
    private final Deque<Job> jobs = new ArrayDeque<>();
    private long bytes;

    void add(Job job) {
        jobs.add(job);
        bytes += job.bytes;
    }

    void addFirst(Job job) {
        jobs.addFirst(job);
        bytes += job.bytes;
    }

    @Nullable
    Job peek() {
        return jobs.peek();
    }

    Job remove() {
        Job job = jobs.remove();
        bytes -= job.bytes;
        return job;
    }

    /** The first job, and as many of the next as share its prefix and fit. */
    List<Job> removeUpTo(long maxBytes) {
        List<Job> taken = new ArrayList<>(List.of(remove()));
        long room = maxBytes - taken.getFirst().bytes;
        for (Job next = peek();
                next != null && next.bytes <= room && Arrays.equals(next.prefix, taken.getFirst().prefix);
                next = peek()) {
            room -= next.bytes;
            taken.add(remove());
        }
        return taken;
    }

    long bytes() {
        return bytes;
    }

    boolean isEmpty() {
        return jobs.isEmpty();
    }
}
