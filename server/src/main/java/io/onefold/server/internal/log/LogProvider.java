package io.onefold.server.internal.log;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPLogger;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * SLF4J's backend in the command line. No service file names it, so an application that starts a node from Java keeps its own.
 * It has no configuration to read, which keeps a start short.
 */
public final class LogProvider implements SLF4JServiceProvider {
    private static volatile Level least = Level.WARN;
    private static volatile LogFormat format = LogFormat.BRIEF;

    private final ThreadLocal<@Nullable String> requestId = new ThreadLocal<>();

    /** Call this before anything is logged. */
    public static void install() {
        System.getProperties().putIfAbsent("slf4j.provider", LogProvider.class.getName());
        System.getProperties().putIfAbsent("slf4j.internal.verbosity", "WARN");
    }

    public static void configure(Level leastLevel, LogFormat lineFormat) {
        least = leastLevel;
        format = lineFormat;
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return name -> name.startsWith("org.apache.ratis") ? NOPLogger.NOP_LOGGER : new Log(name);
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return new BasicMarkerFactory();
    }

    /** SLF4J's own adapter would pass a request's id on to every pool thread that the request happens to start. */
    @Override
    public MDCAdapter getMDCAdapter() {
        return new NOPMDCAdapter() {
            @Override
            public void put(String key, String value) {
                if (key.equals(LogLine.REQUEST_ID)) {
                    requestId.set(value);
                }
            }

            @Override
            public void remove(String key) {
                if (key.equals(LogLine.REQUEST_ID)) {
                    requestId.remove();
                }
            }
        };
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0.99";
    }

    @Override
    public void initialize() {}

    private final class Log extends LegacyAbstractLogger {
        private final boolean isOurs;

        Log(String name) {
            this.name = name;
            isOurs = name.startsWith("io.onefold");
        }

        /** The debug output of libraries would drown ours, and HTTP clients print their credentials in it. */
        private boolean shows(Level level) {
            return level.toInt() >= least.toInt() && (isOurs || level.toInt() >= Level.INFO.toInt());
        }

        @Override
        public boolean isTraceEnabled() {
            return shows(Level.TRACE);
        }

        @Override
        public boolean isDebugEnabled() {
            return shows(Level.DEBUG);
        }

        @Override
        public boolean isInfoEnabled() {
            return shows(Level.INFO);
        }

        @Override
        public boolean isWarnEnabled() {
            return shows(Level.WARN);
        }

        @Override
        public boolean isErrorEnabled() {
            return true;
        }

        @Override
        protected @Nullable String getFullyQualifiedCallerName() {
            return null;
        }

        @Override
        protected void handleNormalizedLoggingCall(
                Level level,
                @Nullable Marker marker,
                String pattern,
                Object @Nullable [] arguments,
                @Nullable Throwable cause) {
            String message = String.valueOf(MessageFormatter.basicArrayFormat(pattern, arguments));
            System.err.print(format.render(
                    new LogLine(Instant.now(), level, name, requestId.get(), message, LogLine.traceOf(cause))));
        }
    }
}
