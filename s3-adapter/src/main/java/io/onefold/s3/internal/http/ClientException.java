package io.onefold.s3.internal.http;

import java.io.IOException;

/** The client did not keep up its side of an exchange. */
public final class ClientException extends IOException {

    /** What the client did. */
    public enum Fault {
        CLOSED,
        STALLED,
        BROKE_FRAMING
    }

    private final Fault fault;

    ClientException(Fault fault) {
        super(fault.name());
        this.fault = fault;
    }

    public Fault fault() {
        return fault;
    }
}
