package io.onefold.server.internal.cluster.rpc;

import static java.util.Objects.requireNonNull;

import io.onefold.core.OnefoldException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.work.Task;
import io.onefold.server.internal.cluster.control.ControlJson;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.work.Clockwork;
import io.onefold.server.internal.cluster.work.Throttle;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Work on other nodes that takes longer than a call may. Its caller keeps asking for the result, and it stops when nobody does. */
public final class Jobs {
    private static final Duration WAIT = Duration.ofSeconds(1);
    private static final Duration ABANDONED = Duration.ofMinutes(1);

    private final Rpc rpc;
    private final Clockwork clock;
    private final Supplier<Id> ids;
    private final Map<String, Runner> runners = new ConcurrentHashMap<>();
    private final Map<Id, Job> jobs = new ConcurrentHashMap<>();

    /** A kind of job, whose argument and result travel as JSON. Its name is part of the protocol. */
    public record Kind<A, R>(String name, Class<A> argument, Class<R> result) {}

    /** Does a job, resting between its steps. */
    public interface Worker<A, R> {
        R run(A argument, Pause pause) throws IOException;
    }

    /** Ends a step, and throws if the job is no longer wanted. */
    public interface Pause {
        void rest() throws IOException;
    }

    private interface Runner {
        Bytes run(Bytes argument, Pause pause) throws IOException;
    }

    private static final class Job {
        final CompletableFuture<Bytes> result = new CompletableFuture<>();
        volatile long wantedUntil;
    }

    public Jobs(Rpc rpc, Dispatcher dispatcher, Supplier<Id> ids) {
        this.rpc = rpc;
        this.clock = rpc.clock();
        this.ids = ids;
        dispatcher.serve(Op.JOB, this::answer);
    }

    public <A, R> void serve(Kind<A, R> kind, Worker<A, R> worker) {
        runners.put(
                kind.name,
                (argument, pause) -> ControlJson.write(worker.run(ControlJson.read(argument, kind.argument), pause)));
    }

    /** Runs a job on each node, all at once and for {@code share} of their time, and returns the results in the nodes' order. */
    public <A, R> List<R> run(List<Id> nodes, Kind<A, R> kind, A argument, double share) throws IOException {
        ByteSink request = new ByteSink()
                .id(ids.get())
                .text(kind.name)
                .fixed(Double.doubleToLongBits(share), Long.BYTES)
                .bytes(ControlJson.write(argument));
        Map<Id, R> results = new HashMap<>();
        while (results.size() < nodes.size()) {
            rpc.chores().requireRunning();
            rpc.retrying(layout -> {
                List<Rpc.Call> calls = new ArrayList<>();
                for (Id node : nodes) {
                    if (!results.containsKey(node)) {
                        requireUp(layout, node);
                        calls.add(rpc.send(layout, node, Op.JOB, request));
                    }
                }
                for (Rpc.Call call : calls) {
                    ByteSource reply = rpc.await(call);
                    if (Wire.flag(reply)) {
                        results.put(
                                call.node(), ControlJson.read(Wire.rest(outcome(reply, layout, call)), kind.result));
                    }
                }
                return true;
            });
        }
        return nodes.stream().map(node -> requireNonNull(results.get(node))).toList();
    }

    private static void requireUp(Layout layout, Id node) throws StoreUnavailableException {
        if (!layout.isUp(node)) {
            throw Hopeless.because(layout.nameOf(node) + " went down meanwhile");
        }
    }

    /** A job that has failed stays so, and asking again is no use. */
    private static ByteSource outcome(ByteSource reply, Layout layout, Rpc.Call call) throws IOException {
        try {
            return Failure.check(reply, layout.nameOf(call.node()));
        } catch (StoreUnavailableException e) {
            throw Hopeless.because(String.valueOf(e.getMessage()));
        }
    }

    private void answer(Request request, ByteSink reply) throws IOException {
        ByteSource body = request.body();
        Id id = body.id();
        Runner runner = runners.get(body.text());
        if (runner == null) {
            throw new StoreUnavailableException("the node does no such job");
        }
        Job fresh = new Job();
        fresh.wantedUntil = clock.after(ABANDONED);
        Job job = Objects.requireNonNullElse(jobs.putIfAbsent(id, fresh), fresh);
        job.wantedUntil = fresh.wantedUntil;
        if (job.equals(fresh)) {
            start(job, runner, Double.longBitsToDouble(body.fixed(Long.BYTES)), Wire.rest(body));
        }
        boolean done = clock.await(job.result, WAIT);
        Wire.flag(reply, done);
        if (done) {
            reply.bytes(job.result.resultNow());
        }
    }

    private void start(Job job, Runner runner, double share, Bytes argument) {
        clock.start("job", () -> {
            Throttle throttle = new Throttle(clock, rpc.chores(), share);
            try {
                Bytes result = runner.run(argument, () -> {
                    throttle.rest();
                    if (clock.isPast(job.wantedUntil)) {
                        throw new StoreUnavailableException("nobody waits for this job any more");
                    }
                });
                job.result.complete(new ByteSink().u8(0).bytes(result).view());
            } catch (IOException | RuntimeException e) {
                job.result.complete(Failure.write(new ByteSink(), e).view());
            } finally {
                job.result.complete(Failure.write(new ByteSink(), new OnefoldException("the job broke off"))
                        .view());
            }
        });
    }

    public void forgetOld() {
        jobs.values().removeIf(job -> job.result.isDone() && clock.isPast(job.wantedUntil));
    }

    /** Waits for the jobs under way, which stop at their next step once the node does. */
    public void drain() throws IOException {
        for (Job job : jobs.values()) {
            Task.await(job.result);
        }
    }
}
