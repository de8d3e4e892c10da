package io.onefold.server.internal.cluster.rpc;

import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.StoreFullException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import java.io.IOException;
import java.util.function.Function;

/** How a handler's exception crosses the wire: by its kind, which is its position here plus one, and its message. */
public enum Failure {
    UNAVAILABLE(StoreUnavailableException.class, StoreUnavailableException::new),
    FULL(StoreFullException.class, StoreFullException::new),
    CORRUPT(CorruptDataException.class, CorruptDataException::new),
    OTHER(Exception.class, OnefoldException::new);

    private final Class<? extends Exception> type;

    @SuppressWarnings("ImmutableEnumChecker") // Constructors hold no state.
    private final Function<String, IOException> constructor;

    Failure(Class<? extends Exception> type, Function<String, IOException> constructor) {
        this.type = type;
        this.constructor = constructor;
    }

    /** In place of the zero that starts a good answer. */
    public static ByteSink write(ByteSink sink, Exception failure) {
        int code = 1;
        while (!values()[code - 1].type.isInstance(failure)) {
            code++;
        }
        return sink.u8(code)
                .text(failure instanceof OnefoldException ? String.valueOf(failure.getMessage()) : failure.toString());
    }

    /** Reads the start of an answer, and throws if it tells of a failure. */
    public static ByteSource check(ByteSource answer, String node) throws IOException {
        int code = answer.varint(values().length);
        if (code > 0) {
            throw values()[code - 1].constructor.apply(answer.text() + " (on " + node + ")");
        }
        return answer;
    }
}
