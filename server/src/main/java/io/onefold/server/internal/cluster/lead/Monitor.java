package io.onefold.server.internal.cluster.lead;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.MemberCommand;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.rpc.Op;
import io.onefold.server.internal.cluster.rpc.Rpc;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks every node whether it is there, and tells the cluster when the answer changes. */
public final class Monitor {
    public static final Duration PAUSE = Duration.ofMillis(200);

    private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
    private static final Duration DEADLINE = Duration.ofSeconds(2);

    /** Failures are counted, not seconds, so that a leader which was frozen itself does not take all for dead. */
    private static final int TIMEOUTS = 2;

    private static final int REFUSALS = 5;

    private final Rpc rpc;
    private final Control control;
    private final Map<Id, Watch> watches = new HashMap<>();
    private final Map<Site, Long> freeBytes = new ConcurrentHashMap<>();

    private static final class Watch {
        Rpc.@Nullable Call call;
        long lateAt;
        int timeouts;
        int failures;
    }

    public Monitor(Rpc rpc) {
        this.rpc = rpc;
        control = rpc.control();
    }

    /** As last reported, or {@code otherwise}. */
    long freeBytes(Site site, long otherwise) {
        return freeBytes.getOrDefault(site, otherwise);
    }

    public void watch() throws IOException {
        Layout layout = control.layout();
        boolean leads = control.consensus().isLeader();
        watches.keySet().removeIf(node -> !leads || !layout.members().containsKey(node));
        for (Member member : leads ? layout.members().values() : List.<Member>of()) {
            Watch watch = watches.computeIfAbsent(member.id(), node -> new Watch());
            Rpc.Call call = watch.call;
            if (member.fate() == Member.Fate.LOST || (call != null && !call.isDone())) {
                continue;
            }
            watch.call = null;
            if (call != null) {
                judge(member, watch, call);
            }
            watch.lateAt = rpc.clock().after(DEADLINE);
            watch.call = rpc.send(layout, member.id(), Op.PING, new ByteSink(), DEADLINE);
        }
    }

    private void judge(Member member, Watch watch, Rpc.Call call) throws IOException {
        Optional<Bytes> answer = call.answer();
        if (answer.isEmpty()) {
            watch.failures++;
            watch.timeouts += rpc.clock().isPast(watch.lateAt) ? 1 : 0;
            if (member.up() && (watch.timeouts >= TIMEOUTS || watch.failures >= REFUSALS) && set(member, false)) {
                LOG.warn("Node {} is down", member.address());
            }
            return;
        }
        watch.failures = 0;
        watch.timeouts = 0;
        ByteSource reply = new ByteSource(answer.get());
        boolean isEnrolled = reply.id().equals(member.run());
        while (reply.remaining() > 0) {
            freeBytes.put(new Site(member.id(), reply.id()), reply.varint());
        }
        if (!member.up() && isEnrolled && set(member, true)) {
            LOG.info("Node {} is back", member.address());
        }
    }

    private boolean set(Member member, boolean up) throws IOException {
        control.latest();
        return control.consensus().isLeader() && control.submit(new MemberCommand.SetUp(member.id(), member.run(), up));
    }
}
