package io.onefold.server.internal.log;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** One event of the log. Its JSON is that of {@link LogFormat#JSON}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record LogLine(
        Instant time,
        Level level,
        String logger,
        @Nullable String requestId,
        String message,
        @Nullable String trace) {
    /** The key in SLF4J's diagnostic context, which the S3 server uses too. */
    public static final String REQUEST_ID = "requestId";

    static @Nullable String traceOf(@Nullable Throwable cause) {
        if (cause == null) {
            return null;
        }
        StringWriter trace = new StringWriter();
        cause.printStackTrace(new PrintWriter(trace));
        return trace.toString();
    }
}
