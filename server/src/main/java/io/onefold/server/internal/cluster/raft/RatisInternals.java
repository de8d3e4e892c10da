package io.onefold.server.internal.cluster.raft;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.ExecutorService;
import org.apache.ratis.proto.RaftProtos.RaftPeerRole;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.raftlog.RaftLog;

/** Things that Ratis 3.3.0 can do but does not offer. They are looked up at once, so another release fails at start-up. */
final class RatisInternals {
    private final Method state = method("RaftServerImpl", "getState");
    private final Method notifyUpdater = method("ServerState", "notifyStateMachineUpdater");
    private final Method startAsPeer = method("RaftServerImpl", "startAsPeer", RaftPeerRole.class);
    private final Method catchUp = method("FollowerInfoImpl", "catchUp");
    private final Field writer = field("SegmentedRaftLog", "fileLogWorker");
    private final Field writerThread = field("SegmentedRaftLogWorker", "workerThreadExecutor");

    /** A closing log would wait up to a second for its writer to look up. What is unwritten was never confirmed. */
    void stopWriter(RaftLog log) {
        try {
            ((ExecutorService) writerThread.get(writer.get(log))).shutdownNow();
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The thread that applies entries can miss its signal, and then sleeps for 100 ms. */
    void wakeApplier(RaftServer.Division division) {
        call(notifyUpdater, call(state, division));
    }

    /** A voter that starts in the middle of a change to its own role would wait for a leader, and elect none. */
    void startVoting(RaftServer.Division division) {
        call(startAsPeer, division, RaftPeerRole.FOLLOWER);
    }

    /** A listener stays a newcomer for good, and the next change would wait for it or drop it. */
    void settle(FollowerInfo follower) {
        call(catchUp, follower);
    }

    private static Method method(String type, String name, Class<?>... parameters) {
        try {
            Method method =
                    Class.forName("org.apache.ratis.server.impl." + type).getDeclaredMethod(name, parameters);
            method.setAccessible(true);
            return method;
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    private static Field field(String type, String name) {
        try {
            Field field = Class.forName("org.apache.ratis.server.raftlog.segmented." + type)
                    .getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    private static IllegalStateException unsupported(ReflectiveOperationException cause) {
        return new IllegalStateException("Onefold needs Apache Ratis 3.3.0, on the class path", cause);
    }

    private static Object call(Method method, Object target, Object... arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
