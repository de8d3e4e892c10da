package io.onefold.tiering.internal.format;

import io.onefold.core.OnefoldException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The one object of a tier that changes. All else is part of the tier because this names it.
 *
 * @param lastJob the last number given to a job
 * @param damaged containers that no new file may rely on
 */
public record Manifest(
        Terms terms, Tariffs tariffs, Contents contents, int lastJob, List<Job> jobs, Set<Long> damaged) {
    public static Manifest empty(Terms terms, Tariffs tariffs) {
        return new Manifest(terms, tariffs, Contents.EMPTY, 0, List.of(), Set.of());
    }

    public Optional<Job> job(int number) {
        return jobs.stream().filter(job -> job.number() == number).findAny();
    }

    public Manifest with(Terms nextTerms, Tariffs nextTariffs) {
        return new Manifest(nextTerms, nextTariffs, contents, lastJob, jobs, damaged);
    }

    public Manifest with(Contents next) {
        return new Manifest(terms, tariffs, next, lastJob, jobs, damaged);
    }

    /** With this job in the place of any with its number, and its holder's number given out. */
    public Manifest with(Job job) {
        List<Job> all = Stream.concat(without(job.number()).jobs.stream(), Stream.of(job))
                .toList();
        return new Manifest(terms, tariffs, contents, Math.max(lastJob, job.holder()), all, damaged);
    }

    public Manifest without(int job) {
        return new Manifest(
                terms,
                tariffs,
                contents,
                lastJob,
                jobs.stream().filter(other -> other.number() != job).toList(),
                damaged);
    }

    public Manifest withDamaged(Collection<Long> containers) {
        return new Manifest(terms, tariffs, contents, lastJob, jobs, Set.copyOf(containers));
    }

    /** This itself, if it says so already. */
    public Manifest plusDamaged(Collection<Long> containers) {
        return damaged.containsAll(containers)
                ? this
                : withDamaged(
                        Stream.concat(damaged.stream(), containers.stream()).toList());
    }

    void writeTo(ByteSink sink) throws IOException {
        if (lastJob > Ids.MAX_JOB) {
            throw new OnefoldException("the tier has run all the jobs that it can number, and can now only be read");
        }
        tariffs.writeTo(sink);
        contents.writeTo(sink);
        Coding.NUMBER.writeAll(new TreeSet<>(damaged), Job.CODING.writeAll(jobs, sink.varint(lastJob)));
    }

    static Manifest readFrom(Terms terms, ByteSource source) throws IOException {
        return new Manifest(
                terms,
                Tariffs.readFrom(source),
                Contents.readFrom(source),
                source.varint(Ids.MAX_JOB),
                Job.CODING.readAll(source),
                Set.copyOf(Coding.NUMBER.readAll(source)));
    }
}
