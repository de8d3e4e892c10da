package io.onefold.tiering.internal.job;

import io.onefold.core.OnefoldException;

/** Another job took this one for dead and ended it, so it has committed nothing. */
public final class FencedException extends OnefoldException {
    private static final long serialVersionUID = 1;

    FencedException() {
        super(
                "this job was silent for too long or was started again elsewhere, and another has taken its place: run it again");
    }
}
