package io.onefold.s3.internal.calls;

import io.onefold.s3.internal.http.Exchange;

/** Hears of each request once it is over. */
public interface RequestObserver {
    RequestObserver NONE = (callName, exchange, durationNanos) -> {};

    /** The call's name is one of a fixed few, and is "Unknown" for a request that matched none. */
    void finished(String callName, Exchange exchange, long durationNanos);
}
