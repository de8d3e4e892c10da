package io.onefold.core.sim;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.concurrent.Executor;

/** Virtual threads that leave nothing to chance. They need {@code --add-opens java.base/java.lang=ALL-UNNAMED}. */
public final class SeededThreads {
    /** Far above those that the JDK gives out. */
    private static final long FIRST_ID = 1L << 40;

    private static final Constructor<?> BUILDER;
    private static final Field ID;
    private static final Field PROBE;

    static {
        try {
            BUILDER = Class.forName("java.lang.ThreadBuilders$VirtualThreadBuilder")
                    .getDeclaredConstructor(Executor.class);
            ID = Thread.class.getDeclaredField("tid");
            PROBE = Thread.class.getDeclaredField("threadLocalRandomProbe");
            BUILDER.setAccessible(true);
            ID.setAccessible(true);
            PROBE.setAccessible(true);
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    private SeededThreads() {}

    /** Makes threads whose every step {@code scheduler} is given to run. */
    public static Thread.Builder.OfVirtual on(Executor scheduler) {
        try {
            return (Thread.Builder.OfVirtual) BUILDER.newInstance(scheduler);
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    /** The engine's caches evict by {@code ThreadLocalRandom}, which depends on these fields and takes no seed. */
    public static Thread numbered(Thread unstarted, long number) {
        try {
            ID.setLong(unstarted, FIRST_ID + number);
            PROBE.setInt(unstarted, 1);
            return unstarted;
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    private static LinkageError unsupported(ReflectiveOperationException cause) {
        return new LinkageError("this Java's virtual threads cannot be scheduled by a seed", cause);
    }
}
